#include "plugins/audio/close_up.h"

#include <stdlib.h>

static void lay_excerpt(float *samples, int count, const struct excerpt *excerpt, int64_t at,
                        int length) {
    for (int64_t i = most(at, 0); i < least(at + length, count); i++) {
        samples[i] = excerpt_sample(excerpt, i - at);
    }
}

/* A reference has a few excerpts, and NaN stands for the rest. */
static int read_samples(struct input *input, int channel, int64_t first, int count,
                        float *samples) {
    if (!input->is_reference) {
        return sound_read_channel(&input->sound, channel, first, count, samples) < 0 ? -1 : 0;
    }
    const struct outline *outline = &input->summary.outline;
    const struct channel_outline *of = &outline->of[channel];
    for (int i = 0; i < count; i++) {
        samples[i] = first + i < 0 || first + i >= outline->frames ? 0 : NAN;
    }
    int ends = outline->end_length;
    lay_excerpt(samples, count, &of->head, -first, ends);
    lay_excerpt(samples, count, &of->tail, outline->frames - ends - first, ends);
    lay_excerpt(samples, count, &of->attack, outline_attack_start(outline, channel) - first,
                outline->attack_length);
    return 0;
}

static int read_both(const struct comparison *comparison, int64_t first, int count, float *expected,
                     float *actual) {
    const struct walk *walk = &comparison->walk;
    if (read_samples(walk->expected, comparison->lane, first, count, expected) != 0) {
        return -1;
    }
    return read_samples(walk->actual, comparison->lane, first + walk->shift.lag, count, actual);
}

/* Moves `frame` to the largest difference within `reach` of it. */
static int find_worst(const struct comparison *comparison, int64_t *frame, int reach) {
    int count = 2 * reach;
    int64_t first = *frame - reach;
    float *samples = memory_new(2 * (size_t)count, sizeof *samples);
    int status = read_both(comparison, first, count, samples, samples + count);
    float worst = 0;
    for (int i = 0; status == 0 && i < count; i++) {
        float difference = fabsf(samples[count + i] - samples[i]);
        if (difference > worst) {
            worst = difference;
            *frame = first + i;
        }
    }
    free(samples);
    return status;
}

int close_up_take(struct zoom *zoom, const struct comparison *comparison) {
    const struct walk *walk = &comparison->walk;
    const struct outline *outline = &walk->expected->summary.outline;
    const struct finding *finding = &comparison->foremost;
    struct layout layout;
    layout_init(&layout, outline);
    bool is_dated = finding->to > finding->from || finding->at > 0;
    int64_t middle =
        is_dated ? llround(finding->at * outline->rate) : outline->of[comparison->lane].onset;
    bool has_samples = !walk->expected->is_reference && !walk->actual->is_reference;
    if (has_samples && find_worst(comparison, &middle, layout.hop) != 0) {
        return -1;
    }
    /* Otherwise the place is known to a block or to a window, as the finding is. */
    bool is_precise =
        has_samples || (finding->to - finding->from) * outline->rate < layout.hop / 2.0;
    int64_t length =
        most(outline->frames, walk->actual->summary.outline.frames) + (int64_t)2 * USUAL_SHIFT;
    zoom->frames =
        (int)least(least(is_precise ? layout.hop / 2 : layout.window, MOST_ZOOM_FRAMES), length);
    zoom->first =
        within(middle - zoom->frames / 2, -USUAL_SHIFT, length - USUAL_SHIFT - zoom->frames);
    zoom->rate = outline->rate;
    return read_both(comparison, zoom->first, zoom->frames, zoom->samples[0], zoom->samples[1]);
}
