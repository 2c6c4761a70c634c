#include "harness/run/probe.h"

#include "harness/collect/commands.h"
#include "harness/collect/listing.h"
#include "harness/collect/rows.h"
#include "harness/collect/sweeps.h"
#include "harness/events/events.h"
#include "harness/judge/findings.h"
#include "harness/plan/resources.h"
#include "harness/run/hosts.h"
#include "harness/run/orders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct probe {
    struct report_context context;
    struct details *details;
    struct node *node;
};

static void give_up(struct probe *probe, const char *why) {
    details_add(probe->details, TINE_MISUSE, TINE_LOADING, "", "%s", why);
}

static bool on_message(void *owner, struct message *message) {
    struct probe *probe = owner;
    struct report report;
    if (message->type != MESSAGE_REPORT || !report_get(&report, &message->body)) {
        return false;
    }
    findings_read(probe->details, &report, &probe->context);
    if (report.flags & REPORT_JOURNAL_FULL) {
        give_up(probe, "it reported too much");
    }
    node_close(probe->node);
    probe->node = NULL;
    return true;
}

static void on_end(void *owner) {
    struct probe *probe = owner;
    probe->node = NULL;
    give_up(probe, "its process was killed");
}

static const struct node_handler handler = {.on_message = on_message, .on_end = on_end};

/* Has the resources' steps carried out in one process. The caller frees the details. */
static void start(struct probe *probe, const struct settings *settings,
                  const struct resource *const *resources, size_t count,
                  enum message_type request) {
    *probe = (struct probe){
        .context = {resources[0]->module, settings, traits_default_timeout(settings)},
        .details = details_new(),
    };
    const char *problem = NULL;
    struct node *host = hosts_node(&problem, host_kind_of(resources[0]->module));
    probe->node = host ? node_start(host, request, &handler, probe) : NULL;
    if (!probe->node) {
        give_up(probe, host ? strerror(errno) : problem);
        return;
    }
    orders_send_resources(probe->node, resources, count, probe->context.timeout, ORDER_LISTS);
}

static void await(struct probe *probe) {
    while (probe->node && !events_are_stopped()) {
        nodes_wait();
    }
    if (probe->node) {
        node_close(probe->node);
        give_up(probe, "interrupted");
    }
}

void probe_table(const struct settings *settings, struct table *table) {
    struct planner planner = {.settings = settings};
    const struct host_kind *host = host_kind_of(table->module);
    const struct resource *const resources[] = {home_of(&planner, table->module, host)->loading,
                                                resource_for_table(&planner, table, host)};
    struct probe probe;
    start(&probe, settings, resources, COUNT_OF(resources), MESSAGE_START_LANE);
    await(&probe);
    struct details *details = probe.details;
    const struct tine_finding *failure = details_first_failure(details);
    const struct tine_finding *skip = details_find(details, TINE_SKIP_REASON);
    if (failure) {
        table->is_listed = true;
        module_error(table->module,
                     *failure->place.file ? failure->place : table->declared.origin.place,
                     "cannot list the rows of '%s': %s%s%s", table->declared.name,
                     failure->text.bytes, details->err.size > 0 ? "\n" : "", details->err.bytes);
    } else {
        table->skip_reason = skip ? arena_string(lasting, skip->text.bytes) : NULL;
        for (size_t i = 0; !skip && i < details->listed.count; i++) {
            rows_add_live(table, details->listed.items[i]);
        }
        rows_finish(table);
    }
    details_free(details);
}

/* Past its first case, `main` works with results that are made up. What goes wrong with it then is
 * left for the run to find, which also fails it for any case that was not listed. */
static void judge_listing(struct module *suite, const struct details *details, bool has_cases) {
    const struct tine_finding *failure = details_first_failure(details);
    if (failure && (!has_cases || failure->kind == TINE_TIMEOUT || events_are_stopped())) {
        module_error(suite, failure->place,
                     "cannot list the tests of %s by running its main: %s%s%s", suite->shown,
                     failure->text.bytes, details->err.size > 0 ? "\n" : "", details->err.bytes);
    } else if (suite->program->series.count == 0) {
        module_error(suite, NOWHERE, "the main of %s never starts a runner", suite->shown);
    } else if (!has_cases) {
        module_warn(suite, NOWHERE, "the main of %s starts a runner that has no tests to run",
                    suite->shown);
    }
}

/* Left to itself, an executable gives the verdict that its own runner would read. */
static void fall_back(struct module *suite, const struct details *details) {
    const struct tine_finding *failure = details_first_failure(details);
    const char *why =
        failure ? arena_format(lasting, "none was listed: %.*s",
                               (int)strcspn(failure->text.bytes, "\n"), failure->text.bytes)
                : "its main hands none to the framework";
    command_fall_back(suite, suite->program->framework, why);
}

static void read_listing(const struct settings *settings, struct module *suite,
                         const struct details *details) {
    const char *obstacle = listing_obstacle(&details->listed);
    if (obstacle) {
        command_fall_back(suite, suite->program->framework, obstacle);
        return;
    }
    size_t other_tests = suite->tests.count;
    listing_read(suite, settings, &details->listed);
    bool has_cases = suite->tests.count > other_tests;
    if (!has_cases && suite->command && !events_are_stopped()) {
        fall_back(suite, details);
    } else {
        judge_listing(suite, details, has_cases);
    }
}

static void start_listing(struct probe *probe, const struct settings *settings,
                          const struct module *suite) {
    struct planner planner = {.settings = settings};
    struct buffer step = {0};
    program_case_put(&step, (struct program_case){0});
    const struct resource *const resources[] = {
        home_of(&planner, suite, host_kind_of(suite))->loading,
        resource_new(&planner, (struct resource){.name = suite->shown, .module = suite}, &step)};
    start(probe, settings, resources, COUNT_OF(resources),
          suite->command ? MESSAGE_BECOME_LANE : MESSAGE_START_LANE);
}

static bool must_be_alone(const struct module *suite) {
    return suite->command && (suite->command->is_serial || suite->command->locks.count > 0);
}

/* Tine's own tests and the sweeps have yet to decide what kind of host is needed. */
void probe_prepare(const struct settings *settings, const struct module *suite) {
    if (settings->jobs > 1 && !must_be_alone(suite) && !suite->has_records &&
        !sweeps_need_wrappers(settings, suite)) {
        hosts_warm_up(host_kind_of(suite));
    }
}

/* As many are on their way as there are jobs. They are read in order, so that a run repeats. */
void probe_programs(const struct settings *settings, const module_list *suites) {
    struct probe *probes = memory_new(suites->count + 1, sizeof *probes);
    size_t started = 0;
    for (size_t i = 0; i < suites->count; i++) {
        struct module *suite = suites->items[i];
        while (started == i || (started < suites->count && started - i < (size_t)settings->jobs &&
                                !must_be_alone(suite) && !must_be_alone(suites->items[started]))) {
            start_listing(&probes[started], settings, suites->items[started]);
            started++;
        }
        const struct host_kind *host = host_kind_of(suite);
        await(&probes[i]);
        read_listing(settings, suite, probes[i].details);
        details_free(probes[i].details);
        (suite->program ? hosts_release_if_crowded : hosts_release)(host);
    }
    free(probes);
}
