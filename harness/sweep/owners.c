#include "harness/sweep/owners.h"

#include "harness/collect/sources.h"
#include "harness/judge/backtrace.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#define STARTS_WITH_ANY(...) TEXT_MATCHES_ANY(text_starts_with, __VA_ARGS__)

static bool is_systems(const struct tine_frame *frame) {
    const char *file = frame->place.file;
    return STARTS_WITH_ANY(frame->object, "libc.so", "ld-linux", "libstdc++", "libc++", "libgcc_s",
                           "libasan", "liblsan", "libubsan", "libtsan", "libclang_rt", "libtine") ||
           STARTS_WITH_ANY(frame->function, "__interceptor_", "__sanitizer", "tine_",
                           "std::", "_ZNSt", "_ZSt", "operator new", "operator delete") ||
           strstr(file, "include/c++/") || strstr(file, "/bits/") ||
           strstr(file, "/libsanitizer/") || strstr(file, "/compiler-rt/");
}

static bool is_frameworks(const struct tine_frame *frame) {
    return STARTS_WITH_ANY(frame->object, "libcheck", "libcmocka", "libgtest", "libgmock",
                           "libglib-2.0") ||
           STARTS_WITH_ANY(frame->function, "testing::", "_ZN7testing", "_ZNK7testing", "Unity") ||
           STARTS_WITH_ANY(path_name(frame->place.file), "gtest", "gmock", "cmocka.", "unity.");
}

/* Whatever lies in a folder of that name is written for tests. */
static bool is_helper_of(const char *file, const char *test_file) {
    const char *folder = path_parent(test_file);
    const char *name = path_name(folder);
    bool is_for_tests = text_equal(name, "test") || text_equal(name, "tests");
    return text_equal(path_name(file), "conftest.c") ||
           (is_for_tests && path_is_within(file, folder));
}

/* Check adds to the name of a test's function, and googletest has one name for all. A test may be
 * named after the function that it tests, which then lies in another file. */
static bool is_entry(const struct tine_frame *frame, const struct test *test) {
    const char *name =
        test->listed.series && *test->listed.function ? test->listed.function : test->name;
    const char *rest =
        text_starts_with(frame->function, name) ? frame->function + strlen(name) : NULL;
    const char *file = path_name(frame->place.file);
    const char *test_file = path_name(test->origin.place.file);
    bool is_elsewhere = *file && *test_file && !text_equal(file, test_file);
    return strstr(frame->function, "TestBody") ||
           (rest && (!*rest || text_equal(rest, "_fn")) && !is_elsewhere);
}

enum owner owner_of(const struct tine_frame *frame, const struct test *test, const char *folder) {
    if (is_systems(frame)) {
        return OWNER_SYSTEM;
    }
    if (is_frameworks(frame)) {
        return OWNER_FRAMEWORK;
    }
    if (text_equal(frame->function, "main") || is_entry(frame, test)) {
        return OWNER_TEST;
    }
    if (!*frame->place.file || !*test->origin.place.file) {
        return OWNER_LIBRARY;
    }
    const char *file = path_absolute(folder, sources_find(folder, test->suite, frame->place.file));
    const char *test_file =
        path_absolute(folder, sources_find(folder, test->suite, test->origin.place.file));
    return text_equal(file, test_file) || is_helper_of(file, test_file) ? OWNER_TEST
                                                                        : OWNER_LIBRARY;
}

bool owner_passes_calls_on(const struct tine_frame *frame) {
    return text_starts_with(frame->function, "__wrap_") ||
           (strstr(frame->function, "alloc") && !strstr(frame->function, "test"));
}

static const struct test *located_at(struct arena *arena, const struct test *test,
                                     struct tine_place place) {
    struct test *located = ARENA_NEW(arena, struct test);
    *located = *test;
    located->origin.place = place;
    return located;
}

/* NULL if the framework has made the call for itself. */
static const struct tine_frame *
outermost_of_users(struct sweep_log *log, const struct recorded_event *event, const char *folder) {
    struct tine_finding call = {.place = NOWHERE};
    backtrace_attach(&call, &log->arena, log_backtrace(log, event), folder);
    for (size_t i = call.frame_count; i-- > 0;) {
        if (!is_systems(&call.frames[i]) && !is_frameworks(&call.frames[i])) {
            return &call.frames[i];
        }
    }
    return NULL;
}

/* A case's name need not be that of its function. The outermost frame is the test's, unless that
 * has made a tail call, so the function's name or its file's must agree. */
const struct test *owners_locate(const struct test *test, struct sweep_log *log,
                                 const char *folder) {
    const struct tine_frame *frame = NULL;
    for (size_t i = 0; !*test->origin.place.file && !frame && i < log->events.count; i++) {
        frame = outermost_of_users(log, &log->events.items[i], folder);
    }
    bool agrees = frame && (is_entry(frame, test) || strstr(path_name(frame->place.file), "test") ||
                            is_helper_of(frame->place.file, frame->place.file));
    return agrees ? located_at(&log->arena, test, frame->place) : test;
}
