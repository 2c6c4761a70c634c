/* Goes through the slices of two summarised inputs side by side. */
#ifndef PLUGINS_AUDIO_WALK_H
#define PLUGINS_AUDIO_WALK_H

#include "plugins/audio/input.h"
#include "plugins/audio/likeness/judge.h"

struct walk {
    struct input *expected;
    struct input *actual; /* NULL stands for silence */
    struct shift shift;
    int workers;
};

/* Returns whether to go on. */
typedef bool walk_visit(void *context, const struct moment *moment);

/* Visits every lane of every moment, in order. The shorter input is padded with silence. */
int walk_slices(const struct walk *walk, walk_visit *visit, void *context);

#endif
