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

/* Check adds to the name of a test's function, and googletest has one name for all. */
static bool is_entry(const char *function, const struct test *test) {
    const char *rest =
        text_starts_with(function, test->name) ? function + strlen(test->name) : NULL;
    return strstr(function, "TestBody") || (rest && (!*rest || text_equal(rest, "_fn")));
}

enum owner owner_of(const struct tine_frame *frame, const struct test *test, const char *folder) {
    if (is_systems(frame)) {
        return OWNER_SYSTEM;
    }
    if (is_frameworks(frame)) {
        return OWNER_FRAMEWORK;
    }
    if (text_equal(frame->function, "main") || is_entry(frame->function, test)) {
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
 * has made a tail call, so its file's name must agree. */
static const struct test *locate_by_caller(const struct test *test, struct sweep_log *log,
                                           const char *folder) {
    const struct tine_frame *frame = NULL;
    for (size_t i = 0; !*test->origin.place.file && !frame && i < log->events.count; i++) {
        frame = outermost_of_users(log, &log->events.items[i], folder);
    }
    bool agrees = frame && (strstr(path_name(frame->place.file), "test") ||
                            is_helper_of(frame->place.file, frame->place.file));
    return agrees ? located_at(&log->arena, test, frame->place) : test;
}

const struct test *owners_locate(const struct test *test, struct sweep_log *log,
                                 const char *folder) {
    for (size_t i = 0; !*test->origin.place.file && i < log->frames.count; i++) {
        struct tine_finding found = {.place = NOWHERE};
        backtrace_attach(&found, &log->arena, log->frames.items[i], folder);
        for (size_t j = 0; j < found.frame_count; j++) {
            if (*found.frames[j].place.file && is_entry(found.frames[j].function, test)) {
                return located_at(&log->arena, test, found.frames[j].place);
            }
        }
    }
    return locate_by_caller(test, log, folder);
}
