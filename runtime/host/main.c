/* The host program holds what only a program can define: it comes first in every look-up, even
 * before a sanitizer's runtime that is preloaded. */
#include "runtime/checkers/heap.h"
#include "runtime/checkers/sanitizer.h"
#include "runtime/host/host.h"
#include "runtime/protocol/messages.h"
#include "runtime/steps/load.h"

#define HOOK __attribute__((visibility("default"), no_sanitize("address", "undefined")))

HOOK void __gmon_start__(void);
HOOK void __sanitizer_on_print(const char *text);
HOOK void __sanitizer_report_error_summary(const char *summary);
HOOK void __sanitizer_malloc_hook(const void *block, size_t size);
HOOK void __sanitizer_free_hook(const void *block);
HOOK const char *__asan_default_options(void);
HOOK const char *__lsan_default_options(void);
HOOK const char *__tsan_default_options(void);
HOOK const char *__ubsan_default_options(void);

/* Meant for profilers: every object calls it once it is relocated, before its constructors. */
void __gmon_start__(void) {
    tine_before_constructors();
}

void __sanitizer_on_print(const char *text) {
    tine_sanitizer_print(text);
}

void __sanitizer_report_error_summary(const char *summary) {
    tine_sanitizer_conclude(summary);
}

void __sanitizer_malloc_hook(const void *block, size_t size) {
    tine_heap_add(block, size);
}

void __sanitizer_free_hook(const void *block) {
    tine_heap_remove(block);
}

const char *__asan_default_options(void) {
    return "print_legend=0:" SANITIZER_FIXED_OPTIONS;
}

const char *__lsan_default_options(void) {
    return "leak_check_at_exit=0:" SANITIZER_FIXED_OPTIONS;
}

const char *__tsan_default_options(void) {
    return "atexit_sleep_ms=0:" SANITIZER_FIXED_OPTIONS;
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:report_error_type=1:" SANITIZER_FIXED_OPTIONS;
}

int main(void) {
    return tine_host_main();
}
