/* Two waveforms over a few milliseconds, and their difference. */
#ifndef PLUGINS_AUDIO_PICTURE_ZOOM_H
#define PLUGINS_AUDIO_PICTURE_ZOOM_H

#include "plugins/audio/picture/canvas.h"

enum {
    MOST_ZOOM_FRAMES = 2048,
    ZOOM_HEIGHT = 330
};

struct zoom {
    int64_t first;
    int frames; /* 0 if there is nothing to draw */
    int rate;
    float samples[2][MOST_ZOOM_FRAMES]; /* expected and actual; NaN where a reference has none */
    float levels[MOST_ZOOM_FRAMES];     /* the expected RMS amplitude, which stands in there */
};

/* The panels are as wide as `box`, and with their lettering ZOOM_HEIGHT high. */
void zoom_draw(struct canvas *canvas, const struct zoom *zoom, struct box box);

#endif
