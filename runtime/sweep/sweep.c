#include "runtime/sweep/sweep.h"

#include "runtime/case/answer.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/checkers/openings.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/roots.h"
#include "runtime/platform/streams.h"
#include "runtime/sweep/holdings.h"
#include "runtime/sweep/record.h"
#include "runtime/sweep/wrapping.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <tine.h>
#include <unistd.h>

enum {
    DEAD_FRAMES = 4 << 10,
    /* The rest of an address may differ from one start of a program to the next. */
    PLACE_IN_PAGE = 0xfff
};

static struct {
    struct sweep_question question;
    bool has_begun; /* in this process, and not only in a child that runs the case */
    atomic_bool is_counting;
    atomic_uint events;
    atomic_uint calls;
    atomic_uint path;
    atomic_bool has_failed_a_call;
    void (*end_early)(void); /* after a crash or an exit */
    int exit_status;
    atomic_bool was_asked_early; /* when it was last asked, no call had failed */
} run;

static bool is_asked(enum sweep_flags flag) {
    return run.question.flags & flag;
}

static void tell(enum sweep_flags flag) {
    answer_set_number(slate->answer_number | flag);
}

/* Whether the test has no reason to tidy up after this run. */
static bool takes_test_unawares(void) {
    return is_asked(SWEEP_IS_UNEXPECTED) && run.question.failing_call != 0;
}

void sweep_begin(void) {
    struct tine_text question = current.order.question;
    if (!(current.order.flags & ORDER_SWEEPS)) {
        return;
    }
    memcpy(&run.question, question.bytes, MIN(question.size, sizeof run.question));
    run.has_begun = true;
    checkers_excuse(takes_test_unawares());
    if (takes_test_unawares()) {
        run_options.flags &= ~RUN_UPDATE_REFS; /* what it makes now is nothing to keep */
    }
    if (is_asked(SWEEP_RECORDS)) {
        answer_deliver();
    }
}

/* The writer of coverage counts is linked into a suite, and may run after a crash in the body. */
static void stop_counting(void) {
    run.is_counting = false;
}

/* The case runs on and may fail, but it cannot pass. A marked sweep fails for want of calls. */
static void skip_if_blind(void) {
    bool is_wanted =
        run.has_begun ? is_asked(SWEEP_IS_UNEXPECTED) : run_options.flags & RUN_CHECK_DESCRIPTORS;
    if (is_wanted && wrapping_blindness()) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON, .subject = UNCHECKED},
                    "it ran, but %s cannot see into a program that %s",
                    run.has_begun ? "a sweep" : "--leaks", wrapping_blindness());
    }
}

static void conclude_exit(int status, void *unused);

void sweep_begin_body(void) {
    skip_if_blind();
    if (run.has_begun) {
        holdings_begin(__builtin_frame_address(0));
        coverage_before_writing(stop_counting);
        if (takes_test_unawares() && on_exit(conclude_exit, NULL) != 0) {
            memory_exhausted();
        }
        run.is_counting = true;
    }
}

/* What the library left there would show through later frames, and hide a leak. */
static __attribute__((noinline, no_sanitize("address"))) void wipe_dead_frames(void) {
    char dead[DEAD_FRAMES];
    explicit_bzero(dead, sizeof dead);
}

void sweep_end_body(void) {
    if (!run.is_counting) {
        return;
    }
    run.is_counting = false;
    if (takes_test_unawares()) {
        holdings_end();
        wipe_dead_frames();
        checkers_excuse(true);
    }
    if (is_asked(SWEEP_RECORDS) && !record_total(run.calls)) {
        tell(SWEEP_RECORD_IS_CUT);
    }
}

static bool is_blamed(uint32_t event) {
    return !run.has_failed_a_call && run.question.first_blamed != 0 &&
           (event >= run.question.first_blamed || event == run.question.also_blamed);
}

static uint32_t extend_path(enum swept_function function, uintptr_t caller) {
    uint32_t step = (uint32_t)(caller & PLACE_IN_PAGE) * SWEPT_NONE + function;
    uint32_t path = (atomic_load_explicit(&run.path, memory_order_relaxed) ^ step) * 16777619U + 1;
    atomic_store_explicit(&run.path, path, memory_order_relaxed);
    return path;
}

/* A locked addition would be a good part of an allocation's cost. */
static uint32_t count_one(atomic_uint *counter) {
    if (roots_may_be_in_threads()) {
        return ++*counter;
    }
    uint32_t count = atomic_load_explicit(counter, memory_order_relaxed) + 1;
    atomic_store_explicit(counter, count, memory_order_relaxed);
    return count;
}

static bool is_to_fail(uint32_t call) {
    uint32_t first = run.question.failing_call;
    return first != 0 && (call == first || (call > first && is_asked(SWEEP_KEEPS_FAILING))) &&
           case_is_own_process();
}

struct event sweep_count(enum swept_function function, int io_error, uintptr_t caller) {
    if (!atomic_load_explicit(&run.is_counting, memory_order_relaxed) ||
        current.phase != TINE_BODY) {
        return (struct event){0};
    }
    struct event event = {.number = count_one(&run.events), .function = (uint8_t)function};
    if (takes_test_unawares()) {
        checkers_excuse(!is_blamed(event.number));
    }
    bool allocates = run.question.allocations & function_set_of(function);
    if (allocates || run.question.io & function_set_of(function)) {
        event.call = count_one(&run.calls);
        event.path = extend_path(function, caller);
        event.error = is_to_fail(event.call) ? (uint16_t)(allocates ? ENOMEM : io_error) : 0;
    }
    if (run.question.failing_call == 0) {
        bool is_of_interest =
            event.call != 0 || (is_asked(SWEEP_IS_UNEXPECTED) && event.number <= MOST_OTHER_EVENTS);
        event.is_recorded = is_asked(SWEEP_RECORDS) && is_of_interest;
    } else {
        event.is_recorded = is_asked(SWEEP_RECORDS) && event.call == run.question.failing_call;
    }
    return event;
}

/* For a debugger's breakpoint. */
TINE_API void tine_failing_call(void);

__attribute__((noinline)) void tine_failing_call(void) {
    __asm__ volatile("");
}

void sweep_note_failure(const struct event *event) {
    tine_failing_call();
    if (event->call != run.question.failing_call) {
        return;
    }
    run.has_failed_a_call = true;
    tell(SWEEP_FAILED_A_CALL);
    if (run.question.path != 0 && run.question.path != event->path) {
        tell(SWEEP_TOOK_ANOTHER_PATH);
    }
    if (takes_test_unawares()) {
        checkers_excuse(true);
        holdings_take(run.question.library_depth);
    }
    if (is_asked(SWEEP_WATCHES_RETURN) && holdings_take_again_on_return() != 0) {
        journal_add(&(struct entry){.kind = TINE_NOTE_TEXT},
                    "cannot see what the library returns, so that may be taken for lost: %s",
                    strerror(errno));
    }
}

void sweep_record(const struct event *event, intptr_t taken, intptr_t given) {
    if (event->is_recorded && case_is_own_process() && !record_event(event, taken, given)) {
        tell(SWEEP_RECORD_IS_CUT);
    }
}

int tine_call_failed(void) {
    run.was_asked_early = !run.has_failed_a_call;
    return run.has_failed_a_call;
}

/* On another path, the driver's idea of what the library is to blame for does not hold. */
static void charge_library(void) {
    if (!run.has_failed_a_call || slate->answer_number & SWEEP_TOOK_ANOTHER_PATH) {
        return;
    }
    bool has_stumbled = case_has_failed() || current.was_stopped;
    /* A descriptor may belong to the block that the test was given, and had no chance to close. */
    bool is_tidy = !is_asked(SWEEP_LEAVES_DESCRIPTORS) && !(has_stumbled && holdings_have_result());
    if (openings_conclude(is_tidy && is_asked(SWEEP_WATCHES_RETURN)) && is_tidy) {
        tell(SWEEP_LEAVES_DESCRIPTORS);
    }
    /* valgrind has no way to excuse a block. */
    if ((has_stumbled || !is_asked(SWEEP_LOSES_MEMORY)) && !(run_options.flags & RUN_VALGRIND) &&
        checkers_find_leaks(is_asked(SWEEP_WATCHES_RETURN))) {
        tell(SWEEP_LOSES_MEMORY);
    }
}

/* A test that was not written for a sweep need not be tidy, unless the run demands that anyway. */
static void note_habits(void) {
    if (openings_conclude(run_options.flags & RUN_CHECK_DESCRIPTORS)) {
        tell(SWEEP_LEAVES_DESCRIPTORS);
    }
    if (checkers_find_leaks(run_options.flags & (RUN_CHECK_LEAKS | RUN_VALGRIND))) {
        tell(SWEEP_LOSES_MEMORY);
    }
}

void sweep_conclude(void) {
    if (!run.has_begun) {
        return;
    }
    case_enter(TINE_BODY, "");
    if (run.has_failed_a_call && run.was_asked_early && case_has_failed()) {
        journal_add(
            &(struct entry){.kind = TINE_NOTE_TEXT},
            "tine_call_failed() was asked before the call failed; C evaluates the two sides "
            "of an assertion in any order, so make the call on a line of its own");
    }
    if (takes_test_unawares()) {
        charge_library();
    } else if (!current.was_stopped && is_asked(SWEEP_IS_UNEXPECTED)) {
        note_habits();
    } else if (!current.was_stopped) {
        openings_conclude(true);
        checkers_find_leaks(true);
    }
    current.was_stopped = true; /* so that it is not searched again */
    run.has_begun = false;
}

/* Returns whether the run is to be searched. A sanitizer that aborts still holds the lock on its
 * reports, and a library that ends the process in the failing call has no reason to free anything.
 */
static bool stop_short(void) {
    if (!run.is_counting || !takes_test_unawares() || checkers_are_spoiled() ||
        !case_is_own_process()) {
        return false;
    }
    run.is_counting = false;
    current.was_stopped = true;
    return !is_asked(SWEEP_WATCHES_RETURN) || holdings_saw_return();
}

static void charge_and_end(void) {
    charge_library();
    run.end_early();
}

static void end_exited(void) {
    streams_flush();
    coverage_write();
    _exit(run.exit_status);
}

static void conclude_exit(int status, void *unused) {
    (void)unused;
    if (stop_short()) {
        run.exit_status = status;
        run.end_early = end_exited;
        holdings_go_on_below_test(charge_and_end);
    }
}

void sweep_conclude_crash(void (*end)(void)) {
    if (stop_short()) {
        run.end_early = end;
        holdings_go_on_below_test(charge_and_end);
    }
}
