/* One side of a comparison: a sound file, a sound in memory, or a reference. */
#ifndef PLUGINS_AUDIO_INPUT_H
#define PLUGINS_AUDIO_INPUT_H

#include "plugins/audio/likeness/slicer.h"
#include "plugins/audio/reference/reference.h"
#include "plugins/audio/verdict.h"
#include "runtime/platform/descriptors.h"

/* It must not move once it is open. */
struct input {
    const char *name;
    struct buffer *why; /* takes every message about it */
    bool is_reference;
    struct summary summary;
    struct sound sound;
    struct reference reference;
    FILE *file;
    struct descriptor_path spool_path;
    struct slicer slicer;
};

/* "-" is standard input. Close the input even after a failure; a zeroed one may be closed too. */
int input_open(struct input *input, const char *path, struct buffer *why);
int input_wrap(struct input *input, const float *samples, size_t frames, int channels, int rate,
               struct buffer *why);
void input_close(struct input *input);

/* Fills the summary of a sound, or checks that a reference's suits the recipe. A sound with a NaN
 * or an infinity is AUDIO_DIFFERENT, from anything. */
enum audio_verdict input_summarise(struct input *input, const struct recipe *recipe, int workers);

/* After a summary for the default comparison: the slices, as slicer_next() gives them. A
 * reference has its own layout, whatever is asked for. */
int input_start_slices(struct input *input, const struct layout *layout, struct shift shift,
                       int workers);
int input_next_slices(struct input *input, struct slice *lanes);

static inline struct channel_names input_channel_names(const struct input *input) {
    return (struct channel_names){input->summary.recipe.selection.channel, input->summary.channels};
}

#endif
