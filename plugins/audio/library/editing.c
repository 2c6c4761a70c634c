/* New sounds from others. */
#include "plugins/audio/library/part.h"

#include <string.h>

static struct tine_audio *cut(tine_site site, const struct tine_audio *sound,
                              struct part_bounds bounds) {
    struct call call;
    call_begin(&call, site);
    struct part part;
    struct tine_audio *piece = NULL;
    int status = part_open_even_if_empty(&part, &call, tine_sound_in_memory(sound), bounds);
    if (status == 0) {
        status = call_read(&piece, &part.input.sound);
    }
    part_close(&part);
    call_require(&call, status);
    return piece;
}

struct tine_audio *tine_audio_channel(const struct tine_audio *sound, int channel) {
    return cut(SITE_OF(tine_audio_channel), sound,
               (struct part_bounds){channel, TINE_UNSET, TINE_UNSET});
}

struct tine_audio *tine_audio_part(const struct tine_audio *sound, double from, double to) {
    return cut(SITE_OF(tine_audio_part), sound, (struct part_bounds){TINE_UNSET, from, to});
}

static void require_sound(tine_site site, const struct tine_audio *sound) {
    struct call call;
    call_begin(&call, site);
    struct input input;
    int status = call_open(&call, &input, tine_sound_in_memory(sound));
    input_close(&input);
    call_require(&call, status);
}

static void require_one_rate(tine_site site, const struct tine_audio *first,
                             const struct tine_audio *second) {
    require_sound(site, first);
    require_sound(site, second);
    if (first->rate != second->rate) {
        tine_fail(site, "the rates differ: %d and %d Hz", first->rate, second->rate);
    }
}

/* Copies `from` into `to`, from this frame and this channel on. */
static void place(struct tine_audio *to, const struct tine_audio *from, size_t frame, int channel) {
    for (size_t i = 0; i < from->frames; i++) {
        memcpy(to->samples + (frame + i) * (size_t)to->channels + channel,
               from->samples + i * (size_t)from->channels, (size_t)from->channels * sizeof(float));
    }
}

struct tine_audio *tine_audio_spread(const struct tine_audio *mono, int channels) {
    require_sound(SITE_OF(tine_audio_spread), mono);
    if (mono->channels != 1) {
        tine_fail(SITE_OF(tine_audio_spread), "the sound has %d channels, not 1", mono->channels);
    }
    struct tine_audio *sound = tine_audio_new(mono->frames, channels, mono->rate);
    for (int channel = 0; channel < channels; channel++) {
        place(sound, mono, 0, channel);
    }
    return sound;
}

struct tine_audio *tine_audio_merge(const struct tine_audio *first,
                                    const struct tine_audio *second) {
    require_one_rate(SITE_OF(tine_audio_merge), first, second);
    size_t frames = first->frames > second->frames ? first->frames : second->frames;
    struct tine_audio *sound =
        tine_audio_new(frames, first->channels + second->channels, first->rate);
    place(sound, first, 0, 0);
    place(sound, second, 0, first->channels);
    return sound;
}

struct tine_audio *tine_audio_join(const struct tine_audio *first,
                                   const struct tine_audio *second) {
    require_one_rate(SITE_OF(tine_audio_join), first, second);
    if (first->channels != second->channels) {
        tine_fail(SITE_OF(tine_audio_join), "the numbers of channels differ: %d and %d",
                  first->channels, second->channels);
    }
    struct tine_audio *sound =
        tine_audio_new(first->frames + second->frames, first->channels, first->rate);
    place(sound, first, 0, 0);
    place(sound, second, first->frames, 0);
    return sound;
}
