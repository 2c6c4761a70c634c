#include "plugins/audio/picture/chart.h"

#include "plugins/audio/picture/canvas.h"
#include "plugins/audio/signal/numbers.h"

#include <stdio.h>

enum {
    LEFT = 100,
    RIGHT = 130,
    TOP = 76,
    MAP_HEIGHT = 190,
    LEVEL_HEIGHT = 120,
    GAP = 66,
    RANGE_DB = 80
};

static const struct colour mark = {0, 160, 90};

/* Five colours, evenly spread from `low` to `high`. */
struct scale {
    double low;
    double high;
    const struct colour *colours;
};

static const struct colour heat[] = {
    {8, 6, 24}, {70, 22, 110}, {180, 52, 92}, {246, 140, 30}, {252, 248, 180}};
static const struct colour cold_to_hot[] = {
    {20, 60, 150}, {100, 160, 220}, {255, 255, 255}, {240, 140, 100}, {165, 15, 30}};

struct chart *chart_new(double seconds) {
    struct chart *chart = memory_new(1, sizeof *chart);
    chart->seconds = fmax(seconds, 0.001);
    for (int column = 0; column < CHART_COLUMNS; column++) {
        for (int side = 0; side < 2; side++) {
            chart->levels[side][column] = (float)SILENCE_DB;
            for (int band = 0; band < MAX_BANDS; band++) {
                chart->cells[side][column][band] = (float)SILENCE_DB;
            }
        }
    }
    return chart;
}

struct columns {
    int first;
    int end;
};

static struct columns columns_of(const struct chart *chart, double from, double to) {
    double first = floor(from / chart->seconds * CHART_COLUMNS);
    double end = fmax(floor(to / chart->seconds * CHART_COLUMNS), first + 1);
    return (struct columns){(int)fmin(fmax(first, 0), CHART_COLUMNS),
                            (int)fmin(fmax(end, 0), CHART_COLUMNS)};
}

void chart_add_band(struct chart *chart, double from, double to, int band,
                    const double db[CHART_PANELS]) {
    struct columns columns = columns_of(chart, from, to);
    for (int column = columns.first; column < columns.end; column++) {
        for (int panel = 0; panel < CHART_PANELS; panel++) {
            float *cell = &chart->cells[panel][column][band];
            if (panel == PANEL_DIFFERENCE ? fabs(db[panel]) > fabsf(*cell) : db[panel] > *cell) {
                *cell = (float)db[panel];
            }
        }
    }
}

void chart_add_level(struct chart *chart, double from, double to, const double db[2]) {
    struct columns columns = columns_of(chart, from, to);
    for (int column = columns.first; column < columns.end; column++) {
        for (int side = 0; side < 2; side++) {
            chart->levels[side][column] = larger((float)db[side], chart->levels[side][column]);
        }
    }
}

static double share_of(const struct scale *scale, double db) {
    return fmin(fmax((db - scale->low) / (scale->high - scale->low), 0), 1);
}

static uint8_t blend(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

static struct colour colour_of(const struct scale *scale, double db) {
    double position = share_of(scale, db) * 4;
    int stop = (int)least((int)position, 3);
    struct colour from = scale->colours[stop];
    struct colour to = scale->colours[stop + 1];
    double share = position - stop;
    return (struct colour){blend(from.red, to.red, share), blend(from.green, to.green, share),
                           blend(from.blue, to.blue, share)};
}

static struct scale level_scale(const struct chart *chart) {
    double loudest = -40;
    for (int column = 0; column < CHART_COLUMNS; column++) {
        loudest = fmax(loudest, larger(chart->levels[0][column], chart->levels[1][column]));
    }
    double high = (double)(10 * lround(ceil(loudest / 10)));
    return (struct scale){fmax(high - RANGE_DB, -90), high, heat};
}

static struct scale difference_scale(const struct chart *chart) {
    double widest = 2;
    for (int column = 0; column < CHART_COLUMNS; column++) {
        for (int band = 0; band < chart->bands; band++) {
            widest = fmax(widest, fabsf(chart->cells[PANEL_DIFFERENCE][column][band]));
        }
    }
    double high = fmin(2 * ceil(widest / 2), 12);
    return (struct scale){-high, high, cold_to_hot};
}

static void draw_time_axis(struct canvas *canvas, const struct chart *chart, struct box box) {
    double decade = pow(10, floor(log10(chart->seconds / 10)));
    double needed = chart->seconds / 10 / decade;
    double step = decade * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
    int bottom = box.y + box.height;
    for (int tick = 0; tick * step <= chart->seconds * 1.0001; tick++) {
        int x = box.x + (int)(tick * step / chart->seconds * box.width);
        char text[32];
        snprintf(text, sizeof text, "%g s", tick * step);
        canvas_fill(canvas, (struct box){x, bottom, 1, TICK}, ink);
        canvas_text(canvas, x, bottom + 16, ANCHOR_CENTRE, ink, text);
    }
    canvas_frame(canvas, box, ink);
    if (chart->marked_to > chart->marked_from) {
        struct columns marked = columns_of(chart, chart->marked_from, chart->marked_to);
        struct box bar = {box.x + marked.first - 2, box.y - 6, marked.end - marked.first + 4, 4};
        canvas_fill(canvas, bar, mark);
    }
}

static void draw_frequency_axis(struct canvas *canvas, const struct chart *chart, struct box box) {
    static const int ticks[] = {100, 300, 1000, 3000, 10000, 30000, 100000};
    for (size_t tick = 0; tick < COUNT_OF(ticks); tick++) {
        int hz = ticks[tick];
        for (int band = 0; band + 1 < chart->bands; band++) {
            if (chart->hz[band] <= hz && hz < chart->hz[band + 1]) {
                double past =
                    log(hz / chart->hz[band]) / log(chart->hz[band + 1] / chart->hz[band]);
                double height = (band + 0.5 + past) / chart->bands * box.height;
                char text[32];
                snprintf(text, sizeof text, hz < 1000 ? "%d Hz" : "%d kHz",
                         hz < 1000 ? hz : hz / 1000);
                canvas_label_left(canvas, box, box.y + box.height - (int)height, text);
            }
        }
    }
}

static void draw_legend(struct canvas *canvas, const struct scale *scale, struct box map) {
    struct box box = {map.x + map.width + 14, map.y, 14, map.height};
    double range = scale->high - scale->low;
    for (int y = 0; y < box.height; y++) {
        canvas_fill(canvas, (struct box){box.x, box.y + y, box.width, 1},
                    colour_of(scale, scale->high - range * y / box.height));
    }
    canvas_frame(canvas, box, ink);
    for (int half = 0; half <= 2; half++) {
        double db = scale->high - range * half / 2;
        char text[32];
        snprintf(text, sizeof text, db > 0 ? "%+g dB" : "%g dB", db);
        canvas_text(canvas, box.x + 22, box.y + box.height * half / 2, ANCHOR_LEFT, ink, text);
    }
}

static void draw_map(struct canvas *canvas, const struct chart *chart, enum chart_panel panel,
                     int top) {
    static const char *const titles[] = {"expected", "actual",
                                         "difference: red is louder than expected, blue quieter"};
    struct box box = {LEFT, top, CHART_COLUMNS, MAP_HEIGHT};
    struct scale scale = panel == PANEL_DIFFERENCE ? difference_scale(chart) : level_scale(chart);
    for (int band = 0; band < chart->bands; band++) {
        int upper = top + MAP_HEIGHT - MAP_HEIGHT * (band + 1) / chart->bands;
        int lower = top + MAP_HEIGHT - MAP_HEIGHT * band / chart->bands;
        for (int column = 0; column < CHART_COLUMNS; column++) {
            canvas_fill(canvas, (struct box){LEFT + column, upper, 1, lower - upper},
                        colour_of(&scale, chart->cells[panel][column][band]));
        }
    }
    canvas_text(canvas, LEFT, top - 19, ANCHOR_LEFT, ink,
                chart->alone ? "frequency over time" : titles[panel]);
    draw_time_axis(canvas, chart, box);
    draw_frequency_axis(canvas, chart, box);
    draw_legend(canvas, &scale, box);
}

/* The expected level is an area, and the actual one a line over it. */
static void draw_levels(struct canvas *canvas, const struct chart *chart, int top) {
    struct box box = {LEFT, top, CHART_COLUMNS, LEVEL_HEIGHT};
    struct scale scale = level_scale(chart);
    int bottom = top + LEVEL_HEIGHT;
    int previous = 0;
    for (int column = 0; column < CHART_COLUMNS; column++) {
        int area = (int)(share_of(&scale, chart->levels[0][column]) * LEVEL_HEIGHT);
        canvas_fill(canvas, (struct box){LEFT + column, bottom - area, 1, area}, expected_colour);
        int line = (int)(share_of(&scale, chart->levels[1][column]) * LEVEL_HEIGHT);
        previous = column == 0 ? line : previous;
        int peak = (int)most(line, previous);
        struct box stroke = {LEFT + column, bottom - peak - 1, 1,
                             peak - (int)least(line, previous) + 2};
        if (!chart->alone) {
            canvas_fill(canvas, stroke, actual_colour);
        }
        previous = line;
    }
    for (int half = 0; half <= 2; half++) {
        char text[32];
        snprintf(text, sizeof text, "%g dB", scale.high - (scale.high - scale.low) * half / 2);
        canvas_label_left(canvas, box, top + LEVEL_HEIGHT * half / 2, text);
    }
    canvas_text(canvas, LEFT, top - 19, ANCHOR_LEFT, ink,
                chart->alone ? "level over time" : "level: expected in grey, actual in red");
    draw_time_axis(canvas, chart, box);
}

int chart_save(const struct chart *chart, const char *path, struct buffer *why) {
    int maps = chart->alone ? 1 : CHART_PANELS;
    int levels_top = TOP + maps * (MAP_HEIGHT + GAP);
    struct canvas canvas;
    int zoom_top = levels_top + LEVEL_HEIGHT + GAP;
    int height = chart->zoom.frames > 0 ? zoom_top + ZOOM_HEIGHT : levels_top + LEVEL_HEIGHT + 40;
    canvas_init(&canvas, LEFT + CHART_COLUMNS + RIGHT, height);
    canvas_text(&canvas, 16, 22, ANCHOR_LEFT, ink, chart->caption);
    canvas_text(&canvas, LEFT + CHART_COLUMNS, TOP - 19, ANCHOR_RIGHT, ink, chart->subject);
    for (int panel = 0; panel < maps; panel++) {
        draw_map(&canvas, chart, panel, TOP + panel * (MAP_HEIGHT + GAP));
    }
    draw_levels(&canvas, chart, levels_top);
    if (chart->zoom.frames > 0) {
        zoom_draw(&canvas, &chart->zoom, (struct box){LEFT, zoom_top, CHART_COLUMNS, ZOOM_HEIGHT});
    }
    int status = canvas_save(&canvas, path, why);
    canvas_dispose(&canvas);
    return status;
}
