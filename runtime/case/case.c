#include "runtime/case/case.h"

#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/process.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/rewind.h"
#include "runtime/platform/streams.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
#include <unistd.h>

/* With its natural alignment it lies among the other small variables, on one page. */
struct running_case current __attribute__((aligned(_Alignof(struct running_case))));
struct run_options run_options;
short tine_asserted;

static pid_t own_process;
static const bool *unforked; /* if set, reads false in any child */
static pthread_t own_thread;
static int *own_errno;
static pid_t watched_child;
static volatile bool *has_survived;

/* The ways out of a case_call(). */
struct escape {
    jmp_buf jump;
    const struct tine_unwinder *unwinder; /* NULL until C++ has been loaded */
};

static struct escape *escape;
static const struct tine_unwinder *unwinder;

void case_adopt_thread(void) {
    own_thread = pthread_self();
    own_errno = &errno;
}

void case_adopt_process(void) {
    own_process = getpid();
    /* A fork keeps these, and would have to fault in more of libc to ask again. */
    if (!own_errno) {
        case_adopt_thread();
    }
    escape = NULL;
    current.flags = 0;
    case_enter(TINE_LOADING, "");
    scope_open();
}

bool case_is_own_process(void) {
    return rewind_is_armed() || (unforked && *unforked) || getpid() == own_process;
}

bool case_is_own_thread(void) {
    return pthread_equal(pthread_self(), own_thread);
}

void case_expect_many(void) {
    unforked = process_new_unforked_flag();
}

/* Sanitizers must see a fork, and a handler of ours clears the coverage counters. */
pid_t case_fork(void) {
    return process_fork(run_options.flags & RUN_IS_PLAIN && !coverage_survey());
}

pid_t case_calling_process(void) {
    return escape ? own_process : 0;
}

struct escape *case_swap_escape(struct escape *other) {
    struct escape *earlier = escape;
    if (other != earlier) { /* a keeper pays for each page that it writes between two forks */
        escape = other;
    }
    return earlier;
}

void case_begin(const struct batch *batch, uint32_t index) {
    current = (struct running_case){.subject = ""};
    batch_read_order(&current.order, batch, index);
    current.began = clock_now();
    tine_asserted = 0;
}

void case_enter(enum tine_phase phase, const char *subject) {
    current.phase = current.is_over ? PHASE_AFTER_CASE : phase;
    current.subject = subject;
    slate->phase = current.phase;
    size_t size = 0;
    for (; subject[size] && size < SUBJECT_CAPACITY - 1; size++) {
        slate->subject[size] = subject[size];
    }
    slate->subject[size] = '\0';
}

void case_clear_errno(void) {
    *own_errno = 0;
}

void case_flag(enum report_flags flag) {
    atomic_fetch_or(&current.flags, flag);
    atomic_fetch_or(&slate->flags, flag);
}

bool case_has_failed(void) {
    return (atomic_load(&current.flags) | atomic_load(&slate->flags)) & REPORT_FAILED;
}

void case_tear_down(void) {
    scope_close();
}

struct slot case_end(void) {
    streams_flush();
    return (struct slot){
        .flags = atomic_load(&current.flags) | (tine_asserted ? REPORT_ASSERTED : 0),
        .answer_number = slate->answer_number,
        .timed_ns = (uint64_t)current.timed,
        .waited_ns = (uint64_t)current.waited,
        .elapsed_ns = (uint64_t)(clock_now() - current.began),
    };
}

void tine_use_unwinder(const struct tine_unwinder *lent) {
    unwinder = lent;
}

struct call {
    void (*function)(void *);
    void *argument;
    bool has_returned;
};

static void call_catching(void *context) {
    struct call *call = context;
    call->has_returned = escape->unwinder->call(call->function, call->argument);
}

static bool start(void (*function)(void *), void *argument) {
    struct call call = {function, argument, true};
    if (escape->unwinder) {
        tine_start(call_catching, &call);
    } else {
        tine_start(function, argument);
    }
    return call.has_returned;
}

void case_watch_survival(volatile bool *flag) {
    watched_child = getpid();
    has_survived = flag;
}

void case_end_child(void) {
    if (getpid() == watched_child) {
        *has_survived = true;
    }
    coverage_write();
    _exit(0);
}

bool case_call(void (*function)(void *), void *argument) {
    struct escape here;
    struct escape *outer = escape;
    here.unwinder = unwinder;
    escape = &here;
    if (_setjmp(here.jump) != 0) {
        escape = outer;
        return false;
    }
    bool has_returned = start(function, argument);
    if (!case_is_own_process()) {
        case_end_child();
    }
    escape = outer;
    if (!has_returned) {
        current.was_stopped = true;
    }
    return has_returned;
}

void tine_stop_without_unwinding(void) {
    if (escape) {
        escape->unwinder = NULL;
    }
    case_stop();
}

void case_stop(void) {
    if (!slate) {
        abort();
    }
    current.was_stopped = true;
    coverage_abandon();
    bool is_own_process = case_is_own_process();
    bool is_own_thread = case_is_own_thread();
    if (is_own_process && is_own_thread && escape) {
        if (escape->unwinder) {
            escape->unwinder->raise();
        }
        _longjmp(escape->jump, 1);
    }
    /* The case may now wait in vain for what we were to do, so its deadline is brought forward. */
    atomic_store(&slate->is_ending, true);
    if (is_own_process && !is_own_thread) {
        pthread_exit(NULL);
    }
    coverage_write();
    _exit(EXIT_FAILURE);
}

void case_misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    journal_vadd(&(struct entry){.kind = TINE_MISUSE}, format, arguments);
    va_end(arguments);
    case_stop();
}
