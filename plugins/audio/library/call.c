#include "plugins/audio/library/call.h"

#include <stdlib.h>

void call_begin(struct call *call, tine_site site) {
    *call = (struct call){.site = site, .locale = locale_enter_c()};
}

/* Returns the message, which lasts as long as the case, if it is wanted. */
static const char *call_end(struct call *call, bool wants_message) {
    const char *message =
        wants_message ? tine_keep(buffer_string(&call->why), call->why.size + 1, 1) : "";
    buffer_dispose(&call->why);
    uselocale(call->locale);
    return message;
}

void call_check(struct call *call, bool holds) {
    tine_check(call->site, holds, "%s", call_end(call, !holds));
}

bool call_proceed(struct call *call, bool went_well) {
    if (went_well) {
        call_end(call, false);
    } else {
        call_check(call, false);
    }
    return went_well;
}

void call_require(struct call *call, int status) {
    const char *message = call_end(call, status != 0);
    if (status != 0) {
        tine_fail(call->site, "%s", message);
    }
}

int call_open(struct call *call, struct input *input, struct tine_sound sound) {
    *input = (struct input){0};
    if (sound.audio) {
        return input_wrap(input, sound.audio->samples, sound.audio->frames, sound.audio->channels,
                          sound.audio->rate, &call->why);
    }
    if (!sound.path) {
        return PROBLEM(&call->why, "the sound", "is NULL");
    }
    tine_depends_on(sound.path);
    if (input_open(input, sound.path, &call->why) != 0) {
        return -1;
    }
    return input->is_reference ? PROBLEM(&call->why, sound.path, "is a reference, not a sound") : 0;
}

struct tine_audio *audio_keep(struct tine_audio sound) {
    tine_defer(free, sound.samples);
    return tine_keep(&sound, sizeof sound, _Alignof(struct tine_audio));
}

int call_read(struct tine_audio **loaded, struct sound *sound) {
    struct tine_audio audio = {.channels = sound->channels, .rate = sound->rate};
    struct buffer samples = {0};
    struct chunk chunk;
    chunk_init(&chunk, sound, 0, 1024, 0);
    int status = 0;
    while ((status = chunk_next(&chunk)) > 0) {
        size_t size = (size_t)(chunk.frames * sound->channels) * sizeof(float);
        chunk_interleave(&chunk, (void *)buffer_reserve(&samples, size));
        samples.size += size;
        audio.frames += (size_t)chunk.frames;
    }
    chunk_dispose(&chunk);
    audio.samples = (void *)buffer_release(&samples);
    *loaded = audio_keep(audio);
    return status;
}
