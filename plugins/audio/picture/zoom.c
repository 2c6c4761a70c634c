#include "plugins/audio/picture/zoom.h"

#include "plugins/audio/signal/numbers.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    WAVES_HEIGHT = 180,
    DIFFERENCE_HEIGHT = 80,
    TITLE_HEIGHT = 30
};

static const struct colour pale = {225, 230, 240};

struct panel {
    struct box box;
    int frames;
    float peak; /* the amplitude at its top */
};

static float peak_of(const float *samples, int count) {
    float peak = 0;
    for (int i = 0; i < count; i++) {
        peak = fmaxf(peak, fabsf(samples[i])); /* which passes over a NaN */
    }
    return peak;
}

static int x_of(const struct panel *panel, int frame) {
    return panel->box.x + frame * (panel->box.width - 1) / (panel->frames - 1);
}

static int y_of(const struct panel *panel, float sample) {
    float half = (float)panel->box.height / 2;
    return panel->box.y + (int)(half - 0.95F * half * sample / larger(panel->peak, 1e-9F));
}

static void draw_wave(struct canvas *canvas, const struct panel *panel, const float *samples,
                      int thickness, struct colour colour) {
    for (int i = 0; i + 1 < panel->frames; i++) {
        if (isnan(samples[i]) || isnan(samples[i + 1])) {
            continue;
        }
        int left = x_of(panel, i);
        int width = (int)most(x_of(panel, i + 1) - left, 1);
        int from = y_of(panel, samples[i]);
        int rise = y_of(panel, samples[i + 1]) - from;
        for (int x = 0; x < width; x++) {
            int ends[] = {from + rise * x / width, from + rise * (x + 1) / width};
            int top = (int)least(ends[0], ends[1]);
            struct box stroke = {left + x - thickness / 2, top - thickness / 2, thickness,
                                 (int)most(ends[0], ends[1]) - top + thickness};
            canvas_fill(canvas, stroke, colour);
        }
    }
}

static void draw_frame(struct canvas *canvas, const struct panel *panel, const char *title) {
    canvas_frame(canvas, panel->box, ink);
    canvas_text(canvas, panel->box.x, panel->box.y - 14, ANCHOR_LEFT, ink, title);
    for (int sign = -1; sign <= 1; sign += 2) {
        char text[32];
        snprintf(text, sizeof text, "%.2g", (float)sign * panel->peak);
        canvas_label_left(canvas, panel->box, y_of(panel, (float)sign * panel->peak), text);
    }
}

static bool draw_levels(struct canvas *canvas, const struct panel *panel, const struct zoom *zoom) {
    bool any = false;
    for (int i = 0; i + 1 < zoom->frames; i++) {
        if (isnan(zoom->samples[0][i])) {
            int top = y_of(panel, zoom->levels[i]);
            struct box bar = {x_of(panel, i), top, x_of(panel, i + 1) - x_of(panel, i),
                              y_of(panel, -zoom->levels[i]) - top};
            canvas_fill(canvas, bar, pale);
            any = true;
        }
    }
    return any;
}

static void draw_waves(struct canvas *canvas, const struct zoom *zoom, struct box box) {
    float peak =
        larger(peak_of(zoom->samples[0], zoom->frames), peak_of(zoom->samples[1], zoom->frames));
    struct panel panel = {box, zoom->frames, larger(peak, peak_of(zoom->levels, zoom->frames))};
    bool has_levels = draw_levels(canvas, &panel, zoom);
    draw_wave(canvas, &panel, zoom->samples[0], 3, expected_colour);
    draw_wave(canvas, &panel, zoom->samples[1], 1, actual_colour);
    draw_frame(canvas, &panel,
               has_levels ? "waveform: actual in red, pale where a reference holds only the level"
                          : "waveform: expected in grey, actual in red");
}

/* Returns whether any of it is known. */
static bool draw_difference(struct canvas *canvas, const struct zoom *zoom, struct box box) {
    float difference[MOST_ZOOM_FRAMES];
    bool is_known = false;
    for (int i = 0; i < zoom->frames; i++) {
        difference[i] = zoom->samples[1][i] - zoom->samples[0][i];
        is_known = is_known || !isnan(difference[i]);
    }
    if (is_known) {
        struct panel panel = {box, zoom->frames, peak_of(difference, zoom->frames)};
        draw_wave(canvas, &panel, difference, 1, ink);
        draw_frame(canvas, &panel, "actual minus expected");
    }
    return is_known;
}

void zoom_draw(struct canvas *canvas, const struct zoom *zoom, struct box box) {
    box.height = WAVES_HEIGHT;
    draw_waves(canvas, zoom, box);
    struct box below = {box.x, box.y + WAVES_HEIGHT + TITLE_HEIGHT, box.width, DIFFERENCE_HEIGHT};
    box = draw_difference(canvas, zoom, below) ? below : box;
    for (int half = 0; half <= 2; half++) {
        int64_t frame = zoom->first + (zoom->frames - 1) * half / 2;
        char text[64];
        snprintf(text, sizeof text, "%.4f s (frame %lld)", (double)frame / zoom->rate,
                 (long long)frame);
        canvas_text(canvas, box.x + box.width * half / 2, box.y + box.height + 16,
                    (enum text_anchor)half, ink, text);
    }
}
