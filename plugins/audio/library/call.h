/* What every entry to the library does: work in the C locale, gather a message, and end the case
 * only after all is cleaned up. */
#ifndef PLUGINS_AUDIO_LIBRARY_CALL_H
#define PLUGINS_AUDIO_LIBRARY_CALL_H

#include "plugins/audio/compare.h"

#include <tine/audio.h>

struct call {
    tine_site site;
    locale_t locale;
    struct buffer why;
};

/* A site for a function that is no assertion, and so has none of the caller's. */
#define SITE_OF(function) TINE_SITE(TINE_ASSERTS, #function, "...")

void call_begin(struct call *call, tine_site site);

/* Ends an assertion. */
void call_check(struct call *call, bool holds);

/* Ends one step of an assertion, and the assertion too unless the step went well. Returns that. */
bool call_proceed(struct call *call, bool went_well);

/* Ends any other call, and the case too unless `status` is 0. */
void call_require(struct call *call, int status);

/* Opens a sound in memory or in a file; a reference is refused. Close it even after a failure. */
int call_open(struct call *call, struct input *input, struct tine_sound sound);

/* Has the sound freed when the running scope ends. */
struct tine_audio *audio_keep(struct tine_audio sound);

/* Reads all that is selected of a sound, and keeps it so. */
int call_read(struct tine_audio **loaded, struct sound *sound);

static inline bool is_set(double option) {
    return option != TINE_UNSET;
}

#endif
