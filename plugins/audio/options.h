/* How to compare, as the tool and the assertions both put it. Zeroed, it means the defaults. */
#ifndef PLUGINS_AUDIO_OPTIONS_H
#define PLUGINS_AUDIO_OPTIONS_H

#include "plugins/audio/reference/reference.h"

struct audio_options {
    struct recipe recipe; /* what it leaves unsaid, a reference decides */
    bool has_threshold;
    double threshold;
    unsigned own_thresholds; /* the features that have one in `thresholds` */
    double thresholds[FEATURE_COUNT];
    double tolerance; /* multiplies the limits of the default comparison; 0 means 1 */
    bool has_shift;
    int shift; /* frames by which the sound may be early or late */
    int workers;
};

/* Each takes a list, parted by commas or spaces: "spectrum, end-time"; "99.9, spectrum=99". */
int options_add_features(struct audio_options *options, const char *list, struct buffer *why);
int options_add_thresholds(struct audio_options *options, const char *list, struct buffer *why);

int options_set_threshold(struct audio_options *options, double percent, struct buffer *why);
int options_set_tolerance(struct audio_options *options, double factor, struct buffer *why);
int options_set_shift(struct audio_options *options, double frames, struct buffer *why);
int options_set_channel(struct audio_options *options, double channel, struct buffer *why);

/* Below 1 it is an amplitude; from 1 up, as in BEAST, a 16-bit sample value. */
int options_set_silence(struct audio_options *options, double level, struct buffer *why);

/* The options' recipe, completed from that of a reference. */
struct recipe options_recipe(const struct audio_options *options, const struct recipe *stored);

/* Refuses a threshold, a tolerance or a shift that would have no effect on this recipe. */
int options_check(const struct audio_options *options, const struct recipe *recipe,
                  struct buffer *why);

double options_threshold(const struct audio_options *options, enum feature feature);

/* `text` must be a number and nothing else. */
int options_parse_number(double *number, const char *text, struct buffer *why);

#endif
