#include "plugins/audio/likeness/speed.h"

#include "plugins/audio/likeness/encounter.h"

enum {
    HALF_KERNEL = 12,
    LARGEST_RATIO = 2
};

static const double close_misfit = 0.1;

/* The wave between samples, by a windowed sinc. */
static double sample_between(const float *samples, double position) {
    double sum = 0;
    for (int i = (int)position - HALF_KERNEL + 1; i <= (int)position + HALF_KERNEL; i++) {
        double angle = M_PI * (position - i);
        double sinc = angle == 0 ? 1 : sin(angle) / angle;
        sum += samples[i] * sinc * pow(cos(angle / (2 * HALF_KERNEL)), 2);
    }
    return sum;
}

/* Of the attack, if each expected frame lies at `stretch` times its place. */
static int stretched_misfit(double *misfit, const struct sides *sides, int channel,
                            double stretch) {
    float samples[LARGEST_RATIO * MAX_EXCERPT + 2 * HALF_KERNEL + 2];
    int64_t start = outline_attack_start(sides->expected, channel);
    int64_t first = (int64_t)floor((double)start * stretch) - HALF_KERNEL;
    if (sound_read_channel(sides->sound, channel, first, COUNT_OF(samples), samples) < 0) {
        return -1;
    }
    struct overlap sums = {.expected = 1e-30};
    for (int i = 0; i < sides->expected->attack_length; i++) {
        overlap_add(&sums, excerpt_sample(&sides->expected->of[channel].attack, i),
                    sample_between(samples, (double)(start + i) * stretch - (double)first));
    }
    *misfit = overlap_misfit(sums, 1);
    return 0;
}

int speed_check(struct findings *findings, const struct sides *sides) {
    double stretch = (double)sides->actual->frames / (double)most(sides->expected->frames, 1);
    double cents = -1200 * log2(stretch);
    if (!sides->sound || !(fabs(cents) >= 1 && fabs(cents) <= 1200 * log2(LARGEST_RATIO))) {
        return 0;
    }
    for (int channel = 0; channel < findings->channels; channel++) {
        double as_it_is = 0;
        double stretched = 0;
        if (stretched_misfit(&as_it_is, sides, channel, 1) != 0 ||
            stretched_misfit(&stretched, sides, channel, stretch) != 0) {
            return -1;
        }
        if (stretched < close_misfit && 4 * stretched < as_it_is) {
            findings->of[channel][FOUND_TUNING] = (struct finding){.weight = 2, .amount = cents};
        }
    }
    return 0;
}
