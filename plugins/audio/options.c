#include "plugins/audio/options.h"

#include "runtime/support/text.h"

#include <math.h>
#include <stdlib.h>

typedef int word_taker(struct audio_options *options, char *word, struct buffer *why);

static int take_words(struct audio_options *options, const char *list, word_taker *take,
                      struct buffer *why) {
    struct buffer copy = {0};
    buffer_add_string(&copy, list);
    char *rest = buffer_string(&copy);
    int status = 0;
    for (char *word; status == 0 && (word = strsep(&rest, ", \t\n"));) {
        status = *word ? take(options, word, why) : 0;
    }
    buffer_dispose(&copy);
    return status;
}

/* A feature may be spelled as the tool's option, too. */
static int find_feature(const char *word, struct buffer *why) {
    return feature_find(text_starts_with(word, "--") ? word + 2 : word, why);
}

static int take_feature(struct audio_options *options, char *word, struct buffer *why) {
    int feature = find_feature(word, why);
    if (feature < 0) {
        return -1;
    }
    options->recipe.features |= FEATURE_BIT(feature);
    return 0;
}

int options_add_features(struct audio_options *options, const char *list, struct buffer *why) {
    return take_words(options, list, take_feature, why);
}

int options_parse_number(double *number, const char *text, struct buffer *why) {
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(*number)) {
        return PROBLEM(why, *text ? text : "\"\"", "is not a number");
    }
    return 0;
}

static int check_percent(double percent, struct buffer *why) {
    if (!(percent > 0 && percent <= 100)) {
        return PROBLEM(why, "threshold", "%g is not a percentage above 0", percent);
    }
    return 0;
}

int options_set_threshold(struct audio_options *options, double percent, struct buffer *why) {
    if (options->has_threshold) {
        return PROBLEM(why, "threshold", "there are two for all features (decimals take a point)");
    }
    options->has_threshold = true;
    options->threshold = percent;
    return check_percent(percent, why);
}

static int take_threshold(struct audio_options *options, char *word, struct buffer *why) {
    char *equals = strchr(word, '=');
    double percent = 0;
    if (options_parse_number(&percent, equals ? equals + 1 : word, why) != 0) {
        return -1;
    }
    if (!equals) {
        return options_set_threshold(options, percent, why);
    }
    *equals = '\0';
    int feature = find_feature(word, why);
    if (feature < 0) {
        return -1;
    }
    options->own_thresholds |= FEATURE_BIT(feature);
    options->thresholds[feature] = percent;
    return check_percent(percent, why);
}

int options_add_thresholds(struct audio_options *options, const char *list, struct buffer *why) {
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++) {
        if (comma[1] >= '0' && comma[1] <= '9') {
            return PROBLEM(why, list, "write decimals with a point, and a space after a comma");
        }
    }
    return take_words(options, list, take_threshold, why);
}

int options_set_tolerance(struct audio_options *options, double factor, struct buffer *why) {
    if (!(factor > 0 && factor <= 100)) {
        return PROBLEM(why, "tolerance", "%g is not a factor above 0 and up to 100", factor);
    }
    options->tolerance = factor;
    return 0;
}

int options_set_shift(struct audio_options *options, double frames, struct buffer *why) {
    if (!(frames >= 0 && frames <= MAX_SHIFT) || frames != floor(frames)) {
        return PROBLEM(why, "shift", "%g is not a whole number of samples from 0 to %d", frames,
                       MAX_SHIFT);
    }
    options->has_shift = true;
    options->shift = (int)frames;
    return 0;
}

int options_set_channel(struct audio_options *options, double channel, struct buffer *why) {
    if (!(channel >= 0 && channel < MAX_CHANNELS) || channel != floor(channel)) {
        return PROBLEM(why, "channel", "%g is not a channel; the first is 0", channel);
    }
    options->recipe.selection.one_channel = true;
    options->recipe.selection.channel = (int)channel;
    return 0;
}

int options_set_silence(struct audio_options *options, double level, struct buffer *why) {
    if (!(level >= 0 && level <= INT16_MAX)) {
        return PROBLEM(why, "silence threshold",
                       "%g is neither an amplitude below 1 nor a 16-bit sample value", level);
    }
    options->recipe.selection.silence = level < 1 ? level : level / INT16_MAX;
    return 0;
}

struct recipe options_recipe(const struct audio_options *options, const struct recipe *stored) {
    struct recipe recipe = options->recipe;
    struct selection *selection = &recipe.selection;
    recipe.features = recipe.features ? recipe.features : stored->features;
    if (!selection->one_channel) {
        selection->one_channel = stored->selection.one_channel;
        selection->channel = stored->selection.channel;
    }
    selection->cut_zeros |= stored->selection.cut_zeros;
    selection->silence = selection->silence > 0 ? selection->silence : stored->selection.silence;
    return recipe;
}

int options_check(const struct audio_options *options, const struct recipe *recipe,
                  struct buffer *why) {
    if (recipe->features && options->tolerance > 0) {
        return PROBLEM(why, "tolerance", "is for the default comparison; features take thresholds");
    }
    if (recipe->features && options->has_shift) {
        return PROBLEM(why, "shift", "is for the default comparison; features are not aligned");
    }
    if (!recipe->features && options->has_threshold) {
        return PROBLEM(why, "threshold",
                       "is for named features; the default comparison takes a tolerance");
    }
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        if (options->own_thresholds & ~recipe->features & FEATURE_BIT(feature)) {
            return PROBLEM(why, feature_kinds[feature].name, "has a threshold but is not compared");
        }
    }
    return 0;
}

double options_threshold(const struct audio_options *options, enum feature feature) {
    if (options->own_thresholds & FEATURE_BIT(feature)) {
        return options->thresholds[feature];
    }
    return options->has_threshold ? options->threshold : DEFAULT_THRESHOLD;
}
