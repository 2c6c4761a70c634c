#include "runtime/coverage/coverage.h"

#include "runtime/coverage/bank.h"
#include "runtime/coverage/counters.h"
#include "runtime/support/buffer.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PREPARATIONS = 2 /* that of mocks, and that of sweeps */
};

static struct buffer found;                 /* of struct counters */
static uintptr_t surveyed;                  /* what signature() was at the last survey */
static const struct link_map *last_of_host; /* its objects come first, and are left alone */
static const char *prefix;
static atomic_bool is_written;
static void (*preparations[MOST_PREPARATIONS])(void);
static struct bank *bank;
static uintptr_t banked; /* what signature() was when it was opened */

static uintptr_t signature(void) {
    uintptr_t sum = 0;
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        sum = 31 * sum + (uintptr_t)object_base(object) + (uintptr_t)object;
    }
    return sum;
}

static void for_all_counters(void (*act)(const struct counters *)) {
    for (size_t i = 0; i < found.size / sizeof(struct counters); i++) {
        act((const struct counters *)found.bytes + i);
    }
}

/* What the child inherits is the parent's to write. */
static void on_fork(void) {
    coverage_survey();
    for_all_counters(counters_reset);
}

void coverage_before_writing(void (*prepare)(void)) {
    for (size_t i = 0; i < COUNT_OF(preparations); i++) {
        if (!preparations[i] || preparations[i] == prepare) {
            preparations[i] = prepare;
            return;
        }
    }
}

static void prepare_to_write(void) {
    for (size_t i = 0; i < COUNT_OF(preparations) && preparations[i]; i++) {
        preparations[i]();
    }
}

static void write_if_clang(const struct counters *counters) {
    if (counters->clang_dump) {
        counters_write(counters);
    }
}

/* exit() runs the runtimes' destructors, but the first of clang's empties the list of the others.
 */
static void on_exit_call(void) {
    coverage_survey();
    prepare_to_write();
    for_all_counters(write_if_clang);
}

static void start_counting(void) {
    static bool has_started;
    if (!has_started && (pthread_atfork(NULL, NULL, on_fork) != 0 || atexit(on_exit_call) != 0)) {
        memory_exhausted();
    }
    has_started = true;
}

bool coverage_survey(void) {
    uintptr_t now = signature();
    if (now == surveyed) {
        return found.size > 0;
    }
    surveyed = now;
    if (!last_of_host) {
        last_of_host = object_last();
        prefix = getenv("GCOV_PREFIX");
    }
    found.size = 0;
    for (const struct link_map *object = last_of_host; (object = object_next(object));) {
        struct counters counters;
        if (counters_find(&counters, object)) {
            buffer_add(&found, &counters, sizeof counters);
        }
    }
    if (found.size > 0) {
        start_counting();
    }
    return found.size > 0;
}

bool coverage_can_reset(void) {
    bool can = true;
    for (size_t i = 0; i < found.size / sizeof(struct counters); i++) {
        can &= counters_can_reset((const struct counters *)found.bytes + i);
    }
    return can;
}

void coverage_note_exit(void) {
    is_written = true;
}

void coverage_write(void) {
    if (is_written || !coverage_survey() || atomic_exchange(&is_written, true)) {
        return;
    }
    /* The case may have cleared its environment. At worst, its counts go beside the objects. */
    if (prefix && !getenv("GCOV_PREFIX")) {
        (void)setenv("GCOV_PREFIX", prefix, 0);
    }
    if (bank && surveyed == banked) {
        bank_withdraw(bank);
    }
    prepare_to_write();
    for_all_counters(counters_write);
}

bool coverage_begin_rewinding(void) {
    static struct buffer arrays;
    static bool is_listed;
    if (!coverage_survey()) {
        return true;
    }
    if (banked != surveyed) {
        banked = surveyed;
        arrays.size = 0;
        is_listed = true;
        for (size_t i = 0; i < found.size / sizeof(struct counters); i++) {
            is_listed &= counters_list(&arrays, (const struct counters *)found.bytes + i);
        }
    }
    bank = is_listed ? bank_open(&arrays) : NULL;
    return bank != NULL;
}

/* A case may have loaded a library that has counters, or unloaded one. */
bool coverage_set_aside(void) {
    if (!coverage_survey()) {
        return true;
    }
    if (!bank || surveyed != banked || is_written) {
        return false;
    }
    bank_deposit(bank);
    return true;
}

void coverage_end_rewinding(void) {
    if (!bank) {
        return;
    }
    /* A process writes only once, and this one may have counts of its own to come. */
    pid_t writer = bank_is_empty(bank) ? -1 : fork();
    if (writer == 0) {
        coverage_write();
        _exit(0);
    }
    if (writer > 0) {
        (void)TEMP_FAILURE_RETRY(waitpid(writer, NULL, 0));
    }
    bank_close(bank);
    bank = NULL;
}
