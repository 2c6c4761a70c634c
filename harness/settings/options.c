#include "harness/settings/options.h"

#include "harness/settings/values.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <stdio.h>

#define INTO(member, function) .field = offsetof(struct settings, member), .store = (function)
#define SETS(member) INTO(member, store_bool), .constant = true
#define DOES(what) INTO(action, store_action), .constant = (what)

enum {
    HELP_COLUMN = 28,
    MOST_REPEATS = 1000000
};

static const struct option_spec built_in[] = {
    {"markexpr", "EXPR", "keep cases whose markers match: -m \"not slow\"", .heading = "Select",
     .letters = "m", INTO(marker_expression, store_text), .may_be_empty = true,
     .rerun = RERUN_IF_IN_ADDOPTS},
    {"keyword", "EXPR", "keep cases whose names match: -k \"ring and not full\"", .letters = "k",
     INTO(keyword_expression, store_text), .may_be_empty = true, .rerun = RERUN_IF_IN_ADDOPTS},
    {"deselect", "ID", "drop a case, test, group, suite or folder", INTO(deselected, store_item)},
    {"ignore", "PATH", "do not collect this file or folder", INTO(ignored, store_item)},
    {"from-build", "DIR", "run the tests that a CMake, Meson or Automake build declares",
     .rerun = RERUN_ALWAYS},
    {"level", "N", "keep levels up to N", INTO(level, store_int), .least = 1, .most = HIGHEST_LEVEL,
     .rerun = RERUN_IF_IN_ADDOPTS},
    {"limit", "N", "keep the first N cases", INTO(limit, store_size), .most = INT_MAX},
    {"external", NULL, "run cases marked external too", SETS(external), .rerun = RERUN_ALWAYS},
    {"lf", NULL, "only the cases that failed last time", .alias = "last-failed"},
    {"ff", NULL, "those cases first, then the rest", .alias = "failed-first"},
    {"changed", .help = "only suites that changed since they last passed"},
    {"shard", "I/N", "only part I of N, counted from 1", INTO(shard, store_shard)},

    {"strict-markers", NULL, "an unknown marker is an error (the default)", .heading = "Check",
     SETS(strict_markers), .rerun = RERUN_ALWAYS},
    {"no-strict-markers", NULL, "allow unknown markers", INTO(strict_markers, store_bool),
     .constant = false, .rerun = RERUN_ALWAYS},
    {"require-assertions", NULL, "fail a case that asserts nothing", SETS(require_assertions),
     .rerun = RERUN_ALWAYS},
    {"leaks", NULL, "fail a case that loses memory or leaves a descriptor open", SETS(leaks),
     .rerun = RERUN_ALWAYS},
    {"fail-allocations", NULL, "run each case again for each allocation, with that one failing",
     SETS(fail_allocations), .rerun = RERUN_ALWAYS},
    {"fail-io", NULL, "the same for each call of I/O", SETS(fail_io), .rerun = RERUN_ALWAYS},
    {"fail-call", "N", "of such runs, only the one in which call N fails",
     INTO(fail_call, store_int), .least = 1, .most = INT_MAX},
    {"allow-stale", .help = "run a suite that is older than its sources", .rerun = RERUN_ALWAYS},
    {"continue-on-collection-errors", NULL, "run what could be collected",
     SETS(continue_on_collection_errors)},

    {"collect-only", NULL, "list the cases; with -q, one id a line", .heading = "List",
     .alias = "co", DOES(ACTION_COLLECT_ONLY)},
    {"markers", NULL, "list the known markers", DOES(ACTION_MARKERS)},
    {"fixtures", NULL, "list the fixtures", DOES(ACTION_FIXTURES)},
    {"setup-plan", NULL, "show which fixtures would be built, and when", DOES(ACTION_SETUP_PLAN)},
    {"untested", NULL, "list the sources that have no suite", DOES(ACTION_UNTESTED)},

    {"jobs", "N", "run N cases at once (default: auto, the usable cores)", .heading = "Run",
     .letters = "jn", INTO(jobs, store_jobs), .least = 1, .most = MOST_JOBS},
    {"exitfirst", NULL, "stop at the first failure", .letters = "x", INTO(maxfail, store_one)},
    {"maxfail", "N", "stop after N failures", INTO(maxfail, store_size), .most = INT_MAX},
    {"timeout", "SECONDS", "the time limit of a case", INTO(forced_timeout, store_seconds),
     .rerun = RERUN_ALWAYS},
    {"isolate", "case|fork|suite", "how cases are kept apart (default: case)",
     INTO(isolation, store_choice), .rerun = RERUN_ALWAYS},
    {"shuffle", "[SEED]", "run in a random order", INTO(seed, store_seed)},
    {"repeat", "N", "run each case N times", INTO(repeat, store_int), .least = 1,
     .most = MOST_REPEATS},
    {"retries", "N", "try a failed case up to N more times", INTO(retries, store_int),
     .most = MOST_REPEATS},
    {"fail-on-flaky", .help = "fail the run if a case passed only on a retry"},
    {"examples", "N", "try N examples of each property (default: 1000)", INTO(examples, store_size),
     .least = 1, .most = MOST_EXAMPLES, .rerun = RERUN_ALWAYS},
    {"seed", "N|random", "try other examples than usual", INTO(example_seed, store_example_seed)},
    {"replay", "CODE", "try only the example that a failure has named", INTO(replay, store_code)},
    {"watch", .help = "run again whenever a file changes"},
    {"gdb", NULL, "run one case under the debugger", SETS(gdb)},
    {"valgrind", NULL, "run under valgrind", SETS(valgrind), .rerun = RERUN_ALWAYS},
    {"plugin", "PLUGIN", "load a plugin, by name or by path", .letters = "p",
     .rerun = RERUN_ALWAYS},
    {"config", "FILE", "read this file instead of tine.ini", .letters = "c", .rerun = RERUN_ALWAYS},

    {"quiet", NULL, "say less", .heading = "Show", .letters = "q"},
    {"verbose", NULL, "one line for each case", .letters = "v"},
    {"no-capture", NULL, "let output through, one case at a time", .letters = "s",
     SETS(no_capture)},
    {"report-chars", "CHARS", "the outcomes in the summary: f E s x X R p, a (all but p), A",
     .letters = "r"},
    {"durations", "N", "list the N slowest cases (0 for all)", .store = store_int, .most = INT_MAX},
    {"color", "auto|yes|no", "use colour (default: auto, on a terminal)", .store = store_choice},

    {"junit-xml", "FILE", "a JUnit XML report", .heading = "Write", .alias = "junitxml",
     .plugin = "junit", .is_output = true},
    {"junit-family", "xunit1|xunit2",
     .help = "xunit2 leaves out file and line, for Jenkins' schema"},
    {"tap", "FILE", "a TAP report", .plugin = "tap", .is_output = true},
    {"json", "FILE", "a JSON report", .plugin = "json", .is_output = true},
    {"json-copy", "FILE", "the same again, for a program that starts the runner", .plugin = "json",
     .is_output = true},
    {"html", "FILE", "a report as one web page", .plugin = "html", .is_output = true},
    {"history", "[FILE]", "add the run to a database", .plugin = "history", .is_output = true},
    {"cov", "[DIR]", "measure the coverage of the sources in DIR", .plugin = "coverage"},
    {"cov-report", "KIND", "term, term-missing, html or xml; may be repeated", .accumulates = true},
    {"cov-branch", .help = "measure branches as well as lines", .plugin = "coverage"},
    {"cov-fail-under", "PERCENT", "fail the run if less than this is covered",
     .plugin = "coverage"},
    {"update-refs", NULL, "write reference files instead of checking them", SETS(update_refs)},

    {"help", NULL, "show this help", .heading = "About", .letters = "h"},
    {"version", NULL, "show the version", .letters = "V"},
};

option_list options_built_in(void) {
    option_list options = {0};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        LIST_ADD(lasting, &options, &built_in[i]);
    }
    return options;
}

const struct option_spec *options_find(const option_list *options, const char *name) {
    for (size_t i = 0; i < options->count; i++) {
        const struct option_spec *spec = options->items[i];
        if (text_equal(spec->name, name) || (spec->alias && text_equal(spec->alias, name))) {
            return spec;
        }
    }
    return NULL;
}

static void print_option(const struct option_spec *spec) {
    int width = printf("  ");
    for (const char *letter = spec->letters; letter && *letter; letter++) {
        width += printf("-%c, ", *letter);
    }
    width += printf("--%s", spec->name);
    if (spec->alias) {
        width += printf(", --%s", spec->alias);
    }
    if (option_value_is_optional(spec)) {
        width += printf("[=%s", spec->value + 1);
    } else if (spec->value) {
        width += printf(" %s", spec->value);
    }
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s %s\n", HELP_COLUMN - width, "", spec->help);
}

void options_print_help(const option_list *options) {
    for (size_t i = 0; i < options->count; i++) {
        if (options->items[i]->heading) {
            printf("\n%s:\n", options->items[i]->heading);
        }
        print_option(options->items[i]);
    }
}
