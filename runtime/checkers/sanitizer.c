#include "runtime/checkers/sanitizer.h"

#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/checkers/heap.h"
#include "runtime/checkers/reach.h"
#include "runtime/platform/processor.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* More than the journal takes, so that it marks the cut. */
    LONGEST_REPORT = 40 << 10,
    LONGEST_SUMMARY = 256,
    /* More than the leak checker's own frames take before it notes the stack pointer. */
    STALE_STACK = 64 << 10
};

__attribute__((weak, visibility("default"))) int __lsan_do_recoverable_leak_check(void);
__attribute__((weak, visibility("default"))) void __sanitizer_set_report_path(const char *path);
__attribute__((weak, visibility("default"))) void __sanitizer_set_death_callback(void (*)(void));
__attribute__((weak, visibility("default"))) void __lsan_disable(void);
__attribute__((weak, visibility("default"))) void __lsan_enable(void);
__attribute__((weak, visibility("default"))) void __tsan_init(void);
__attribute__((weak, visibility("default"))) void __lsan_init(void);

/* A sanitizer writes one report at a time, under a lock of its own. */
static char report[LONGEST_REPORT + 1];
static size_t report_size;
static bool is_muted;
static bool is_searching;

static bool has_usual_roots;

/* This may be called before the sanitizer is ready to check anything, libc's calls included. */
__attribute__((no_sanitize("address", "undefined"))) void tine_sanitizer_print(const char *text) {
    for (; *text && report_size < LONGEST_REPORT; text++) {
        report[report_size++] = *text;
    }
}

/* "SUMMARY: tool: kind place in function", where UBSan leaves the function out. */
static struct span without_trimmings(const char *summary) {
    static const char label[] = "SUMMARY: ";
    static const char dangling[] = " in ";
    struct span rest = span_of(summary + (text_starts_with(summary, label) ? strlen(label) : 0));
    rest.size -= text_ends_with(rest.start, dangling) ? strlen(dangling) : 0;
    return rest;
}

/* What is found in a call of libc is placed in the sanitizer's own source, which helps no one. */
static struct span without_interceptor(struct span summary) {
    static const char mark[] = " in __interceptor_";
    static char shortened[LONGEST_SUMMARY];
    const char *found = memmem(summary.start, summary.size, mark, strlen(mark));
    const char *place = found ? memrchr(summary.start, ' ', (size_t)(found - summary.start)) : NULL;
    if (!place) {
        return summary;
    }
    snprintf(shortened, sizeof shortened, "%.*s in %s", (int)(place - summary.start), summary.start,
             found + strlen(mark));
    return span_of(shortened);
}

/* Stacks of allocations follow frame pointers, so they end early in code that has none. A whole
 * one ends in the harness, or where a thread started. */
static bool has_cut_stack(const char *text) {
    static const char *const ends[] = {" tine_start ", "/libtine.so", "thread_start",
                                       "start_thread"};
    const char *leak = strstr(text, "Direct leak");
    const char *end = leak ? strstr(leak, "\n\n") : NULL;
    for (size_t i = 0; end && i < COUNT_OF(ends); i++) {
        if (memmem(leak, (size_t)(end - leak), ends[i], strlen(ends[i]))) {
            return false;
        }
    }
    return end != NULL;
}

void tine_sanitizer_conclude(const char *summary) {
    if (!is_muted) {
        report[report_size] = '\0';
        checkers_report(without_interceptor(without_trimmings(summary)),
                        (struct span){report, report_size});
        if (has_cut_stack(report)) {
            journal_add(&(struct entry){.kind = TINE_NOTE_TEXT},
                        "the leak's stack may be cut short; to see all of it, rerun with "
                        "LSAN_OPTIONS=fast_unwind_on_malloc=0");
        }
    }
    report_size = 0;
}

bool sanitizer_is_present(void) {
    return __sanitizer_set_report_path != NULL;
}

static void *do_nothing(void *unused) {
    return unused;
}

/* TSan starts a thread of its own beside the first, which must not pass for one of a fixture's.
 * It starts another in each child, so that none can be rewound. */
static int allow_for_tsan(void) {
    run_options.flags &= ~RUN_MAY_REWIND;
    pthread_t thread;
    errno = pthread_create(&thread, NULL, do_nothing, NULL);
    errno = errno ? errno : pthread_join(thread, NULL);
    return errno ? -1 : 0;
}

/* Where a checker gives up, it exits with no report, as if the test had. */
static void explain_exit(void) {
    heap_explain_exit();
    if (is_searching) {
        checkers_report(span_of("LeakSanitizer cannot search for leaks here"),
                        span_of("It needs ptrace(), which a tracer or a sandbox may deny. To go "
                                "without, set LSAN_OPTIONS=detect_leaks=0 and leave --leaks out."));
    }
}

int sanitizer_install(void) {
    /* One that is preloaded would wait for the first malloc(), and refuse sigaction() until then.
     */
    if (__lsan_init) {
        __lsan_init();
    }
    if (__sanitizer_set_death_callback) {
        __sanitizer_set_death_callback(explain_exit);
    }
    /* Options such as use_globals=0 take roots away, and may stand in a file that is included. */
    const char *options = getenv("LSAN_OPTIONS");
    has_usual_roots = !options || !(strstr(options, "use_") || strstr(options, "include"));
    return __tsan_init ? allow_for_tsan() : heap_cover_new_objects();
}

void sanitizer_excuse(bool is_excused) {
    if (__lsan_disable) {
        (is_excused ? __lsan_disable : __lsan_enable)();
    }
}

/* A pointer that a finished function left on the stack would hide a leak. */
static __attribute__((noinline, no_sanitize("address"))) void wipe_stale_stack(void) {
    char stale[STALE_STACK];
    explicit_bzero(stale, sizeof stale);
}

bool sanitizer_finds_leaks(bool is_charged) {
    if (!__lsan_do_recoverable_leak_check) {
        return false;
    }
    __builtin_unwind_init(); /* brings the callers' registers into this frame */
    if (has_usual_roots && reach_finds_every_block()) {
        return false;
    }
    processor_clear_scratch();
    wipe_stale_stack();
    is_muted = !is_charged;
    is_searching = true;
    bool has_leaks = __lsan_do_recoverable_leak_check() != 0;
    is_searching = false;
    is_muted = false;
    return has_leaks;
}
