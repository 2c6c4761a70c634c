/* GLib decides which of its tests to call, and when. The adapter wraps each as it is added, and
 * hands it over as a series of its own once GLib calls it. */
#include "runtime/support/arena.h"

#include <stdio.h>
#include <string.h>
#include <tine/adapter.h>

TINE_ADAPTER("GLib", "g_test_run g_test_run_suite", "g_test_add_* g_test_create_case", "",
             "g_test_*", "GTestSubprocess|G_TEST_SRCDIR");

enum {
    LONGEST_TEXT = 2000
};

typedef void fixture_function(void *fixture, const void *data);
typedef void destroyer(void *data);
typedef void *case_maker(const char *path, size_t fixture_size, const void *data,
                         fixture_function *set_up, fixture_function *body,
                         fixture_function *tear_down);
typedef void case_adder(const char *path, size_t fixture_size, const void *data,
                        fixture_function *set_up, fixture_function *body,
                        fixture_function *tear_down);

TINE_API case_adder g_test_add_vtable;
TINE_API case_maker g_test_create_case;
TINE_API void g_test_add_func(const char *path, fixture_function *body);
TINE_API void g_test_add_data_func(const char *path, const void *data, fixture_function *body);
TINE_API void g_test_add_data_func_full(const char *path, void *data, fixture_function *body,
                                        fixture_function *free_data);
TINE_API void g_test_queue_destroy(destroyer *destroy, void *data);
TINE_API int g_test_failed(void);
TINE_API void g_test_skip(const char *reason);
TINE_API void g_test_incomplete(const char *reason);
TINE_API PRINTF_LIKE(1, 2) void g_test_skip_printf(const char *format, ...);
TINE_API PRINTF_LIKE(1, 2) void g_test_incomplete_printf(const char *format, ...);

struct test {
    const char *path; /* or only its last part */
    bool has_fixture;
    const void *data;
    fixture_function *set_up;
    fixture_function *body;
    fixture_function *tear_down;
};

/* A test that GLib has called. */
struct turn {
    const struct test *test;
    void *fixture;
    fixture_function *function; /* that is to be called next */
    char path[LONGEST_TEXT];
    char address[sizeof "*0x" + 2 * sizeof(void *)];
    struct tine_description description;
};

struct destruction {
    destroyer *destroy;
    void *data;
};

static struct arena memory;
static LIST(struct destruction) queue;
static bool is_queue_open;
static const char *untold_skip; /* the function of GLib's that is still to hear of it, or NULL */
static bool was_skipped;
static char skip_reason[LONGEST_TEXT];

static void tell_glib(const char *function, const char *reason) {
    ((void (*)(const char *))tine_adapter_suspend(function))(reason);
    tine_adapter_resume(function);
}

static bool glib_has_verdict(void) {
    bool has_verdict = ((int (*)(void))tine_adapter_suspend("g_test_failed"))();
    tine_adapter_resume("g_test_failed");
    return has_verdict;
}

/* GLib counts a skip among the failures. */
int g_test_failed(void) {
    return untold_skip || glib_has_verdict();
}

/* To GLib the last word holds, but it does not tell a skip from a failure. So it hears of a skip at
 * the end, unless that is to overrule a failure. */
static void note_skip(const char *function, const char *reason) {
    was_skipped = true;
    snprintf(skip_reason, sizeof skip_reason, "%s", reason ? reason : "skipped");
    untold_skip = glib_has_verdict() ? NULL : function;
    if (!untold_skip) {
        tell_glib(function, reason);
    }
}

PRINTF_LIKE(2, 0)
static void note_formatted_skip(const char *function, const char *format, va_list arguments) {
    char reason[LONGEST_TEXT];
    vsnprintf(reason, sizeof reason, format, arguments);
    note_skip(function, reason);
}

void g_test_skip(const char *reason) {
    note_skip("g_test_skip", reason);
}

void g_test_incomplete(const char *reason) {
    note_skip("g_test_incomplete", reason);
}

void g_test_skip_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_formatted_skip("g_test_skip", format, arguments);
    va_end(arguments);
}

void g_test_incomplete_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_formatted_skip("g_test_incomplete", format, arguments);
    va_end(arguments);
}

/* GLib would come to its queue only after the case, but it is due before the teardown. */
void g_test_queue_destroy(destroyer *destroy, void *data) {
    if (is_queue_open && destroy) {
        LIST_ADD(&memory, &queue, {destroy, data});
        return;
    }
    ((void (*)(destroyer *, void *))tine_adapter_suspend("g_test_queue_destroy"))(destroy, data);
    tine_adapter_resume("g_test_queue_destroy");
}

/* An entry is wiped, since its pointer would hide a leak. */
static void empty_queue(void *unused_fixture, const void *unused_data) {
    (void)unused_fixture;
    (void)unused_data;
    while (queue.count > 0) {
        struct destruction last = queue.items[--queue.count];
        queue.items[queue.count] = (struct destruction){0};
        last.destroy(last.data);
    }
}

static void call_function(void *context) {
    const struct turn *turn = context;
    turn->function(turn->fixture, turn->test->data);
}

static bool call(struct turn *turn, enum tine_phase phase, fixture_function *function) {
    turn->function = function;
    return !function || tine_adapter_call(phase, phase == TINE_BODY ? NULL : turn->description.name,
                                          call_function, turn);
}

/* GLib ends the program after a failure. */
static void judge(void) {
    tine_adapter_enter(TINE_BODY, NULL);
    const char *skip = untold_skip;
    untold_skip = NULL;
    if (skip && !glib_has_verdict()) {
        tell_glib(skip, skip_reason);
        tine_adapter_skip(skip_reason);
    } else if (was_skipped && !skip) {
        tine_adapter_skip(skip_reason);
    } else if (glib_has_verdict()) {
        tine_adapter_report(&(struct tine_failure){
            .message = "GLib failed it",
            .printed_message = "ERROR:[^:]+:[0-9]+:[^:]*: (.+)$",
            .printed_place = "ERROR:([^:]+):([0-9]+):",
        });
        tell_glib("g_test_skip", "failed, and Tine has reported that");
    }
}

static void run_case(void *context, size_t index) {
    (void)index;
    struct turn *turn = context;
    was_skipped = false;
    untold_skip = NULL;
    is_queue_open = true;
    if (call(turn, TINE_SETUP, turn->test->set_up)) {
        call(turn, TINE_BODY, turn->test->body);
        call(turn, TINE_TEARDOWN, queue.count > 0 ? empty_queue : NULL);
        call(turn, TINE_TEARDOWN, turn->test->tear_down);
    }
    call(turn, TINE_TEARDOWN, queue.count > 0 ? empty_queue : NULL);
    is_queue_open = false;
    judge();
}

static void describe(void *turn, size_t index, struct tine_description *out) {
    (void)index;
    *out = ((const struct turn *)turn)->description;
}

/* "/list/sort/empty" is the case "empty" of the group "list/sort". */
static void name_turn(struct turn *turn) {
    const char *(*get_path)(void) =
        (const char *(*)(void))tine_adapter_find("g_test_get_path", NULL);
    const char *path = *turn->test->path != '/' && get_path ? get_path() : turn->test->path;
    snprintf(turn->path, sizeof turn->path, "%s", path + strspn(path, "/"));
    snprintf(turn->address, sizeof turn->address, "*%p", (void *)turn->test->body);
    char *slash = strrchr(turn->path, '/');
    if (slash) {
        *slash = '\0';
    }
    turn->description = (struct tine_description){.groups = {slash ? turn->path : NULL},
                                                  .name = slash ? slash + 1 : turn->path,
                                                  .function = turn->address,
                                                  .timeout = -1};
}

static void hand_over(void *fixture, const void *data) {
    const struct test *test = data;
    struct turn turn = {test, .fixture = test->has_fixture ? fixture : (void *)test->data};
    name_turn(&turn);
    tine_series_run(&(struct tine_series){.name = "",
                                          .count = 1,
                                          .is_in_process = true,
                                          .context = &turn,
                                          .describe = describe,
                                          .run = run_case});
}

static const struct test *wrap(struct test model) {
    struct test *test = ARENA_NEW(&memory, struct test);
    *test = model;
    test->path = arena_string(&memory, model.path);
    return test;
}

void g_test_add_vtable(const char *path, size_t fixture_size, const void *data,
                       fixture_function *set_up, fixture_function *body,
                       fixture_function *tear_down) {
    const struct test *test =
        wrap((struct test){path, fixture_size > 0, data, set_up, body, tear_down});
    ((case_adder *)tine_adapter_suspend("g_test_add_vtable"))(path, fixture_size, test, NULL,
                                                              hand_over, NULL);
    tine_adapter_resume("g_test_add_vtable");
}

void *g_test_create_case(const char *path, size_t fixture_size, const void *data,
                         fixture_function *set_up, fixture_function *body,
                         fixture_function *tear_down) {
    if (body != hand_over) {
        data = wrap((struct test){path, fixture_size > 0, data, set_up, body, tear_down});
    }
    void *made = ((case_maker *)tine_adapter_suspend("g_test_create_case"))(
        path, fixture_size, data, NULL, hand_over, NULL);
    tine_adapter_resume("g_test_create_case");
    return made;
}

void g_test_add_func(const char *path, fixture_function *body) {
    g_test_add_vtable(path, 0, NULL, NULL, body, NULL);
}

void g_test_add_data_func(const char *path, const void *data, fixture_function *body) {
    g_test_add_vtable(path, 0, data, NULL, body, NULL);
}

void g_test_add_data_func_full(const char *path, void *data, fixture_function *body,
                               fixture_function *free_data) {
    g_test_add_vtable(path, 0, data, NULL, body, free_data);
}

void tine_adapter_start(void) {
    tine_adapter_note_relaunch("g_test_trap_subprocess");
    tine_adapter_note_relaunch("g_test_trap_subprocess_with_envp");
}

void tine_adapter_before_listing(void) {
    if (!tine_adapter_is_called("g_test_run_suite")) {
        tine_adapter_require_call("g_test_run");
    }
}
