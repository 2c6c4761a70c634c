#include "runtime/case/case.h"

#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/rewind.h"
#include "runtime/process/death.h"
#include "runtime/steps/steps.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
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

/* The ways out of a case_call(). */
struct escape {
    jmp_buf jump;
    const struct tine_unwinder *unwinder; /* NULL until C++ has been loaded */
};

static struct escape *escape;
static const struct tine_unwinder *unwinder;

void case_adopt_process(void) {
    own_process = getpid();
    /* A fork keeps these, and would have to fault in more of libc to ask again. */
    if (!own_errno) {
        own_thread = pthread_self();
        own_errno = &errno;
    }
    escape = NULL;
    current.flags = 0;
    case_enter(TINE_LOADING, "");
    scope_open();
}

bool case_is_own_process(void) {
    return rewind_is_armed() || (unforked && *unforked) || getpid() == own_process;
}

void case_expect_many(void) {
    size_t size = (size_t)getpagesize();
    bool *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED && madvise(page, size, MADV_WIPEONFORK) == 0) {
        *page = true;
        unforked = page;
    }
}

pid_t case_calling_process(void) {
    return escape ? own_process : 0;
}

struct escape *case_swap_escape(struct escape *other) {
    struct escape *earlier = escape;
    escape = other;
    return earlier;
}

void case_begin(const struct batch *batch, uint32_t index) {
    current = (struct running_case){.subject = ""};
    batch_read_order(&current.order, batch, index);
    current.began = clock_now();
    tine_asserted = 0;
}

void case_enter(enum tine_phase phase, const char *subject) {
    current.phase = phase;
    current.subject = subject;
    slate->phase = phase;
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

bool case_run_steps(void) {
    struct wire steps = current.order.steps;
    for (struct message step; wire_message(&step, &steps);) {
        if (case_has_failed() || !step_run(&step)) {
            return false;
        }
    }
    return !case_has_failed();
}

void case_tear_down(void) {
    scope_close();
}

/* fflush(NULL) writes to locks even when it has nothing to do, and each page written has a cost. */
static bool may_have_buffered_output(void) {
    extern FILE *_IO_list_all;
    if (!__libc_single_threaded) {
        return true;
    }
    for (const FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        if (stream->_IO_write_ptr > stream->_IO_write_base || stream->_mode > 0) {
            return true;
        }
    }
    return false;
}

struct slot case_end(void) {
    if (may_have_buffered_output()) {
        (void)fflush(NULL); /* a full disk is the test's to notice */
    }
    return (struct slot){
        .flags = atomic_load(&current.flags) | (tine_asserted ? REPORT_ASSERTED : 0),
        .timed_ns = (uint64_t)current.timed,
        .waited_ns = (uint64_t)current.waited,
        .elapsed_ns = (uint64_t)(clock_now() - current.began),
    };
}

void tine_use_unwinder(const struct tine_unwinder *lent) {
    unwinder = lent;
}

/* Debuggers, sanitizers and valgrind end their backtraces here, above the harness's frames. */
static __attribute__((noinline)) bool tine_start(void (*function)(void *), void *argument) {
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__x86_64__)
    __asm__ volatile(".cfi_undefined rip");
#endif
    bool has_returned = true;
    if (escape->unwinder) {
        has_returned = escape->unwinder->call(function, argument);
    } else {
        function(argument);
    }
    __asm__ volatile(""); /* not a tail call, which would give this frame up */
    return has_returned;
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
    bool has_returned = tine_start(function, argument);
    if (!case_is_own_process()) {
        death_end_survivor();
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
    bool is_own_process = case_is_own_process();
    bool is_own_thread = pthread_equal(pthread_self(), own_thread);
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
