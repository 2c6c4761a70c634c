/* gcc links __gcov_reset only into files that call it, so its counters are cleared from outside. */
#ifndef RUNTIME_COVERAGE_LIBGCOV_H
#define RUNTIME_COVERAGE_LIBGCOV_H

#include "runtime/support/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* One for each linked file. */
struct gcov_root {
    const struct gcov_unit *units;
    unsigned flags;
    const struct gcov_root *next;
};

/* Chains the roots of the files that can see it. */
struct gcov_master {
    uint32_t version;
    const struct gcov_root *roots;
};

/* Whether the counters of this root and of those after it are laid out as any known gcc does. */
bool libgcov_is_known(const struct gcov_root *root);

/* Zeroes the counters of this root and of those after it. */
void libgcov_reset(const struct gcov_root *root);

/* Appends their arrays, as struct count_array. Returns false if some do not simply count. */
bool libgcov_list(struct buffer *arrays, const struct gcov_root *root);

#endif
