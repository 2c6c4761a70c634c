#ifndef HARNESS_SWEEP_STACKS_H
#define HARNESS_SWEEP_STACKS_H

#include "harness/judge/details.h"

struct stack {
    const struct tine_frame *frames; /* innermost first */
    size_t count;
};

/* Where a failure happened: its frames, or the first backtrace in a sanitizer's report. */
struct stack stack_of(struct arena *arena, const struct tine_finding *failure);

#endif
