/* Unity's `main` calls one function for each test, so each is a series of its own. */
#include "plugins/unity/inline_runner.h"
#include "plugins/unity/verdict.h"
#include "runtime/platform/objects.h"
#include "runtime/support/memory.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <tine/adapter.h>

/* The function of a runner that Unity's script has generated, and one that only such a runner has.
 */
#define GENERATED "run_test"
#define SIGN_OF_GENERATED "verifyTest"

TINE_ADAPTER("Unity", "UnityBegin UnityDefaultTestRun UnityMain", "UnityFail UnityAssert*", "",
             "Unity UnityDefaultTestRun UnityTestRunner UnityIgnoreTest UnityIgnore "
             "UnityConcludeTest UnityEnd " GENERATED " " SIGN_OF_GENERATED,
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
    enum storage_verdict verdict;
};

static bool is_in_test;
static function *running_body;
static bool is_gathering;

/* Unity prints its verdict a character at a time, which costs more than most tests do. */
static void call_body_then_gather(void) {
    static char line[BUFSIZ];
    running_body();
    is_gathering = __fbufsize(stdout) <= 1 && setvbuf(stdout, line, _IOLBF, sizeof line) == 0;
}

static void stop_gathering(void) {
    if (is_gathering) {
        (void)setvbuf(stdout, NULL, _IONBF, 0); /* at worst, lines are still gathered */
        is_gathering = false;
    }
}

static void describe(void *test, size_t index, struct tine_description *out) {
    (void)index;
    *out = ((const struct test *)test)->description;
}

static void call_and_judge(void *context) {
    struct test *test = context;
    test->call(test);
    test->verdict = test->body ? storage_compare(test->description.place.line) : STORAGE_IGNORED;
    if (test->verdict == STORAGE_FAILED) {
        tine_adapter_end_failed_child();
    }
}

static void run_case(void *context, size_t index) {
    (void)index;
    struct test *test = context;
    test->original = tine_adapter_suspend(test->runner);
    running_body = test->body;
    test->body = test->body ? call_body_then_gather : NULL;
    storage_remember();
    is_in_test = true;
    inline_runner_pause();
    bool has_returned = tine_adapter_call(TINE_BODY, NULL, call_and_judge, test);
    is_in_test = false;
    stop_gathering();
    test->body = running_body;
    inline_runner_resume();
    tine_adapter_resume(test->runner);
    if (has_returned) {
        verdict_give(test->verdict);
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

int UnityEnd(void) {
    inline_runner_check_end();
    int failures = ((int (*)(void))tine_adapter_suspend("UnityEnd"))();
    tine_adapter_resume("UnityEnd");
    return failures;
}

void tine_adapter_before_listing(void) {
    bool has_function =
        (tine_adapter_find(SIGN_OF_GENERATED, NULL) && tine_adapter_is_called(GENERATED)) ||
        tine_adapter_is_called("UnityDefaultTestRun") || tine_adapter_is_called("UnityTestRunner");
    inline_runner_check_start(has_function);
}

void tine_adapter_start(void) {
    if (!storage_find()) {
        tine_adapter_give_up("its counts are hidden");
    }
    storage_remember();
    if (tine_adapter_find(SIGN_OF_GENERATED, NULL)) {
        tine_adapter_replace(GENERATED, (function *)run_generated);
    }
    inline_runner_watch();
}
