/* The default comparison sees a sound as slices, half a window apart. A slice holds whole numbers
 * but for its traces, so that it is the same whether it comes from a sound or from a reference. */
#ifndef PLUGINS_AUDIO_LIKENESS_SLICE_H
#define PLUGINS_AUDIO_LIKENESS_SLICE_H

#include "plugins/audio/likeness/outline.h"

enum {
    MAX_BANDS = 48,
    MAX_STRIPES = 20,
    BLOCKS = 8, /* that divide the first half of the window */
    LEVEL_STEPS_PER_DB = 10,
    MAX_CODE = 10000
};

/* One lane, which is a channel or the mix of all; the mix has levels only. Zeroed, it is silence.
 */
struct slice {
    int16_t levels[MAX_BANDS];  /* the power in each band */
    int16_t pitches[MAX_BANDS]; /* its centroid, in cents from the band's centre */
    int16_t powers[BLOCKS];
    int16_t edges[BLOCKS]; /* the largest second difference */
    int16_t waves[BLOCKS]; /* the sum under fixed random signs: it turns over with the waveform */

    /* A reference of version 1 has none of what follows. */
    int16_t sounding[BLOCKS]; /* how many samples are not silent */

    /* The sum of each stripe of the spectrum under random signs. It is linear in the samples, so
     * the difference of two traces is the trace of the residual, and its square is, on average, the
     * residual's power in that stripe. */
    float traces[MAX_STRIPES];
};

/* How a sound is sliced. Any change here is a new version of the reference format. */
struct layout {
    int rate;
    int channels;
    int lanes;
    int window;
    int hop;
    int bands;
    int centres[MAX_BANDS]; /* bins; each band is a triangle that reaches its neighbours' centres */
    int stripes;            /* none for a reference of version 1 */
    int borders[MAX_STRIPES + 1]; /* bins; octaves, then eighths of the whole */
    double trace_step;            /* to which a reference rounds */
    int64_t start;                /* of the first window, at least a hop before the sound */
    int64_t onset;
};

/* The windows are tied to the onset, so that two references of one shifted sound agree. */
void layout_init(struct layout *layout, const struct outline *outline);
int64_t layout_slice_count(const struct layout *layout, int64_t frames);
double layout_band_hz(const struct layout *layout, int band);

/* The largest share of a steady noise's amplitude that a window sees, if it lasts only so long. */
double layout_fill(const struct layout *layout, int64_t frames);

/* Whether two slices have the same levels, pitches, powers, edges and waves. */
bool slice_same_codes(const struct slice *a, const struct slice *b);

/* Between quantities and the numbers that stand for them. A decoded edge includes a floor, which
 * hides dither. */
int16_t level_encode(float power);
double level_decode(int code);
int16_t power_encode(float power);
double power_decode(int code);
int16_t edge_encode(float edge);
double edge_decode(int code);

/* A wave is stored as a share of its block's amplitude, so it takes one character at any level. */
int16_t wave_encode(float sum, float energy);
double wave_decode(const struct slice *slice, int block);

/* The level from which a band of this slice has a pitch. */
int slice_pitched_level(const struct slice *slice, int bands);

/* The frequency of what sounds in a band. */
double slice_partial_hz(const struct slice *slice, const struct layout *layout, int band);

#endif
