/* Making, loading and saving sounds. */
#include "plugins/audio/library/call.h"
#include "plugins/audio/signal/save.h"
#include "runtime/support/random.h"

#include <math.h>

#define MOST_SAMPLES (UINT64_C(1) << 32)

enum {
    MOST_CLICKS_A_SECOND = 20,
    CLICK_SEED = 120
};

static struct tine_audio *make(tine_site site, double frames, int channels, int rate) {
    if (channels < 1 || channels > MAX_CHANNELS || rate < MIN_RATE || rate > MAX_RATE ||
        !(frames >= 0 && frames * channels <= (double)MOST_SAMPLES)) {
        tine_fail(site, "no sound can have %.0f frames of %d channels at %d Hz", frames, channels,
                  rate);
    }
    float *samples = memory_new((size_t)frames * (size_t)channels + 1, sizeof(float));
    return audio_keep((struct tine_audio){samples, (size_t)frames, channels, rate});
}

static struct tine_audio *make_mono(tine_site site, double seconds, int rate) {
    return make(site, round(seconds * rate), 1, rate);
}

struct tine_audio *tine_audio_new(size_t frames, int channels, int rate) {
    return make(SITE_OF(tine_audio_new), (double)frames, channels, rate);
}

static struct tine_audio *load(tine_site site, struct tine_sound source) {
    struct call call;
    call_begin(&call, site);
    struct input input;
    struct tine_audio *sound = NULL;
    int status = call_open(&call, &input, source) != 0 ? -1 : call_read(&sound, &input.sound);
    input_close(&input);
    call_require(&call, status);
    return sound;
}

struct tine_audio *tine_audio_copy(const struct tine_audio *sound) {
    return load(SITE_OF(tine_audio_copy), tine_sound_in_memory(sound));
}

struct tine_audio *tine_audio_load(const char *path) {
    return load(SITE_OF(tine_audio_load), tine_sound_in_file(path));
}

void tine_audio_save(const struct tine_audio *sound, const char *path) {
    struct call call;
    call_begin(&call, SITE_OF(tine_audio_save));
    struct input input;
    int status = call_open(&call, &input, tine_sound_in_memory(sound));
    if (status == 0) {
        status = path ? sound_save(&input.sound, path) : PROBLEM(&call.why, "the path", "is NULL");
    }
    input_close(&input);
    call_require(&call, status);
}

struct tine_audio *tine_audio_sine(double hz, double amplitude, double seconds, int rate) {
    struct tine_audio *sound = make_mono(SITE_OF(tine_audio_sine), seconds, rate);
    for (size_t i = 0; i < sound->frames; i++) {
        sound->samples[i] = (float)(amplitude * sin(2 * M_PI * hz * (double)i / rate));
    }
    return sound;
}

struct tine_audio *tine_audio_sweep(double from_hz, double to_hz, double amplitude, double seconds,
                                    int rate) {
    if (!(from_hz > 0 && to_hz > 0)) {
        tine_fail(SITE_OF(tine_audio_sweep), "both frequencies must be above 0 Hz");
    }
    struct tine_audio *sound = make_mono(SITE_OF(tine_audio_sweep), seconds, rate);
    double growth = log(to_hz / from_hz) / seconds;
    for (size_t i = 0; i < sound->frames; i++) {
        double time = (double)i / rate;
        double cycles = from_hz * (growth == 0 ? time : expm1(growth * time) / growth);
        sound->samples[i] = (float)(amplitude * sin(2 * M_PI * cycles));
    }
    return sound;
}

struct tine_audio *tine_audio_impulse(double seconds, int rate) {
    struct tine_audio *sound = make_mono(SITE_OF(tine_audio_impulse), seconds, rate);
    if (sound->frames > 0) {
        sound->samples[0] = 1;
    }
    return sound;
}

/* From -1 to 1. */
static double next_noise(uint64_t *state) {
    return (double)(random_next(state) >> 11) * 0x1p-52 - 1;
}

struct tine_audio *tine_audio_noise(uint64_t seed, double amplitude, double seconds, int rate) {
    struct tine_audio *sound = make_mono(SITE_OF(tine_audio_noise), seconds, rate);
    for (size_t i = 0; i < sound->frames; i++) {
        sound->samples[i] = (float)(amplitude * next_noise(&seed));
    }
    return sound;
}

struct tine_audio *tine_audio_clicks(double bpm, double amplitude, double seconds, int rate) {
    if (!(bpm >= 1e-3 && bpm <= 60 * MOST_CLICKS_A_SECOND)) {
        tine_fail(SITE_OF(tine_audio_clicks), "the tempo must be above 0 and up to 1200 bpm");
    }
    struct tine_audio *sound = make_mono(SITE_OF(tine_audio_clicks), seconds, rate);
    uint64_t state = CLICK_SEED;
    size_t length = (size_t)rate / MOST_CLICKS_A_SECOND;
    for (size_t beat = 0, start = 0; start < sound->frames;) {
        for (size_t i = start; i < start + length && i < sound->frames; i++) {
            sound->samples[i] = (float)(amplitude * next_noise(&state));
        }
        start = (size_t)round((double)++beat * 60 / bpm * rate);
    }
    return sound;
}
