#include "plugins/unity/inline_runner.h"

#include "plugins/unity/verdict.h"
#include "runtime/platform/detour.h"

#include <dlfcn.h>
#include <tine/adapter.h>

#define CONCLUDE "UnityConcludeTest"

static enum {
    BETWEEN_TESTS,
    PASSING_OVER,
    RUNNING
} state;
static struct tine_description test;
static bool is_paused;
static const char *name_after_pause;
static bool is_in_use;
static detour_target *real_setjmp;

static _Noreturn void give_up(void) {
    tine_adapter_give_up("its main calls them through code that was inlined");
}

static void describe(void *unused, size_t index, struct tine_description *out) {
    (void)unused;
    (void)index;
    *out = test;
}

static void conclude(void) {
    if (state != PASSING_OVER) {
        tine_adapter_suspend(CONCLUDE)();
        tine_adapter_resume(CONCLUDE);
    }
    if (state == RUNNING) {
        verdict_give(storage_compare(test.place.line));
        tine_case_leave();
        tine_series_close();
    }
    state = BETWEEN_TESTS;
}

static void begin(void) {
    static const struct tine_series series = {
        .name = "", .count = 1, .is_in_process = true, .keeps_order = true, .describe = describe};
    int line = storage_remember_counted();
    if (line == 0 || !tine_adapter_find(CONCLUDE, NULL)) {
        give_up();
    }
    if (!is_in_use) {
        is_in_use = true;
        tine_adapter_replace(CONCLUDE, conclude);
    }
    const char *name = storage_test_name();
    test = (struct tine_description){
        .name = name, .function = name, .place = {storage_file(), line}, .timeout = -1};
    name_after_pause = NULL;
    state = tine_series_open(&series) ? RUNNING : PASSING_OVER;
    if (state == RUNNING) {
        tine_case_enter(0, TINE_BODY);
    }
}

/* To its caller, this is setjmp() after a longjmp(). */
static int decline(void) {
    return 1;
}

static detour_target *choose_setjmp(const void *buffer) {
    const char *name = storage_test_name();
    if (is_paused || !storage_holds(buffer) || !name || name == name_after_pause) {
        return real_setjmp;
    }
    if (state == BETWEEN_TESTS) {
        begin();
    } else if (state == PASSING_OVER && name != test.name) {
        give_up();
    }
    return state == PASSING_OVER ? (detour_target *)(void *)decline : real_setjmp;
}

void inline_runner_watch(void) {
    real_setjmp = (detour_target *)dlsym(RTLD_DEFAULT, "_setjmp");
    detour_choose = choose_setjmp;
    tine_adapter_replace("_setjmp", detour);
}

void inline_runner_pause(void) {
    is_paused = true;
}

void inline_runner_resume(void) {
    is_paused = false;
    name_after_pause = storage_test_name();
}

void inline_runner_check_start(bool has_function) {
    if (has_function && storage_has_jump_buffer()) {
        return;
    }
    bool is_inline = tine_adapter_is_called(CONCLUDE);
    if (!is_inline && !has_function) {
        tine_adapter_give_up("its main calls them by itself, or through code that was inlined");
    }
    if (is_inline && !storage_has_jump_buffer()) {
        give_up();
    }
}

void inline_runner_check_end(void) {
    bool is_unseen = tine_adapter_is_listing() && !is_in_use && storage_test_name();
    if (is_unseen || state != BETWEEN_TESTS) {
        give_up();
    }
}
