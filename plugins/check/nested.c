#include "plugins/check/nested.h"

#include "runtime/platform/process.h"
#include "runtime/support/clock.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

/* What becomes of one case or fixture. It is shared with the processes that work on that. */
struct record {
    struct tine_account account;
    struct tine_ending ending;
    struct tine_place marks[2]; /* of the fixtures, and of the body */
    char message[BUFSIZ];
};

struct nest {
    const struct tine_series *series;
    struct record *record;
    size_t index;
    pid_t caller; /* the process in which `way_out` is good */
    jmp_buf way_out;
};

static struct nest *nest;
struct tine_place *nested_mark;

void nested_expect(const struct tine_ending *ending) {
    nest->record->ending = *ending;
}

static bool has_failed(void) {
    return nest->record->account.fate == TINE_FATE_FAILED;
}

bool nested_call(enum tine_phase phase, void (*function)(void *), void *argument) {
    if (!has_failed()) {
        nest->record->account.phase = phase;
    }
    nested_mark = &nest->record->marks[phase == TINE_BODY];
    nest->caller = getpid();
    if (_setjmp(nest->way_out) != 0) {
        return false;
    }
    function(argument);
    return true;
}

void nested_fail(struct tine_place place, const char *message) {
    struct record *record = nest->record;
    if (!has_failed()) {
        record->account.fate = TINE_FATE_FAILED;
        record->account.place = place;
        snprintf(record->message, sizeof record->message, "%s", message);
    }
    if (getpid() != nest->caller) {
        _exit(EXIT_FAILURE);
    }
    _longjmp(nest->way_out, 1);
}

static void begin(size_t index) {
    nest->index = index;
    *nest->record = (struct record){.account.message = nest->record->message};
}

static void hand_over(void) {
    struct tine_account account = nest->record->account;
    account.phase = account.fate == TINE_FATE_PASSED ? TINE_BODY : account.phase;
    account.place = tine_adapter_usable_place(
        has_failed() ? account.place : nest->record->marks[account.phase == TINE_BODY]);
    nest->series->take(nest->series->context, nest->index, &account);
}

static _Noreturn void give_up(const char *action) {
    char message[BUFSIZ];
    snprintf(message, sizeof message, "cannot %s for a test's own runner: %s", action,
             strerror(errno));
    tine_adapter_fail("", 0, message);
}

/* Returns false if the child had to be killed. A timer would be seen by the outer case. */
static bool await_child(int *status, pid_t child, double timeout) {
    int64_t deadline = timeout > 0 ? clock_now() + (int64_t)(MIN(timeout, INT32_MAX) * SECOND) : 0;
    bool is_overdue =
        process_await(&(struct awaited){.child = child, .deadline = deadline}) == ETIMEDOUT;
    if (is_overdue) {
        process_kill(child);
    }
    if (TEMP_FAILURE_RETRY(waitpid(child, status, 0)) < 0) {
        give_up("wait");
    }
    return !is_overdue;
}

static enum tine_fate run_forked(void) {
    struct tine_description test;
    nest->series->describe(nest->series->context, nest->index, &test);
    pid_t child = fork();
    if (child < 0) {
        give_up("fork");
    }
    if (child == 0) {
        nest->series->run(nest->series->context, nest->index);
        if (has_failed()) {
            _exit(EXIT_FAILURE);
        }
        exit(EXIT_SUCCESS);
    }
    struct record *record = nest->record;
    if (!await_child(&record->account.status, child, test.timeout)) {
        return TINE_FATE_TIMED_OUT;
    }
    return tine_ending_matches(&record->ending, record->account.status) ? TINE_FATE_PASSED
                                                                        : TINE_FATE_ENDED;
}

static void run_case(size_t index) {
    begin(index);
    int64_t began = clock_now();
    enum tine_fate fate = TINE_FATE_PASSED;
    if (nest->series->is_in_process) {
        nest->series->run(nest->series->context, index);
    } else {
        fate = run_forked();
    }
    if (!has_failed()) {
        nest->record->account.fate = fate;
    }
    nest->record->account.nanoseconds = clock_now() - began;
    hand_over();
}

static bool run_fixture(enum tine_phase phase, void (*fixture)(void *)) {
    begin(TINE_SERIES_ITSELF);
    if (fixture && !nested_call(phase, fixture, nest->series->context)) {
        hand_over();
    }
    return !has_failed();
}

static void run_series(void) {
    if (run_fixture(TINE_SETUP, nest->series->set_up)) {
        for (size_t index = 0; index < nest->series->count; index++) {
            run_case(index);
        }
        run_fixture(TINE_TEARDOWN, nest->series->tear_down);
    }
}

void nested_run(const struct tine_series *series) {
    struct nest own = {.series = series};
    own.record = memory_map(sizeof *own.record, MAP_SHARED);
    if (!own.record) {
        give_up("map memory");
    }
    struct nest *outer = nest;
    struct tine_place *outer_mark = nested_mark;
    nest = &own;
    nested_mark = own.record->marks;
    run_series();
    nest = outer;
    nested_mark = outer_mark;
    munmap(own.record, sizeof *own.record);
}
