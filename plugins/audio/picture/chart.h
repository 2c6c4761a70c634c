/* Spectrograms over a common time axis: expected, actual and their difference, then both levels.
 * Below them is the place that differs most. */
#ifndef PLUGINS_AUDIO_PICTURE_CHART_H
#define PLUGINS_AUDIO_PICTURE_CHART_H

#include "plugins/audio/likeness/slice.h"
#include "plugins/audio/picture/zoom.h"

enum {
    CHART_COLUMNS = 1000
};

enum chart_panel {
    PANEL_EXPECTED,
    PANEL_ACTUAL,
    PANEL_DIFFERENCE,
    CHART_PANELS
};

/* All values are in dB. A column keeps the most extreme one that falls in it, so that a short
 * fault shows in a long sound. */
struct chart {
    bool alone; /* there is one sound, held as the expected one */
    const char *subject;
    const char *caption;
    double seconds;
    double marked_from;
    double marked_to;
    int bands;
    double hz[MAX_BANDS];
    float cells[CHART_PANELS][CHART_COLUMNS][MAX_BANDS];
    float levels[2][CHART_COLUMNS];
    struct zoom zoom;
};

/* Free it with free(). */
struct chart *chart_new(double seconds);

void chart_add_band(struct chart *chart, double from, double to, int band,
                    const double db[CHART_PANELS]);
void chart_add_level(struct chart *chart, double from, double to, const double db[2]);

int chart_save(const struct chart *chart, const char *path, struct buffer *why);

#endif
