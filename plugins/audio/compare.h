/* The jobs that the tool and the assertions share. Messages go to the inputs' buffer. Numbers are
 * read and written in the thread's locale, which must be C: see locale_enter_c(). */
#ifndef PLUGINS_AUDIO_COMPARE_H
#define PLUGINS_AUDIO_COMPARE_H

#include "plugins/audio/options.h"
#include "plugins/audio/walk.h"

#include <locale.h>

/* What a comparison leaves for a picture of it. */
struct comparison {
    struct walk walk;
    bool comparable;         /* both inputs are summarised, and agree in rate and channels */
    int lane;                /* of the foremost finding */
    struct finding foremost; /* zeroed if there is none */
};

/* If only one input is a reference, that is the expected one. */
enum audio_verdict audio_compare(struct comparison *comparison, struct input *expected,
                                 struct input *actual, const struct audio_options *options);

/* Writes a sound's reference, whole or not at all; with no path, to standard output. */
int audio_extract(struct input *input, const struct recipe *recipe, int workers, const char *path);

/* Switches the thread to the C locale. Give the result to uselocale() afterwards. */
locale_t locale_enter_c(void);

#endif
