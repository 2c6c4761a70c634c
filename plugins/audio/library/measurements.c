/* The measurements that return numbers. */
#include "plugins/audio/features/pitch.h"
#include "plugins/audio/library/part.h"
#include "plugins/audio/measurement/delay.h"
#include "plugins/audio/measurement/difference.h"
#include "plugins/audio/measurement/distortion.h"
#include "plugins/audio/measurement/loudness.h"
#include "plugins/audio/measurement/response.h"
#include "plugins/audio/signal/numbers.h"

struct reading {
    struct call call;
    struct part part;
    struct part other; /* the input, or the expected sound */
    double hz;
    double value;
};

struct request {
    int (*measure)(struct reading *reading); /* sets `value` */
    int count;
    const struct tine_audio *sounds[2];
    double hz;
};

static double answer(tine_site site, struct request request) {
    struct reading reading = {.hz = request.hz};
    struct part *parts[] = {&reading.part, &reading.other};
    call_begin(&reading.call, site);
    int status = 0;
    for (int i = 0; status == 0 && i < request.count; i++) {
        status = part_open(parts[i], &reading.call, tine_sound_in_memory(request.sounds[i]),
                           WHOLE_SOUND);
    }
    if (status == 0) {
        status = request.measure(&reading);
    }
    part_close(&reading.part);
    part_close(&reading.other);
    call_require(&reading.call, status);
    return reading.value;
}

static int measure_level(struct reading *reading) {
    const struct survey *survey = &reading->part.survey;
    int channels = reading->part.input.sound.channels;
    double energy = 0;
    for (int channel = 0; channel < channels; channel++) {
        energy += survey->channels[channel].energy;
    }
    reading->value = amplitude_db(sqrt(energy / (double)survey->frames / channels));
    return 0;
}

static int measure_peak(struct reading *reading) {
    float peak = 0;
    for (int channel = 0; channel < reading->part.input.sound.channels; channel++) {
        peak = larger(peak, survey_peak(&reading->part.survey.channels[channel]));
    }
    reading->value = amplitude_db(peak);
    return 0;
}

static int measure_true_peak(struct reading *reading) {
    return true_peak_measure(&reading->value, &reading->part.input.sound);
}

static int measure_loudness(struct reading *reading) {
    return loudness_measure(&reading->value, &reading->part.input.sound);
}

static int measure_distortion(struct reading *reading) {
    reading->value = SILENCE_DB;
    for (int channel = 0; channel < reading->part.input.sound.channels; channel++) {
        struct wave wave;
        double db = 0;
        if (part_wave(&reading->part, channel, &wave) != 0 ||
            distortion_measure(&db, wave, reading->hz, &reading->call.why) != 0) {
            return -1;
        }
        reading->value = fmax(reading->value, db);
    }
    return 0;
}

static int measure_snr(struct reading *reading) {
    return difference_snr(&reading->value, &reading->part.input.sound, &reading->other.input.sound);
}

static int require_mono(const struct part *part) {
    const struct sound *sound = &part->input.sound;
    if (sound->channels == 1) {
        return 0;
    }
    return PROBLEM(sound->why, sound->name, "has %d channels; choose one with tine_audio_channel()",
                   sound->channels);
}

static int measure_fundamental(struct reading *reading) {
    struct part *part = &reading->part;
    if (require_mono(part) != 0 ||
        pitch_measure(&reading->value, &part->input.sound, &part->survey, 0) != 0) {
        return -1;
    }
    return reading->value > 0 ? 0 : PROBLEM(&reading->call.why, "the sound", "has no pitch");
}

static int take_waves(struct reading *reading, struct wave *output, struct wave *input) {
    bool taken = require_mono(&reading->part) == 0 && require_mono(&reading->other) == 0 &&
                 part_wave(&reading->part, 0, output) == 0 &&
                 part_wave(&reading->other, 0, input) == 0;
    return taken ? 0 : -1;
}

static int measure_delay(struct reading *reading) {
    struct wave output;
    struct wave input;
    if (take_waves(reading, &output, &input) != 0) {
        return -1;
    }
    if (output.rate != input.rate) {
        return PROBLEM(&reading->call.why, "the rates",
                       "differ, %d and %d Hz; use tine_audio_group_delay_frames()", output.rate,
                       input.rate);
    }
    return delay_measure(&reading->value, output, input, &reading->call.why);
}

static int take_response(struct reading *reading, struct response *response) {
    struct wave output;
    struct wave input;
    if (take_waves(reading, &output, &input) != 0) {
        return -1;
    }
    return response_at(response, output, input, reading->hz, &reading->call.why);
}

static int take_value(struct reading *reading, double value) {
    reading->value = value;
    if (isnan(value)) {
        return PROBLEM(&reading->call.why, "the output", "has nothing at %g Hz", reading->hz);
    }
    return 0;
}

static int measure_gain(struct reading *reading) {
    struct response response;
    return take_response(reading, &response) != 0 ? -1 : take_value(reading, response.db);
}

static int measure_phase(struct reading *reading) {
    struct response response;
    return take_response(reading, &response) != 0 ? -1 : take_value(reading, response.degrees);
}

static int measure_group_delay(struct reading *reading) {
    struct response response;
    return take_response(reading, &response) != 0 ? -1 : take_value(reading, response.group_delay);
}

double tine_audio_level_db(const struct tine_audio *sound) {
    return answer(SITE_OF(tine_audio_level_db), (struct request){measure_level, 1, {sound}, 0});
}

double tine_audio_peak_db(const struct tine_audio *sound) {
    return answer(SITE_OF(tine_audio_peak_db), (struct request){measure_peak, 1, {sound}, 0});
}

double tine_audio_true_peak_db(const struct tine_audio *sound) {
    return answer(SITE_OF(tine_audio_true_peak_db),
                  (struct request){measure_true_peak, 1, {sound}, 0});
}

double tine_audio_loudness_lufs(const struct tine_audio *sound) {
    return answer(SITE_OF(tine_audio_loudness_lufs),
                  (struct request){measure_loudness, 1, {sound}, 0});
}

double tine_audio_thd_n_db(const struct tine_audio *sound, double hz) {
    return answer(SITE_OF(tine_audio_thd_n_db),
                  (struct request){measure_distortion, 1, {sound}, hz});
}

double tine_audio_snr_db(const struct tine_audio *actual, const struct tine_audio *expected) {
    return answer(SITE_OF(tine_audio_snr_db),
                  (struct request){measure_snr, 2, {actual, expected}, 0});
}

double tine_audio_fundamental_hz(const struct tine_audio *sound) {
    return answer(SITE_OF(tine_audio_fundamental_hz),
                  (struct request){measure_fundamental, 1, {sound}, 0});
}

double tine_audio_delay_frames(const struct tine_audio *output, const struct tine_audio *input) {
    return answer(SITE_OF(tine_audio_delay_frames),
                  (struct request){measure_delay, 2, {output, input}, 0});
}

double tine_audio_gain_db(const struct tine_audio *output, const struct tine_audio *input,
                          double hz) {
    return answer(SITE_OF(tine_audio_gain_db),
                  (struct request){measure_gain, 2, {output, input}, hz});
}

double tine_audio_phase_degrees(const struct tine_audio *output, const struct tine_audio *input,
                                double hz) {
    return answer(SITE_OF(tine_audio_phase_degrees),
                  (struct request){measure_phase, 2, {output, input}, hz});
}

double tine_audio_group_delay_frames(const struct tine_audio *output,
                                     const struct tine_audio *input, double hz) {
    return answer(SITE_OF(tine_audio_group_delay_frames),
                  (struct request){measure_group_delay, 2, {output, input}, hz});
}
