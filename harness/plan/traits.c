#include "harness/plan/traits.h"

#include "harness/collect/flavour.h"
#include "harness/collect/markers.h"
#include "harness/collect/sweeps.h"
#include "harness/plan/host_kind.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/text.h"

#include <stdlib.h>

#define SLOW_TIMEOUT 600.0
#define VALGRIND_SLOWDOWN 10.0

static const char *missing_program(struct traits_memo *memo, const char *name) {
    void **reason = map_slot(lasting, &memo->missing_programs, name, strlen(name));
    if (!*reason) {
        *reason = subprocess_find(lasting, name, getenv("PATH"), NULL)
                      ? ""
                      : arena_format(lasting, "needs the program %s, which is not on PATH", name);
    }
    return *(const char *)*reason ? *reason : NULL;
}

static const char *missing_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? NULL
                           : arena_format(lasting, "needs the environment variable %s", name);
}

static const char *first_missing(struct traits_memo *memo, const struct tine_marker *marker) {
    bool is_variable = text_equal(marker->name, "requires_env");
    const char *reason = NULL;
    for (size_t i = 0; !reason && i < marker->argument_count; i++) {
        const char *name = marker->arguments[i].value;
        reason = is_variable ? missing_variable(name) : missing_program(memo, name);
    }
    return reason;
}

static const char *reason_of(const struct tine_marker *marker, const char *otherwise) {
    const char *reason = marker_argument(marker, NULL);
    reason = reason ? reason : marker_argument(marker, "reason");
    return reason ? reason : otherwise;
}

static const char *skip_reason(struct traits_memo *memo, const struct settings *settings,
                               const struct tine_marker *marker) {
    if (text_equal(marker->name, "skip")) {
        return reason_of(marker, "unconditional skip");
    }
    if (text_equal(marker->name, "external") && !settings->external) {
        return "external; give --external to run it";
    }
    if (text_equal(marker->name, "requires_env") || text_equal(marker->name, "requires_program")) {
        return first_missing(memo, marker);
    }
    return NULL;
}

double traits_allowance(const struct settings *settings, double timeout) {
    return settings->valgrind ? VALGRIND_SLOWDOWN * timeout : timeout;
}

double traits_default_timeout(const struct settings *settings) {
    return settings->forced_timeout > 0 ? settings->forced_timeout
                                        : traits_allowance(settings, settings->timeout);
}

double traits_timeout(const struct settings *settings, const marker_list *markers) {
    const struct tine_marker *timeout = markers_find(markers, "timeout");
    if (timeout) {
        return traits_allowance(settings, marker_number(timeout));
    }
    bool is_slow = markers_find(markers, "slow") && settings->forced_timeout == 0;
    return is_slow && settings->timeout < SLOW_TIMEOUT ? traits_allowance(settings, SLOW_TIMEOUT)
                                                       : traits_default_timeout(settings);
}

static const struct traits *read_traits(struct traits_memo *memo, const struct settings *settings,
                                        const marker_list *markers) {
    struct traits *traits = ARENA_NEW(lasting, struct traits);
    traits->timeout = traits_timeout(settings, markers);
    traits->driver = sweeps_are_asked(settings, markers) ? DRIVER_SWEEP : DRIVER_NONE;
    traits->is_serial = markers_find(markers, "serial") != NULL;
    if (markers_find(markers, "tine_property") && !sweeps_are_marked(markers)) {
        if (traits->driver == DRIVER_SWEEP) {
            traits->unchecked = "it held, but a property cannot be swept";
        }
        traits->driver = DRIVER_PROPERTY;
    }
    const struct tine_marker *xfail = markers_find(markers, "xfail");
    if (xfail) {
        traits->xfail_reason = reason_of(xfail, "");
        traits->xfail_match = marker_argument(xfail, "match");
    }
    for (size_t i = 0; i < markers->count; i++) {
        const struct tine_marker *marker = markers->items[i];
        if (!traits->skip_reason) {
            traits->skip_reason = skip_reason(memo, settings, marker);
        }
        for (size_t j = 0; text_equal(marker->name, "lock") && j < marker->argument_count; j++) {
            LIST_ADD(lasting, &traits->locks, marker->arguments[j].value);
        }
    }
    return traits;
}

static double timeout_of_listed(const struct settings *settings, const struct test *test,
                                const struct command *command) {
    const struct listed_case *listed = &test->listed;
    if (command && command->timeout >= 0 && (test->command || listed->timeout < 0)) {
        return traits_allowance(settings, command->timeout);
    }
    bool is_overridden = settings->forced_timeout > 0 && !listed->has_own_timeout;
    return test->command || listed->timeout < 0 || is_overridden
               ? traits_default_timeout(settings)
               : traits_allowance(settings, listed->timeout);
}

/* A program's markers are its framework's labels, or its build system's. Here they only select,
 * whatever they are called. */
static const struct traits *traits_of_listed(struct traits_memo *memo,
                                             const struct settings *settings,
                                             const struct test *test) {
    const struct command *command = test->command ? test->command : test->suite->command;
    double timeout = timeout_of_listed(settings, test, command);
    if (memo->of_program && timeout == memo->of_program->timeout && command == memo->command &&
        memo->of_program->is_of_program == !test->command) {
        return memo->of_program;
    }
    struct traits *traits = ARENA_NEW(lasting, struct traits);
    *traits = (struct traits){.timeout = timeout, .is_of_program = !test->command};
    traits->driver = sweeps_are_asked(settings, &(marker_list){0}) ? DRIVER_SWEEP : DRIVER_NONE;
    if (test->command && traits->driver == DRIVER_SWEEP) {
        traits->driver = DRIVER_NONE;
        traits->unchecked = "it ran, but a program that is one case cannot be swept";
    } else if (test->command && settings->leaks) {
        traits->unchecked = "it ran, but --leaks cannot see into a program that is one case";
    }
    if (command) {
        traits->is_serial = command->is_serial;
        traits->locks = command->locks;
        traits->skip_reason = command->skip_reason;
        traits->xfail_reason = command->xfail_reason;
        traits->xfail_match = command->xfail_match;
    }
    memo->command = command;
    memo->of_program = traits;
    return traits;
}

/* A property's examples take turns, so that it may use a file or a port of its own. */
static const struct traits *with_own_lock(const struct traits *shared, const char *id) {
    struct traits *traits = ARENA_NEW(lasting, struct traits);
    *traits = *shared;
    traits->locks = (string_list){0};
    LIST_ADD_ALL(lasting, &traits->locks, &shared->locks);
    LIST_ADD(lasting, &traits->locks, id);
    return traits;
}

static const struct traits *usual_traits(struct traits_memo *memo, const struct settings *settings,
                                         const struct tine_case *test) {
    if (case_from_public(test)->test->listed.series || case_from_public(test)->test->command) {
        return traits_of_listed(memo, settings, case_from_public(test)->test);
    }
    if (!memo->of_markers || memo->markers.items != test->markers ||
        memo->markers.count != test->marker_count) {
        memo->markers =
            (marker_list){(const struct tine_marker **)test->markers, test->marker_count};
        memo->of_markers = read_traits(memo, settings, &memo->markers);
    }
    return memo->of_markers->driver == DRIVER_PROPERTY ? with_own_lock(memo->of_markers, test->id)
                                                       : memo->of_markers;
}

/* Why the search for lost memory that is asked for cannot be made, or NULL. */
static const char *obstacle_to_search(const struct settings *settings, const struct test *test,
                                      bool is_swept) {
    uint32_t flavour = host_kind_of(test->suite)->flavour;
    if (flavour_has(flavour, SANITIZER_THREAD)) {
        return "it ran, but lost memory cannot be found beside TSan";
    }
    struct sweep_marks marks = sweep_marks_of(test);
    if (is_swept && !marks.allocations && !marks.io && settings->valgrind &&
        !flavour_has_own_heap(flavour)) {
        return "it ran, but under --valgrind only a marked sweep finds lost memory";
    }
    return NULL;
}

const struct traits *traits_of(struct traits_memo *memo, const struct settings *settings,
                               const struct tine_case *test) {
    const struct traits *usual = usual_traits(memo, settings, test);
    bool is_swept = usual->driver == DRIVER_SWEEP;
    const char *obstacle =
        (is_swept || settings->leaks) && !usual->unchecked
            ? obstacle_to_search(settings, case_from_public(test)->test, is_swept)
            : NULL;
    if (!obstacle) {
        return usual;
    }
    struct traits *traits = ARENA_NEW(lasting, struct traits);
    *traits = *usual;
    traits->unchecked = obstacle;
    return traits;
}
