/* Finds out what code would write to some files, in a child that can change nothing outside itself
 * and for which time stands still. So the answer rests on this process's private memory alone. */
#ifndef RUNTIME_PLATFORM_REHEARSAL_H
#define RUNTIME_PLATFORM_REHEARSAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rehearsal {
    const int *outputs; /* descriptors, rising */
    size_t output_count;
    void (*step)(const void *context, size_t index); /* if one dies, the next follows */
    const void *context;
    size_t step_count;
    int seconds; /* of processor time, for them all */
};

enum {
    REHEARSAL_GIVEN_UP = -1
};

struct rehearsed {
    size_t size; /* of what was written */
    uint64_t hash;
    int ending; /* differs if a step has crashed or ended the process */
};

/* Returns false if there can be no such child. */
bool rehearse(struct rehearsed *out, const struct rehearsal *rehearsal);

#endif
