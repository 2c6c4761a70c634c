/* settings -> build -> collect -> select -> plan -> run -> judge -> events -> reporters */
#include "harness/build/build.h"
#include "harness/build/stale.h"
#include "harness/cache/cache.h"
#include "harness/collect/collect.h"
#include "harness/collect/counters.h"
#include "harness/collect/executables.h"
#include "harness/collect/markers.h"
#include "harness/events/events.h"
#include "harness/events/interrupts.h"
#include "harness/listings/listings.h"
#include "harness/listings/untested.h"
#include "harness/plan/programs.h"
#include "harness/property/driver.h"
#include "harness/round.h"
#include "harness/run/debugger.h"
#include "harness/run/hosts.h"
#include "harness/run/probe.h"
#include "harness/run/schedule.h"
#include "harness/run/tmp.h"
#include "harness/select/select.h"
#include "harness/sweep/sweep.h"
#include "harness/watch/watch.h"
#include "plugins/terminal/terminal.h"
#include "runtime/support/text.h"

static const struct driver *const drivers[DRIVER_KIND_COUNT] = {
    [DRIVER_NONE] = NULL,
    [DRIVER_SWEEP] = &sweep_driver,
    [DRIVER_PROPERTY] = &property_driver,
};

static const struct tine_plugin *const built_in_plugins[] = {&cache_plugin, &terminal_plugin, NULL};

/* Returns the exit status that the run has if nothing fails. */
static enum tine_exit select_cases(const struct settings *settings, const struct selector *selector,
                                   struct tine_run *run) {
    string_list known = markers_known(settings);
    selector_check_markers(selector, &known);
    bool is_elsewhere = selector_apply(selector, run);
    events_select();
    programs_restore_order(run);
    debugger_check(settings, run);
    run->deselected = run->collected - run->case_count;
    run->expected = run->case_count * (size_t)settings->repeat;
    if (is_elsewhere) {
        events_notify(TINE_NOTICE_INFO, "",
                      "this shard is empty: the selected cases are in the others");
    }
    return run->case_count > 0 || is_elsewhere || cache_is_idle() ? TINE_EXIT_PASSED
                                                                  : TINE_EXIT_NOTHING_SELECTED;
}

static void stop_at_collection_errors(const struct settings *settings, const struct tine_run *run) {
    if (run->errors > 0 && !settings->continue_on_collection_errors) {
        events_stop(arena_format(lasting, "Interrupted: %zu error%s during collection", run->errors,
                                 text_plural(run->errors)),
                    true);
    }
}

/* Cases that --ff has put first must start first, so then no duration may move another ahead. */
static struct selection selection_of(const struct settings *settings, const struct tine_run *run) {
    struct selection selection = {.cases = run->cases, .count = run->case_count};
    if (settings->action == ACTION_RUN && settings->jobs > 1 && cache_urgent_count() == 0) {
        double *seconds = arena_alloc(lasting, run->case_count * sizeof *seconds);
        for (size_t i = 0; i < run->case_count; i++) {
            seconds[i] = cache_duration(run->cases[i]);
        }
        selection.seconds = seconds;
    }
    return selection;
}

static enum tine_exit act(const struct settings *settings, const struct collection *collection,
                          const struct tine_run *run, enum tine_exit status) {
    if (run->errors == 0 && cache_tell_of_idle_round()) {
        return status;
    }
    struct plan plan = {0};
    if (!events_are_stopped() &&
        (settings->action == ACTION_RUN || settings->action == ACTION_SETUP_PLAN)) {
        plan = plan_make(settings, selection_of(settings, run));
    }
    if (settings->action == ACTION_FIXTURES && run->errors == 0) {
        return list_fixtures(collection);
    }
    if (settings->action == ACTION_UNTESTED && run->errors == 0) {
        return untested_list(settings, collection);
    }
    if (settings_option_count("verbose") >= 2) {
        untested_warn(settings, collection);
    }
    if (settings->action == ACTION_SETUP_PLAN && run->errors == 0 && plan.job_count > 0) {
        return list_setup_plan(&plan);
    }
    events_start();
    if (settings->action == ACTION_RUN) {
        schedule_run(settings, &plan, drivers);
    }
    interrupts_check();
    return events_finish(status);
}

/* Executables are their own hosts. */
static bool has_library(found_files files) {
    size_t i = 0;
    while (i < files.count && files.items[i]->is_executable) {
        i++;
    }
    return i < files.count;
}

int main(int argc, char **argv) {
    interrupts_install();
    const struct settings *settings = settings_read(argc, argv);
    if (settings->action == ACTION_MARKERS) {
        return list_markers(settings);
    }
    const struct selector *selector = selector_new(settings);
    if (!round_join() && settings_option("watch")) {
        return watch_run(settings, argv);
    }
    cache_open(settings);
    struct tine_run *run = events_open(settings, built_in_plugins);
    hosts_configure(settings, run);
    found_files files = discover(settings);
    if (settings->action == ACTION_RUN && has_library(files)) {
        hosts_warm_up(host_kind_of(NULL));
    }

    files = build_sources(settings, executables_read(settings, files, probe_prepare));
    struct collection collection = collect(settings, files, probe_table, probe_programs);
    stale_check(settings, files, &collection);
    interrupts_check();
    stop_at_collection_errors(settings, run);
    if (settings_option("cov") && settings->action == ACTION_RUN) {
        counters_require(settings, &collection, run);
    }
    cache_meet(&collection);
    run->cases = collection.cases.items;
    run->case_count = collection.cases.count;
    run->collected = collection.cases.count;

    enum tine_exit status = act(settings, &collection, run, select_cases(settings, selector, run));
    hosts_end();
    tmp_finish();
    return status;
}
