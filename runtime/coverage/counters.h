/* The coverage runtime that gcc or clang has linked into one loaded file. */
#ifndef RUNTIME_COVERAGE_COUNTERS_H
#define RUNTIME_COVERAGE_COUNTERS_H

#include "runtime/platform/objects.h"
#include "runtime/support/buffer.h"

typedef void routine(void);

/* Any member may be NULL. */
struct counters {
    const struct link_map *object;
    routine *clang_dump;
    routine *clang_reset;
    routine *clang_exit_handler; /* after which clang_reset does nothing */
    routine *gcc_exit;
    const struct gcov_root *gcc_root;
    const struct gcov_master *gcc_master;
    routine *const *destructors;
    size_t destructor_count;
};

/* Returns false if the file has none, or has hidden them and is stripped too. */
bool counters_find(struct counters *out, const struct link_map *object);

bool counters_can_reset(const struct counters *counters);
void counters_reset(const struct counters *counters);
void counters_write(const struct counters *counters);

/* Appends their arrays, as struct count_array. Returns false if they cannot all be found. */
bool counters_list(struct buffer *arrays, const struct counters *counters);

#endif
