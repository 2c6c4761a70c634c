/* Properties: what holds for any input. Tine makes up the examples. */
#include "dsp/dsp.h"

#include <tine/property.h>

enum {
    MOST_SAMPLES = 64
};

/* A generator of one's own is a plain function. */
static size_t any_samples(float samples[MOST_SAMPLES]) {
    size_t count = 0;
    while (tine_any_more("samples", MOST_SAMPLES)) {
        samples[count++] = (float)tine_any_double("sample", -1, 1);
    }
    return count;
}

PROPERTY(test_rms_never_passes_the_peak) {
    float samples[MOST_SAMPLES];
    size_t count = any_samples(samples);
    ASSERT_LE(dsp_rms(samples, count), dsp_peak(samples, count) * 1.000001);
}

PROPERTY(test_normalising_reaches_any_target) {
    float samples[MOST_SAMPLES];
    size_t count = any_samples(samples);
    double target = tine_any_double("target", 0.01, 1);
    ASSUME(dsp_peak(samples, count) > 0);
    dsp_normalise(samples, count, target);
    ASSERT_NEAR(dsp_peak(samples, count), target);
}

PARAMS(int, rate, 22050, 48000);

PROPERTY(test_filtering_in_two_pieces_changes_nothing, rate) {
    float whole[MOST_SAMPLES];
    float pieces[MOST_SAMPLES];
    size_t count = any_samples(whole);
    for (size_t i = 0; i < count; i++) {
        pieces[i] = whole[i];
    }
    size_t cut = (size_t)tine_any_uint("cut", 0, count);
    struct dsp_biquad first = dsp_lowpass(tine_any_double("cutoff", 20, 10000), rate);
    struct dsp_biquad second = first;

    dsp_biquad_run(&first, whole, count);
    dsp_biquad_run(&second, pieces, cut);
    dsp_biquad_run(&second, pieces + cut, count - cut);
    size_t size = count * sizeof *whole;
    ASSERT_MEM_EQ(pieces, whole, size);
}
