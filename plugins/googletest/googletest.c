/* googletest runs the selected tests itself. The adapter hears of each through the table of virtual
 * functions of the listener that gets every event first. */
#include "plugins/googletest/abi.h"
#include "plugins/googletest/flags.h"
#include "runtime/platform/objects.h"
#include "runtime/support/text.h"

#include <tine/adapter.h>

TINE_ADAPTER("googletest", UNIT_TEST_RUN, REGISTER_TEST "*", "",
             UNIT_TEST_RUN " " PARSE_FLAGS " " PARSE_FLAGS_TEMPLATE " " RUNS_DISABLED_FLAG
                           " " FILTER_FLAG " " REPEAT_FLAG " " SHUFFLE_FLAG " " START_DEATH_TEST
                           " " REPEATER_TABLE " " REPEATER "*",
             "GTEST_SHARD_STATUS_FILE|list_tests");

typedef void listener(void *repeater, const void *subject);

static struct {
    struct runner runner;
    test_list tests;
    size_t *selected;
    size_t selected_count;
    size_t next; /* among the selected */
    bool has_failure;
    bool has_test_failed; /* the latest one */
    int status;
} now;

static listener *pass_on_suite_start;
static listener *pass_on_test_start;
static listener *pass_on_part_result;
static listener *pass_on_test_end;

static bool is_disabled_name(const char *name) {
    return text_starts_with(name, "DISABLED_") || strstr(name, "/DISABLED_");
}

static bool is_disabled(const struct test *test) {
    const bool *runs_disabled = tine_adapter_find(RUNS_DISABLED_FLAG, NULL);
    return (is_disabled_name(test->suite) || is_disabled_name(test->name)) &&
           !(runs_disabled && *runs_disabled);
}

/* Returns the index of the test that googletest should run next; past the end if there is none. */
static size_t skip_disabled(void) {
    for (; now.next < now.selected_count; now.next++) {
        size_t index = now.selected[now.next];
        if (!is_disabled(&now.tests.items[index])) {
            return index;
        }
        tine_case_enter(index, TINE_SETUP);
        tine_adapter_skip("disabled");
        tine_case_leave();
    }
    return now.tests.count;
}

static void on_suite_start(void *repeater, const void *suite) {
    tine_case_enter(skip_disabled(), TINE_SETUP);
    pass_on_suite_start(repeater, suite);
}

static void on_test_start(void *repeater, const void *subject) {
    const struct test_info *info = subject;
    size_t index = skip_disabled();
    tine_case_enter(index, TINE_BODY);
    if (index == now.tests.count || !text_equal(info->suite.text, now.tests.items[index].suite) ||
        !text_equal(info->name.text, now.tests.items[index].name)) {
        tine_adapter_give_up("googletest does not run them in the order in which it lists them");
    }
    now.next++;
    now.has_test_failed = false;
    pass_on_test_start(repeater, info);
}

static void on_part_result(void *repeater, const void *subject) {
    const struct part_result *part = subject;
    if (part->kind == PART_SKIP) {
        tine_adapter_skip(*part->summary.text ? part->summary.text : "skipped");
    } else if (part->kind != PART_SUCCESS) {
        now.has_failure = now.has_test_failed = true;
        struct tine_place place = {part->file.text, part->line < 0 ? 0 : part->line};
        tine_adapter_report(&(struct tine_failure){place, .message = part->summary.text});
    }
    pass_on_part_result(repeater, part);
}

static void on_test_end(void *repeater, const void *info) {
    pass_on_test_end(repeater, info);
    if (now.has_test_failed) {
        tine_adapter_end_failed_child();
    }
    tine_case_leave();
}

/* Returns the function that was there, or NULL. */
static listener *listen_to(const char *event, listener *ours) {
    size_t size = 0;
    listener **table = tine_adapter_find(REPEATER_TABLE, &size);
    listener *theirs = (listener *)tine_adapter_find(event, NULL);
    for (size_t i = 0; theirs && i < size / sizeof *table; i++) {
        if (table[i] == theirs &&
            object_write((void *)&table[i], (void *)&ours, sizeof ours) == 0) {
            return theirs;
        }
    }
    return NULL;
}

static void describe(void *unused, size_t index, struct tine_description *out) {
    (void)unused;
    const struct test *test = &now.tests.items[index];
    *out = (struct tine_description){
        .groups = {test->suite}, .name = test->name, .function = test->function, .timeout = -1};
}

static void run_selected(struct arena *arena) {
    now.selected = arena_alloc(arena, now.tests.count * sizeof *now.selected);
    now.selected_count = tine_series_selected(now.selected);
    now.next = 0;
    tine_adapter_disown_children();
    flags_select(&now.tests, now.selected, now.selected_count);
    now.status = now.runner.run(now.runner.unit_test);
    if (now.status != 0 && !now.has_failure) {
        tine_adapter_report(&(struct tine_failure){.message = "googletest failed the program"});
    }
    skip_disabled();
}

static int run_all(void *unit_test) {
    static struct arena memory;
    now.runner = (struct runner){(int (*)(void *))tine_adapter_suspend(UNIT_TEST_RUN), unit_test};
    now.tests = flags_list(&memory, now.runner);
    now.status = 0;
    const struct tine_series series = {.name = "",
                                       .count = now.tests.count,
                                       .is_in_process = true,
                                       .keeps_order = true,
                                       .describe = describe};
    if (tine_series_open(&series)) {
        run_selected(&memory);
        tine_series_close();
    }
    tine_adapter_resume(UNIT_TEST_RUN);
    return now.status;
}

void tine_adapter_before_listing(void) {
    if (!tine_adapter_is_called(UNIT_TEST_RUN)) {
        tine_adapter_give_up("nothing in it calls RUN_ALL_TESTS");
    }
}

void tine_adapter_start(void) {
    if (!tine_adapter_find(FILTER_FLAG, NULL) || !tine_adapter_find(UNIT_TEST_RUN, NULL)) {
        tine_adapter_give_up("googletest is hidden, inlined, or not built with libstdc++");
    }
    pass_on_suite_start = listen_to(ON_SUITE_START, on_suite_start);
    pass_on_test_start = listen_to(ON_TEST_START, on_test_start);
    pass_on_part_result = listen_to(ON_PART_RESULT, on_part_result);
    pass_on_test_end = listen_to(ON_TEST_END, on_test_end);
    if (!pass_on_test_start || !pass_on_part_result || !pass_on_test_end) {
        tine_adapter_give_up("googletest's listeners are hidden");
    }
    tine_adapter_note_relaunch(START_DEATH_TEST);
    tine_adapter_note_relaunch(DEATH_TEST_ARGUMENTS);
    tine_adapter_replace(UNIT_TEST_RUN, (void (*)(void))run_all);
}
