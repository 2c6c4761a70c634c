#include "runtime/coverage/coverage.h"

#include "runtime/coverage/bank.h"
#include "runtime/coverage/counters.h"
#include "runtime/coverage/unfinished.h"
#include "runtime/platform/got.h"
#include "runtime/platform/roles.h"
#include "runtime/support/buffer.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PREPARATIONS = 2 /* that of mocks, and that of sweeps */
};

static struct buffer found;                 /* of struct counters */
static uintptr_t surveyed;                  /* what signature() was at the last survey */
static const struct link_map *last_of_host; /* those up to it are left alone; NULL for none */
static pid_t counting_process;              /* a child of vfork() shares its counts */
static bool child_inherits;
static const char *prefix;
static atomic_bool is_written;
static void (*preparations[MOST_PREPARATIONS])(void);
static struct bank *bank;
static struct buffer banked_arrays; /* of struct count_array */
static uintptr_t banked;            /* what signature() was when it was opened */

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
    counting_process = getpid();
    coverage_survey();
    if (!child_inherits) {
        for_all_counters(counters_reset);
    }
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
    static bool has_run;
    if (!has_run) {
        has_run = true;
        coverage_abandon();
        prepare_to_write();
        for_all_counters(write_if_clang);
    }
}

/* The latest handler runs first. One of clang's makes it impossible to clear what has been written,
 * which would then be written again. */
void coverage_after_constructors(void) {
    if (found.size > 0 && atexit(on_exit_call) != 0) {
        memory_exhausted();
    }
}

/* If the slot cannot be written, a process that ends in that way is not counted. */
static void redirect_exit(const struct got_slot *slot, void *unused) {
    (void)unused;
    void *target = NULL;
    memcpy((void *)&target, (void *)slot->address, sizeof target);
    bool is_unbound = slot->symbol->st_shndx == SHN_UNDEF && !slot->is_initialiser &&
                      object_at(target) == slot->object;
    if (is_unbound || target == (void *)_exit || target == (void *)_Exit) {
        (void)got_write(slot->address, (void *)coverage_exit);
    }
}

/* Also in files that count nothing, so that a mock finds the same function in all. */
static void redirect_exits(const struct link_map *first) {
    for (const struct link_map *object = first; object; object = object_next(object)) {
        if (role_of(object) == ROLE_USERS) {
            got_visit(object, "_exit", redirect_exit, NULL);
            got_visit(object, "_Exit", redirect_exit, NULL);
        }
    }
}

static void start_counting(void) {
    static bool has_started;
    if (!has_started && pthread_atfork(NULL, NULL, on_fork) != 0) {
        memory_exhausted();
    }
    counting_process = has_started ? counting_process : getpid();
    has_started = true;
}

bool coverage_survey(void) {
    uintptr_t now = signature();
    if (now == surveyed) {
        return found.size > 0;
    }
    surveyed = now;
    found.size = 0;
    const struct link_map *first = last_of_host ? object_next(last_of_host) : object_first();
    for (const struct link_map *object = first; object; object = object_next(object)) {
        struct counters counters;
        if (role_of(object) == ROLE_USERS && counters_find(&counters, object)) {
            buffer_add(&found, &counters, sizeof counters);
        }
    }
    if (found.size > 0) {
        start_counting();
        coverage_after_constructors();
        redirect_exits(first);
    }
    return found.size > 0;
}

bool coverage_owns_handler(const void *function) {
    bool is_owned = false;
    coverage_survey();
    for (size_t i = 0; function && i < found.size / sizeof(struct counters); i++) {
        is_owned |=
            (void *)((const struct counters *)found.bytes)[i].clang_exit_handler == function;
    }
    return is_owned;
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

/* A process writes only once, and this one may have counts of its own to come. */
static void write_in_child(void) {
    pid_t writer = fork();
    if (writer == 0) {
        coverage_write();
        _exit(0);
    }
    if (writer > 0) {
        (void)TEMP_FAILURE_RETRY(waitpid(writer, NULL, 0));
    }
}

void coverage_start(bool is_executable) {
    last_of_host = is_executable ? NULL : object_last();
    prefix = getenv("GCOV_PREFIX");
    /* The constructors of an executable's libraries have run, and the host outlasts the reports. */
    if (coverage_survey()) {
        child_inherits = true;
        write_in_child();
        child_inherits = false;
    }
}

/* Returns false if they cannot all be found. */
static bool list_arrays(struct buffer *out) {
    bool is_whole = true;
    out->size = 0;
    for (size_t i = 0; i < found.size / sizeof(struct counters); i++) {
        is_whole &= counters_list(out, (const struct counters *)found.bytes + i);
    }
    return is_whole;
}

/* If the unwinder faults on a smashed stack, nothing is written. */
void coverage_abandon(void) {
    static struct buffer unbanked_arrays;
    if (!coverage_survey() || atomic_exchange(&is_written, true)) {
        return;
    }
    if (bank && surveyed == banked) {
        unfinished_forget(&found, &banked_arrays);
    } else {
        unfinished_forget(&found, list_arrays(&unbanked_arrays) ? &unbanked_arrays : NULL);
    }
    is_written = false;
}

void coverage_exit(int status) {
    if (getpid() == counting_process) {
        coverage_abandon();
        coverage_write();
    }
    _exit(status);
}

bool coverage_begin_rewinding(void) {
    static bool is_listed;
    if (!coverage_survey()) {
        return true;
    }
    if (banked != surveyed) {
        banked = surveyed;
        is_listed = list_arrays(&banked_arrays);
    }
    bank = is_listed ? bank_open(&banked_arrays) : NULL;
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
    if (!bank_is_empty(bank)) {
        write_in_child();
    }
    bank_close(bank);
    bank = NULL;
}
