#include "runtime/sweep/holdings.h"

#include "runtime/checkers/ledger.h"
#include "runtime/platform/objects.h"
#include "runtime/platform/processor.h"
#include "runtime/support/memory.h"
#include "runtime/sweep/wrapping.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>
#include <unwind.h>

enum {
    /* Frames that lie further off are on a stack of their own. */
    LARGEST_FRAMES = 8 << 20,
    SEARCH_STACK = 256 << 10,
    WIPED_STACK = 16 << 10
};

struct search {
    uintptr_t tine; /* its base, while its own frames are being passed; then 0 */
    size_t frames_to_pass;
};

static pthread_t bodys_thread;
static uintptr_t frames_end;
static uintptr_t frames_start; /* 0 until they are found */
static uintptr_t tests_object; /* the base of that which holds the first of them */
static void *return_address;   /* at which the test goes on when the library returns */

static struct {
    unsigned char covered[LONGEST_JUMP];
    size_t size;
    struct sigaction usual;
} breakpoint;

static struct sequel {
    uintptr_t start; /* of the test's frames */
    void (*function)(void);
} sequel;

/* Only the leak checker reads these. */
static volatile uintptr_t registers[2][MOST_PRESERVED_REGISTERS];
static uintptr_t *volatile copies[2];
static volatile uintptr_t result;

void holdings_begin(const void *top) {
    bodys_thread = pthread_self();
    frames_end = (uintptr_t)top;
}

static uintptr_t object_of(struct _Unwind_Context *context) {
    return object_place_of(_Unwind_GetIP(context) - 1).base;
}

static void copy_registers(volatile uintptr_t *copy, struct _Unwind_Context *context) {
    for (size_t i = 0; processor_preserved_registers[i] >= 0; i++) {
        copy[i] = _Unwind_GetGR(context, processor_preserved_registers[i]);
    }
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument) {
    struct search *search = argument;
    if (search->tine && object_of(context) == search->tine) {
        return _URC_NO_REASON;
    }
    search->tine = 0;
    if (wrapping_is_mocked_by(_Unwind_GetIP(context)) || search->frames_to_pass-- > 0) {
        return _URC_NO_REASON;
    }
    frames_start = _Unwind_GetCFA(context);
    tests_object = object_of(context);
    return_address = (void *)_Unwind_GetIP(context);
    copy_registers(registers[0], context);
    return _URC_END_OF_STACK;
}

/* Frames hold a sanitizer's red zones, so no checked function may read them. */
static __attribute__((no_sanitize("address"))) uintptr_t *copy_frames(void) {
    size_t count = (frames_end - frames_start) / sizeof(uintptr_t);
    uintptr_t *copy = memory_new(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = ((const volatile uintptr_t *)frames_start)[i];
    }
    return copy;
}

void holdings_take(size_t library_depth) {
    if (!pthread_equal(pthread_self(), bodys_thread)) {
        return;
    }
    struct search search = {object_place_of((uintptr_t)holdings_take).base, library_depth};
    _Unwind_Backtrace(visit_frame, &search);
    if (frames_end - frames_start > LARGEST_FRAMES) {
        frames_start = 0;
    }
    copies[0] = frames_start ? copy_frames() : NULL;
}

/* If the code cannot be put back, the signal is reported as a crash. */
bool holdings_saw_return(void) {
    return copies[1] != NULL;
}

void holdings_end(void) {
    if (breakpoint.size > 0) {
        (void)sigaction(SIGILL, &breakpoint.usual, NULL);
        (void)object_write(return_address, breakpoint.covered, breakpoint.size);
        breakpoint.size = 0;
    }
}

/* The preserved registers are as the unwinder foresaw them. A signal with another cause comes
 * again. */
static void on_return(int signal, siginfo_t *info, void *context) {
    (void)signal;
    holdings_end();
    if (info->si_addr == return_address) {
        result = processor_result(context);
        copies[1] = copy_frames();
    }
}

/* A return address of Tine's own on the stack would be in the way of exceptions and backtraces. */
int holdings_take_again_on_return(void) {
    if (!frames_start) {
        return 0;
    }
    unsigned char illegal[LONGEST_JUMP];
    breakpoint.size = processor_encode_illegal(illegal);
    memcpy(breakpoint.covered, return_address, breakpoint.size);
    const struct sigaction action = {.sa_sigaction = on_return, .sa_flags = SA_SIGINFO};
    struct sigaction usual;
    if (sigaction(SIGILL, &action, &usual) != 0) {
        return -1;
    }
    /* libc fills the spare part of the mask from the dead stack, whose pointers would hide a leak.
     */
    breakpoint.usual =
        (struct sigaction){.sa_sigaction = usual.sa_sigaction, .sa_flags = usual.sa_flags};
    return object_write(return_address, illegal, breakpoint.size);
}

bool holdings_have_result(void) {
    return result != 0 && ledger_is_complete() && ledger_find(result);
}

static _Unwind_Reason_Code find_test(struct _Unwind_Context *context, void *start) {
    if (object_of(context) != tests_object) {
        return _URC_NO_REASON;
    }
    *(uintptr_t *)start = _Unwind_GetCFA(context);
    copy_registers(registers[1], context);
    return _URC_END_OF_STACK;
}

/* It runs just below what it wipes. */
static __attribute__((no_sanitize("address"))) void wipe_and_go_on(void) {
    for (size_t i = 1; i <= WIPED_STACK / sizeof(uintptr_t); i++) {
        *((volatile uintptr_t *)sequel.start - i) = 0;
    }
    sequel.function();
}

/* From a handler's own stack, the leak checker would take all of the usual one for a root. */
void holdings_go_on_below_test(void (*function)(void)) {
    uintptr_t start = 0;
    if (frames_start && pthread_equal(pthread_self(), bodys_thread)) {
        _Unwind_Backtrace(find_test, &start);
    }
    ucontext_t context;
    uintptr_t depth = start - (uintptr_t)__builtin_frame_address(0);
    bool is_in_the_way = depth > WIPED_STACK / 2 && depth < LARGEST_FRAMES;
    if (!start || frames_end - start > LARGEST_FRAMES || is_in_the_way ||
        getcontext(&context) != 0) {
        return;
    }
    sequel = (struct sequel){start, function};
    context.uc_link = NULL;
    context.uc_stack =
        (stack_t){.ss_sp = (void *)(start - WIPED_STACK - SEARCH_STACK), .ss_size = SEARCH_STACK};
    makecontext(&context, wipe_and_go_on, 0);
    setcontext(&context);
}
