#include "plugins/audio/measurement/response.h"

#include "plugins/audio/measurement/fourier.h"
#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>

enum {
    /* A response that lasts T has no detail finer than 1/T Hz. With this many points in each such
     * step, the highest of them lies within 0.05 dB of the top of any peak. */
    POINTS_A_STEP = 16
};

/* Of the input's mean magnitude. Beside less, the output's rounding would pass for gain. */
static const double faintest_input = 0.01;

static int require_input(double complex value, double energy, double hz, struct buffer *why) {
    if (cabs(value) > faintest_input * sqrt(energy)) {
        return 0;
    }
    return PROBLEM(why, "the input", "has next to nothing at %g Hz; use an impulse or a sweep", hz);
}

/* A transform grows with the rate at which the same sound is sampled. */
static double complex gain_of(double complex out, double complex in, struct wave output,
                              struct wave input) {
    return out / output.rate / (in / input.rate);
}

int response_at(struct response *response, struct wave output, struct wave input, double hz,
                struct buffer *why) {
    double highest = (double)least(output.rate, input.rate) / 2;
    if (!(hz >= 0 && hz <= highest)) {
        return PROBLEM(why, "the frequency", "%g Hz is not between 0 and half the rate, %g Hz", hz,
                       highest);
    }
    struct fourier_point out = fourier_at(output, hz);
    struct fourier_point in = fourier_at(input, hz);
    if (require_input(in.value, wave_energy(input), hz, why) != 0) {
        return -1;
    }
    double complex gain = gain_of(out.value, in.value, output, input);
    *response = (struct response){hz, amplitude_db(cabs(gain)), NAN, NAN};
    if (response->db > SILENCE_DB) {
        response->degrees = carg(gain) * 180 / M_PI;
        response->group_delay = creal(out.moment / out.value - in.moment / in.value) * output.rate;
    }
    return 0;
}

static void widen(struct response_range *range, struct response response) {
    range->lowest = response.db < range->lowest.db ? response : range->lowest;
    range->highest = response.db > range->highest.db ? response : range->highest;
}

static int common_divisor(int a, int b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* The sizes of the two transforms are as their rates, so that their bins are the same. */
static int scan(struct response_range *range, struct wave output, struct wave input, double from_hz,
                double to_hz, struct buffer *why) {
    int common = common_divisor(output.rate, input.rate);
    double seconds = fmax((double)output.frames / output.rate, (double)input.frames / input.rate);
    int64_t multiple = fourier_size_from((int64_t)ceil(POINTS_A_STEP * seconds * common));
    double step = common / (double)multiple;
    double complex *out = fourier_bins(output, output.rate / common * multiple, why);
    double complex *in = out ? fourier_bins(input, input.rate / common * multiple, why) : NULL;
    double energy = wave_energy(input);
    int status = in ? 0 : -1;
    for (int64_t bin = (int64_t)ceil(from_hz / step); status == 0 && (double)bin * step < to_hz;
         bin++) {
        double hz = (double)bin * step;
        status = require_input(in[bin], energy, hz, why);
        double db = amplitude_db(cabs(gain_of(out[bin], in[bin], output, input)));
        widen(range, (struct response){hz, db, NAN, NAN});
    }
    free(out);
    free(in);
    return status;
}

int response_range(struct response_range *range, struct wave output, struct wave input,
                   double from_hz, double to_hz, struct buffer *why) {
    if (!(from_hz <= to_hz)) {
        return PROBLEM(why, "the band", "from %g to %g Hz is empty", from_hz, to_hz);
    }
    struct response first;
    struct response last;
    if (response_at(&first, output, input, from_hz, why) != 0 ||
        response_at(&last, output, input, to_hz, why) != 0) {
        return -1;
    }
    *range = (struct response_range){first, first};
    widen(range, last);
    return scan(range, output, input, from_hz, to_hz, why);
}
