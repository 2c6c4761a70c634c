#include "harness/events/events.h"

#include "harness/events/references.h"
#include "runtime/protocol/sweep.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <stdio.h>

static struct tine_run run;
static LIST(const struct tine_plugin *) plugins;
static int64_t began;
static const char *failure;
static bool has_lost_report;
static bool has_failed_a_call;    /* in a sweep */
static const char *why_unchecked; /* for the first case that a sweep or --leaks could not check */
static bool was_interrupted;

/* Takes the place of a plugin that has failed or finished. */
static const struct tine_plugin silent;

PRINTF_LIKE(1, 2) static int fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    failure = arena_vformat(lasting, format, arguments);
    va_end(arguments);
    return -1;
}

static const char *take_failure(const struct tine_plugin *plugin) {
    const char *message =
        failure ? failure : arena_format(lasting, "plugin '%s' failed", plugin->name);
    failure = NULL;
    return message;
}

static void check_hook(size_t index, int status) {
    if (status != 0) {
        const struct tine_plugin *plugin = plugins.items[index];
        const char *message = take_failure(plugin);
        harness_complain("%s", message);
        plugins.items[index] = &silent;
        has_lost_report = true;
        events_notice(&(struct tine_notice){TINE_NOTICE_ERROR, plugin->name, message});
    }
}

#define CALL_HOOKS(hook, ...)                                   \
    for (size_t i = 0; i < plugins.count; i++) {                \
        if (plugins.items[i]->hook) {                           \
            check_hook(i, plugins.items[i]->hook(__VA_ARGS__)); \
        }                                                       \
    }

void events_stop(const char *reason, bool is_interruption) {
    if (!events_are_stopped()) {
        run.stopped = arena_string(lasting, reason);
    }
    was_interrupted |= is_interruption;
}

bool events_are_stopped(void) {
    return *run.stopped != '\0';
}

static void interrupt(const char *reason) {
    events_stop(*reason ? reason : "stopped by a plugin", true);
}

static void add_plugin(const struct tine_plugin *plugin) {
    if (plugin->configure && plugin->configure(&run) != 0) {
        harness_exit(TINE_EXIT_USAGE, "%s", take_failure(plugin));
    }
    LIST_ADD(lasting, &plugins, plugin);
}

static void add_plugins(const struct settings *settings, const struct tine_plugin *const *built_in,
                        bool are_reports) {
    for (size_t i = 0; i < settings->plugins.count; i++) {
        const struct tine_plugin *plugin = settings->plugins.items[i].hooks;
        if (plugin && plugin->is_report == are_reports) {
            add_plugin(plugin);
        }
    }
    for (; *built_in; built_in++) {
        if ((*built_in)->is_report == are_reports) {
            add_plugin(*built_in);
        }
    }
}

struct tine_run *events_open(const struct settings *settings,
                             const struct tine_plugin *const *built_in) {
    began = clock_now();
    run = (struct tine_run){
        .version = TINE_VERSION,
        .command = settings->command,
        .root = settings->root,
        .started = clock_seconds(clock_wall()),
        .jobs = settings->jobs,
        .option = settings_option,
        .option_count = settings_option_count,
        .fail = fail,
        .notify = events_notice,
        .stop = interrupt,
        .stopped = "",
    };
    add_plugins(settings, built_in, false);
    add_plugins(settings, built_in, true);
    return &run;
}

void events_select(void) {
    CALL_HOOKS(select, &run)
}

void events_start(void) {
    CALL_HOOKS(start, &run)
}

void events_result(const struct tine_result *result) {
    run.finished++;
    has_failed_a_call |= result->tried > 0 && text_equal(result->tried_unit, "call");
    run.outcomes[result->outcome]++;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct tine_finding *finding = &result->findings[i];
        run.warnings += finding->kind == TINE_WARNING;
        if (!why_unchecked && finding->kind == TINE_SKIP_REASON &&
            text_equal(finding->subject, UNCHECKED)) {
            why_unchecked = arena_format(lasting, "%s: %s", result->test->id, result->reason);
        }
    }
    struct tine_result told = references_note(result);
    CALL_HOOKS(result, &run, &told)
}

void events_notice(const struct tine_notice *notice) {
    run.warnings += notice->kind == TINE_NOTICE_WARNING;
    run.errors += notice->kind >= TINE_NOTICE_COLLECTION_ERROR;
    CALL_HOOKS(notice, &run, notice)
}

void events_notify(enum tine_notice_kind kind, const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(lasting, format, arguments);
    va_end(arguments);
    events_notice(&(struct tine_notice){kind, subject, text});
}

void events_idle(void) {
    CALL_HOOKS(idle, &run)
}

static enum tine_exit status_now(enum tine_exit otherwise) {
    size_t failed = run.errors;
    for (enum tine_outcome outcome = 0; outcome < TINE_OUTCOME_COUNT; outcome++) {
        failed += tine_outcome_fails(outcome) ? run.outcomes[outcome] : 0;
    }
    if (has_lost_report) {
        return TINE_EXIT_INTERNAL;
    }
    if (was_interrupted) {
        return TINE_EXIT_INTERRUPTED;
    }
    if (failed > 0) {
        return TINE_EXIT_FAILED;
    }
    return otherwise;
}

static void refuse_flaky(void) {
    size_t count = run.outcomes[TINE_FLAKY];
    if (count > 0 && settings_option("fail-on-flaky")) {
        events_notify(TINE_NOTICE_ERROR, "", "--fail-on-flaky: %zu case%s passed only on a retry",
                      count, text_plural(count));
    }
}

/* A part that Tine has cut from the selection may well hold only such cases. */
static void refuse_unchecked(void) {
    bool is_part = settings_option("shard") || settings_option("changed") || settings_option("lf");
    if (why_unchecked && run.outcomes[TINE_SKIPPED] == run.finished && !is_part) {
        events_notify(TINE_NOTICE_ERROR, "", "no case could be checked as the options ask; %s",
                      why_unchecked);
    }
}

static void warn_of_idle_sweep(void) {
    if (run.finished > run.outcomes[TINE_SKIPPED] && !has_failed_a_call &&
        (settings_option("fail-allocations") || settings_option("fail-io"))) {
        events_notify(TINE_NOTICE_WARNING, "",
                      "the sweep made no call fail, so it proved nothing; only the calls of the "
                      "code under test are failed, and none from a folder named test or tests");
    }
}

static size_t complaint_count(void) {
    return run.errors + run.warnings;
}

static void finish_plugin(size_t index, enum tine_exit status) {
    run.status = status_now(status);
    if (plugins.items[index]->finish) {
        check_hook(index, plugins.items[index]->finish(&run));
    }
    if (!plugins.items[index]->can_finish_again) {
        plugins.items[index] = &silent;
    }
}

enum tine_exit events_finish(enum tine_exit status) {
    refuse_flaky();
    refuse_unchecked();
    warn_of_idle_sweep();
    references_write(events_notice);
    run.seconds = clock_seconds(clock_now() - began);
    size_t *complaints_known = arena_alloc(lasting, plugins.count * sizeof *complaints_known);
    for (size_t i = 0; i < plugins.count; i++) {
        complaints_known[i] = complaint_count();
        finish_plugin(i, status);
    }
    /* No report may go on saying that the run passed, when a later one has made it fail. */
    for (size_t i = 0; i < plugins.count; i++) {
        if (complaints_known[i] != complaint_count()) {
            finish_plugin(i, status);
        }
    }
    return status_now(status);
}
