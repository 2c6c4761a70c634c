/* The types that Check's header leaves opaque. Names are borrowed, as they are in Check. */
#ifndef PLUGINS_CHECK_MODEL_H
#define PLUGINS_CHECK_MODEL_H

#include "runtime/support/arena.h"

#include <stdbool.h>
#include <tine/adapter.h>
#include <tine/check/check.h>

/* One call of tcase_add_test() or the like. */
struct added_test {
    const TTest *test;
    struct tine_ending ending;
    int start;
    int end;
};

/* Either may be NULL. */
struct fixture_pair {
    SFun setup;
    SFun teardown;
};

typedef LIST(struct fixture_pair) fixture_list;

struct TCase {
    struct arena arena;
    const char *name;
    const char *tags;
    double timeout;
    bool has_own_timeout;
    bool has_suite;
    LIST(struct added_test) tests;
    fixture_list checked;
    fixture_list unchecked;
};

struct Suite {
    struct arena arena;
    const char *name;
    LIST(TCase *) tcases;
};

struct TestResult {
    enum test_result type;
    enum ck_result_ctx context;
    struct tine_place place;
    const char *message;
    const char *tcase;
    const char *name;
    int iteration;
    int64_t nanoseconds; /* below 0 if it did not run to its end */
    size_t suite;        /* its index in the runner */
};

enum log_kind {
    LOG_TEXT,
    LOG_XML,
    LOG_TAP,
    LOG_KIND_COUNT
};

struct SRunner {
    struct arena arena;
    LIST(Suite *) suites;
    LIST(TestResult *) results;
    const char *log_paths[LOG_KIND_COUNT];
    enum fork_status fork_status;
};

void model_free_suite(Suite *suite);

/* Whether two lists of tags, with spaces between them, have one in common. */
bool model_tags_meet(const char *left, const char *right);

/* Says why on stderr and exits with status 2, as Check does when it is used wrongly. */
PRINTF_LIKE(1, 2) _Noreturn void model_refuse(const char *format, ...);

#endif
