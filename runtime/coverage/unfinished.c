#include "runtime/coverage/unfinished.h"

#include "runtime/coverage/bank.h"
#include "runtime/coverage/counters.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/processor.h"

#include <signal.h>
#include <stdlib.h>
#include <unwind.h>

struct walk {
    const struct buffer *counters;
    const struct buffer *arrays;
    uintptr_t callee;    /* the start of the function that the next frame has called */
    uintptr_t forgotten; /* the same for the latest one whose counts were zeroed */
    bool is_interrupted; /* by a signal, in the middle of some statement */
};

/* <assert.h> hides it under NDEBUG. */
void __assert_fail(const char *text, const char *file, unsigned line, const char *function);

static bool never_returns(uintptr_t function) {
    return function == (uintptr_t)abort || function == (uintptr_t)__assert_fail ||
           function == (uintptr_t)exit || function == (uintptr_t)coverage_exit;
}

static const struct counters *counters_at(const struct walk *walk, uintptr_t address) {
    const struct link_map *object = object_at((void *)address);
    const struct counters *all = (const void *)walk->counters->bytes;
    for (size_t i = 0; i < walk->counters->size / sizeof *all; i++) {
        if (all[i].object == object) {
            return &all[i];
        }
    }
    return NULL;
}

/* The unwinder tells only which function an address belongs to, and takes it for a return address.
 */
static size_t function_size(uintptr_t start) {
    size_t size = 0;
    for (size_t step = (size_t)1 << 30; step > 0; step /= 2) {
        if ((uintptr_t)_Unwind_FindEnclosingFunction((void *)(start + size + step)) == start) {
            size += step;
        }
    }
    return size;
}

/* A function has one array of its own, and one for each function that was inlined in it. */
struct search {
    const struct buffer *arrays;
    const struct count_array *first;
    bool has_several;
    bool should_zero;
};

static void meet_range(uintptr_t begin, uintptr_t end, void *context) {
    struct search *search = context;
    const struct count_array *all = (const void *)search->arrays->bytes;
    for (size_t i = 0; i < search->arrays->size / sizeof *all; i++) {
        if (end <= (uintptr_t)all[i].values || begin >= (uintptr_t)(all[i].values + all[i].count)) {
            continue;
        }
        search->first = search->first ? search->first : &all[i];
        search->has_several |= search->first != &all[i];
        if (search->should_zero) {
            count_array_zero(&all[i]);
        }
    }
}

/* Nothing ties clang's arrays to their functions but the code that adds to them. */
static struct search search_code(const struct walk *walk, uintptr_t function, bool should_zero) {
    struct search search = {.arrays = walk->arrays, .should_zero = should_zero};
    processor_visit_words((const void *)function, function_size(function), meet_range, &search);
    return search;
}

/* Even clang knows that a function ends where it calls abort(), though not one that inlines it. */
static bool misleads(const struct walk *walk, const struct counters *counters, uintptr_t function) {
    if (!counters->clang_dump) {
        return walk->is_interrupted;
    }
    return !never_returns(walk->callee) ||
           (walk->arrays && search_code(walk, function, false).has_several);
}

static void meet_counted(struct walk *walk, const struct counters *counters, uintptr_t function) {
    if (never_returns(walk->callee) || walk->callee == (uintptr_t)raise) {
        walk->is_interrupted = false;
    }
    if (function == walk->forgotten || !misleads(walk, counters, function)) {
        return;
    }
    walk->forgotten = function;
    if (walk->arrays) {
        search_code(walk, function, true);
    } else {
        counters_reset(counters);
    }
}

static _Unwind_Reason_Code meet_frame(struct _Unwind_Context *frame, void *context) {
    struct walk *walk = context;
    int was_interrupted = 0;
    _Unwind_GetIPInfo(frame, &was_interrupted);
    if (was_interrupted) {
        walk->is_interrupted = true;
        walk->callee = 0;
    }
    uintptr_t function = _Unwind_GetRegionStart(frame);
    const struct counters *counters = counters_at(walk, function);
    if (counters) {
        meet_counted(walk, counters, function);
    }
    walk->callee = function;
    return _URC_NO_REASON;
}

void unfinished_forget(const struct buffer *counters, const struct buffer *arrays) {
    _Unwind_Backtrace(meet_frame, &(struct walk){.counters = counters, .arrays = arrays});
}
