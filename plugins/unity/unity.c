/* Unity's `main` calls one function for each test, so each is a series of its own. */
#include "plugins/unity/storage.h"
#include "runtime/platform/objects.h"
#include "runtime/support/memory.h"

#include <stdio.h>
#include <tine/adapter.h>

/* The function of a runner that Unity's script has generated, and one that only such a runner has.
 */
#define GENERATED "run_test"
#define SIGN_OF_GENERATED "verifyTest"

TINE_ADAPTER(
    "Unity", "UnityBegin UnityDefaultTestRun UnityMain", "UnityFail UnityAssert*", "",
    "Unity UnityDefaultTestRun UnityTestRunner UnityIgnoreTest UnityIgnore UnityEnd " GENERATED
    " " SIGN_OF_GENERATED,
    " Tests | Failures | Ignored ");

enum {
    LONGEST_FUNCTION = 512
};

typedef void function(void);
typedef void test_runner(function *body, const char *name, int line);
typedef void fixture_runner(function *set_up, function *body, function *tear_down,
                            const char *shown, const char *group, const char *name,
                            const char *file, unsigned line);
typedef void fixture_ignorer(const char *shown, const char *group, const char *name);

TINE_API test_runner UnityDefaultTestRun;
TINE_API fixture_runner UnityTestRunner;
TINE_API fixture_ignorer UnityIgnoreTest;
TINE_API void UnityIgnore(const char *message, unsigned long line);
TINE_API int UnityEnd(void);

struct test {
    const char *runner; /* the name of the function that was called for it */
    void (*call)(void *test);
    function *original;
    function *set_up;
    function *body;
    function *tear_down;
    const char *shown;
    struct tine_description description;
};

static bool is_in_test;
static bool has_called_ignore;
static char ignore_reason[BUFSIZ];

void UnityIgnore(const char *message, unsigned long line) {
    has_called_ignore = true;
    snprintf(ignore_reason, sizeof ignore_reason, "%s", message ? message : "");
    ((void (*)(const char *, unsigned long))tine_adapter_suspend("UnityIgnore"))(message, line);
}

static void describe(void *test, size_t index, struct tine_description *out) {
    (void)index;
    *out = ((const struct test *)test)->description;
}

static void report_failure(const char *message) {
    tine_adapter_report(&(struct tine_failure){
        .message = message,
        .printed_message = ":FAIL:? *(.+)$",
        .printed_place = "^\\.*([^:]+):([0-9]+):.*:FAIL",
    });
}

static void judge(const struct test *test) {
    switch (test->body ? storage_compare(test->description.place.line) : STORAGE_IGNORED) {
    case STORAGE_PASSED:
        break;
    case STORAGE_FAILED:
        report_failure("Unity failed it");
        break;
    case STORAGE_IGNORED:
        tine_adapter_skip(*ignore_reason ? ignore_reason : "ignored");
        break;
    case STORAGE_LEFT_OUT:
        tine_adapter_skip("Unity's own filter leaves it out");
        break;
    case STORAGE_UNREADABLE:
        report_failure("Unity's counts cannot be read; give its counters and lines one type");
        break;
    }
}

static void run_case(void *context, size_t index) {
    (void)index;
    struct test *test = context;
    test->original = tine_adapter_suspend(test->runner);
    *ignore_reason = '\0';
    storage_remember();
    is_in_test = true;
    bool has_returned = tine_adapter_call(TINE_BODY, NULL, test->call, test);
    is_in_test = false;
    tine_adapter_resume(test->runner);
    if (has_called_ignore) {
        tine_adapter_resume("UnityIgnore");
        has_called_ignore = false;
    }
    tine_adapter_assume_assertions();
    if (has_returned) {
        judge(test);
    }
}

static void hand_over(struct test *test) {
    test->description.timeout = -1;
    if (is_in_test) {
        test->original = tine_adapter_suspend(test->runner);
        test->call(test); /* for a test, as its data */
        return;
    }
    tine_series_run(&(struct tine_series){.name = "",
                                          .count = 1,
                                          .is_in_process = true,
                                          .context = test,
                                          .describe = describe,
                                          .run = run_case});
}

static void call_plain(void *context) {
    const struct test *test = context;
    ((test_runner *)test->original)(test->body, test->description.name,
                                    test->description.place.line);
}

/* A compiler that sees every call of a function may stop passing it arguments. */
static void hand_over_plain(const char *runner, function *body, const char *name, int line) {
    if (!object_place_of((uintptr_t)body).path || (uintptr_t)name == (uintptr_t)body || !name) {
        tine_adapter_give_up("the compiler has rewritten the function that runs a test");
    }
    hand_over(&(struct test){
        runner, call_plain, .body = body,
        .description = {.name = name, .function = name, .place = {storage_file(), line}}});
}

void UnityDefaultTestRun(function *body, const char *name, int line) {
    hand_over_plain("UnityDefaultTestRun", body, name, line);
}

static void run_generated(function *body, const char *name, int line) {
    hand_over_plain(GENERATED, body, name, line);
}

static void call_with_fixture(void *context) {
    const struct test *test = context;
    const struct tine_description *its = &test->description;
    ((fixture_runner *)test->original)(test->set_up, test->body, test->tear_down, test->shown,
                                       its->groups[0], its->name, its->place.file,
                                       (unsigned)its->place.line);
}

void UnityTestRunner(function *set_up, function *body, function *tear_down, const char *shown,
                     const char *group, const char *name, const char *file, unsigned line) {
    char symbol[LONGEST_FUNCTION];
    snprintf(symbol, sizeof symbol, "TEST_%s_%s_", group, name);
    hand_over(&(struct test){
        "UnityTestRunner", call_with_fixture, NULL, set_up, body, tear_down, shown,
        .description = {
            .groups = {group}, .name = name, .function = symbol, .place = {file, (int)line}}});
}

static void call_ignorer(void *context) {
    const struct test *test = context;
    ((fixture_ignorer *)test->original)(test->shown, test->description.groups[0],
                                        test->description.name);
}

void UnityIgnoreTest(const char *shown, const char *group, const char *name) {
    hand_over(&(struct test){"UnityIgnoreTest", call_ignorer, .shown = shown,
                             .description = {.groups = {group}, .name = name}});
}

static void refuse_other_runner(void) {
    tine_adapter_give_up("its main calls them itself, or through code that was inlined");
}

int UnityEnd(void) {
    if (tine_adapter_is_listing() && storage_has_test_name()) {
        refuse_other_runner();
    }
    int failures = ((int (*)(void))tine_adapter_suspend("UnityEnd"))();
    tine_adapter_resume("UnityEnd");
    return failures;
}

void tine_adapter_start(void) {
    if (!storage_find()) {
        tine_adapter_give_up("its counts are hidden");
    }
    storage_remember();
    if (tine_adapter_find(SIGN_OF_GENERATED, NULL)) {
        tine_adapter_replace(GENERATED, (function *)run_generated);
    }
    /* Every runner calls setjmp() just before a test, which must not run in a listing. */
    if (tine_adapter_is_listing()) {
        tine_adapter_replace("_setjmp", refuse_other_runner);
    }
}

/* Built without setjmp(), Unity's assertions only raise a flag. */
void tine_adapter_after_own_test(void) {
    if (storage_has_new_flag()) {
        report_failure("one of Unity's assertions failed");
    }
}
