#include "plugins/audio/plot.h"

#include "plugins/audio/close_up.h"
#include "plugins/audio/picture/chart.h"
#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>

struct drawing {
    struct chart *chart;
    int lane;
};

static void add_zoom_levels(struct zoom *zoom, const struct moment *moment) {
    int hop = moment->layout->hop;
    int64_t at = moment->start - zoom->first;
    for (int64_t i = most(at, 0); i < least(at + hop, zoom->frames); i++) {
        int code = moment->expected[NOW]->powers[(i - at) * BLOCKS / hop];
        zoom->levels[i] = (float)sqrt(power_decode(code));
    }
}

static void add_levels(struct chart *chart, const struct moment *moment) {
    const struct layout *layout = moment->layout;
    double length = (double)layout->hop / BLOCKS / layout->rate;
    for (int block = 0; block < BLOCKS; block++) {
        double from = (double)moment->start / layout->rate + block * length;
        double db[2] = {power_ratio_db(power_decode(moment->expected[NOW]->powers[block]), 1),
                        power_ratio_db(power_decode(moment->actual[NOW]->powers[block]), 1)};
        chart_add_level(chart, from, from + length, db);
    }
}

static bool visit_drawing(void *context, const struct moment *moment) {
    const struct drawing *drawing = context;
    const struct layout *layout = moment->layout;
    if (moment->lane != drawing->lane) {
        return true;
    }
    double from = ((double)moment->start + layout->hop / 2.0) / layout->rate;
    double to = ((double)moment->start + layout->hop * 1.5) / layout->rate;
    double floor = moment_floor(moment);
    double totals[2] = {0};
    drawing->chart->bands = layout->bands;
    for (int band = 0; band < layout->bands; band++) {
        double was = level_decode(moment->expected[NOW]->levels[band]);
        double is = level_decode(moment->actual[NOW]->levels[band]);
        double db[] = {power_ratio_db(was, 1), power_ratio_db(is, 1),
                       moment_band_change_db(moment, band, floor)};
        drawing->chart->hz[band] = layout_band_hz(layout, band);
        chart_add_band(drawing->chart, from, to, band, db);
        totals[0] += was;
        totals[1] += is;
    }
    if (moment->lane < layout->channels) {
        add_levels(drawing->chart, moment);
        add_zoom_levels(&drawing->chart->zoom, moment);
    } else {
        double db[] = {power_ratio_db(totals[0], 1), power_ratio_db(totals[1], 1)};
        chart_add_level(drawing->chart, from, to, db);
    }
    return true;
}

static int64_t spectrum_count(const struct input *input, int channel) {
    return input ? feature_set_count(&input->summary.set, FEATURE_SPECTRUM, channel) : 0;
}

static double spectrum_value(const struct input *input, int channel, int64_t index) {
    if (index >= spectrum_count(input, channel)) {
        return 0;
    }
    return feature_set_values(&input->summary.set, FEATURE_SPECTRUM, channel)[index];
}

static struct chart *chart_spectra(const struct walk *walk, int channel) {
    int rate = walk->expected->summary.rate;
    int edges[MAX_SPECTRUM_BANDS + 1];
    int bands = spectrum_bands(edges, rate);
    int64_t rows =
        most(spectrum_count(walk->expected, channel), spectrum_count(walk->actual, channel)) /
        bands;
    double step = ROW_MS / 1000.0;
    struct chart *chart = chart_new((double)rows * step);
    chart->bands = bands;
    for (int64_t row = 0; row < rows; row++) {
        double from = (double)row * step;
        double totals[2] = {0};
        for (int band = 0; band < bands; band++) {
            double was = spectrum_value(walk->expected, channel, row * bands + band);
            double is = spectrum_value(walk->actual, channel, row * bands + band);
            double db[] = {amplitude_db(was), amplitude_db(is),
                           amplitude_db((is + 1e-3) / (was + 1e-3))};
            chart->hz[band] = spectrum_band_hz(edges, band, rate);
            chart_add_band(chart, from, from + step, band, db);
            totals[0] += was;
            totals[1] += is;
        }
        chart_add_level(chart, from, from + step,
                        (double[]){amplitude_db(totals[0]), amplitude_db(totals[1])});
    }
    return chart;
}

static struct chart *chart_slices(const struct comparison *comparison) {
    const struct walk *walk = &comparison->walk;
    const struct outline *outline = &walk->expected->summary.outline;
    int64_t frames = most(outline->frames, walk->actual ? walk->actual->summary.outline.frames : 0);
    struct drawing drawing = {chart_new((double)frames / outline->rate), comparison->lane};
    bool has_waves = walk->actual && comparison->lane < outline->channels;
    if ((has_waves && close_up_take(&drawing.chart->zoom, comparison) != 0) ||
        walk_slices(walk, visit_drawing, &drawing) != 0) {
        free(drawing.chart);
        return NULL;
    }
    return drawing.chart;
}

static bool has_spectrum(const struct input *input) {
    return input->summary.recipe.features & FEATURE_BIT(FEATURE_SPECTRUM);
}

static int draw(const struct comparison *comparison, const char *caption, const char *path) {
    const struct walk *walk = &comparison->walk;
    struct chart *chart = has_spectrum(walk->expected) ? chart_spectra(walk, comparison->lane)
                                                       : chart_slices(comparison);
    if (!chart) {
        return -1;
    }
    struct buffer subject = {0};
    message_add_channel(&subject, input_channel_names(walk->expected), comparison->lane);
    chart->alone = !walk->actual;
    chart->subject = buffer_string(&subject);
    chart->caption = caption;
    chart->marked_from = comparison->foremost.from;
    chart->marked_to = comparison->foremost.to;
    int status = chart_save(chart, path, walk->expected->why);
    buffer_dispose(&subject);
    free(chart);
    return status;
}

static int draw_alone(struct input *input, struct recipe recipe, int workers, const char *caption,
                      const char *path) {
    if (input->is_reference && recipe.features && !has_spectrum(input)) {
        return PROBLEM(input->why, input->name, "holds no spectrum to draw");
    }
    recipe.features = input->is_reference ? recipe.features : 0;
    if (input_summarise(input, &recipe, workers) != AUDIO_ALIKE) {
        return -1;
    }
    return draw(&(struct comparison){.walk = {input, .workers = workers}}, caption, path);
}

int plot_input(struct input *input, const struct audio_options *options, const char *path) {
    struct recipe recipe =
        input->is_reference ? options_recipe(options, &input->summary.recipe) : options->recipe;
    return draw_alone(input, recipe, options->workers, "", path);
}

int plot_comparison(const struct comparison *comparison, const char *caption, const char *path) {
    const struct walk *walk = &comparison->walk;
    const struct recipe *recipe = &walk->actual->summary.recipe;
    if (comparison->comparable &&
        (!recipe->features || (has_spectrum(walk->expected) && has_spectrum(walk->actual)))) {
        return draw(comparison, caption, path);
    }
    return draw_alone(walk->actual, *recipe, walk->workers, caption, path);
}
