/* --cov: the run's counts go to a folder of its own, so they start from zero and two runs cannot
 * mix; gcovr makes the reports. */
#include "plugins/coverage/gcovr.h"
#include "plugins/coverage/uncounted.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine/plugin.h>
#include <unistd.h>

enum {
    LARGEST_TEXT = 64 << 20,
    MOST_NAMED = 10
};

static struct arena arena;
static struct gathering gathering = {.arena = &arena};
static struct reports reports;
static bool shows_table;
static bool shows_missing;
static bool counts_branches;
static double least_percent;

static const char *in_scratch(const char *name) {
    return arena_format(&arena, "%s/%s", gathering.scratch, name);
}

static const char *real_path(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_string(&arena, real) : NULL;
}

static int read_report_option(const struct tine_run *run, char *value) {
    const char *kind = strsep(&value, ":");
    const char *place = value && *value ? value : NULL;
    if (text_equal(kind, "html")) {
        reports.html = arena_format(&arena, "%s/index.html", place ? place : "htmlcov");
    } else if (text_equal(kind, "xml")) {
        reports.xml = place ? place : "coverage.xml";
    } else if (!value && (text_equal(kind, "term") || text_equal(kind, "term-missing"))) {
        shows_table = true;
        shows_missing |= text_equal(kind, "term-missing");
    } else {
        return run->fail("--cov-report needs term, term-missing, html[:DIR] or xml[:FILE], not "
                         "'%s%s%s'",
                         kind, value ? ":" : "", value ? value : "");
    }
    return 0;
}

static void remove_scratch(void) {
    if (tree_remove(gathering.scratch) != 0) {
        fprintf(stderr, "runner: cannot remove %s: %s\n", gathering.scratch, strerror(errno));
    }
}

static int make_scratch(const struct tine_run *run) {
    const char *tmp = getenv("TMPDIR");
    char *folder = arena_format(&arena, "%s/tine-coverage-XXXXXX", tmp && *tmp ? tmp : "/tmp");
    gathering.scratch = mkdtemp(folder) ? real_path(folder) : NULL;
    if (!gathering.scratch || atexit(remove_scratch) != 0) {
        return run->fail("--cov: cannot make %s: %s", folder, strerror(errno));
    }
    gathering.counts = in_scratch("counts");
    reports.text = in_scratch("table.txt");
    reports.totals = in_scratch("totals.json");
    if (folder_make(gathering.counts) != 0 || setenv("GCOV_PREFIX", gathering.counts, 1) != 0 ||
        unsetenv("GCOV_PREFIX_STRIP") != 0) {
        return run->fail("--cov: cannot prepare %s: %s", gathering.counts, strerror(errno));
    }
    return 0;
}

/* These split the cases among runs, and may leave a run none, which then passes. */
static int refuse_parts(const struct tine_run *run) {
    static const char *const options[] = {"shard", "lf", "changed"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (run->option(options[i])) {
            return run->fail("--cov-fail-under cannot judge the part of the cases that --%s runs; "
                             "leave that out, or add --cov-fail-under=0",
                             options[i]);
        }
    }
    return 0;
}

static int read_least_percent(const struct tine_run *run) {
    const char *typed = run->option("cov-fail-under");
    if (!typed) {
        return 0;
    }
    char *end = NULL;
    least_percent = strtod(typed, &end);
    end += end > typed && *end == '%';
    if (end == typed || *end || !(least_percent >= 0 && least_percent <= 100)) {
        return run->fail("--cov-fail-under needs a percentage from 0 to 100, not '%s'", typed);
    }
    return least_percent > 0 ? refuse_parts(run) : 0;
}

static int on_configure(struct tine_run *run) {
    const char *folder = run->option("cov");
    if (!folder && (run->option("cov-branch") || run->option("cov-fail-under"))) {
        return run->fail("--cov-branch and --cov-fail-under need --cov");
    }
    folder = folder && *folder ? folder : run->root;
    gathering.root = run->root;
    const char *measured = real_path(arena_format(&arena, "%s/.", folder));
    if (!measured) {
        return run->fail("--cov: cannot measure the folder '%s': %s", folder, strerror(errno));
    }
    gathering.measured = arena_format(&arena, "%s/", text_equal(measured, "/") ? "" : measured);
    const char *kinds = run->option("cov-report");
    for (char *rest = arena_string(&arena, kinds ? kinds : "term"); rest;) {
        if (read_report_option(run, strsep(&rest, ",")) != 0) {
            return -1;
        }
    }
    counts_branches = run->option("cov-branch") != NULL;
    return read_least_percent(run) != 0 ? -1 : make_scratch(run);
}

static const char *read_text(const char *path) {
    struct buffer text = {0};
    const char *kept =
        file_read(&text, path, LARGEST_TEXT) == 0 ? arena_string(&arena, buffer_string(&text)) : "";
    buffer_dispose(&text);
    return kept;
}

/* In gcovr's table the missing lines follow the percentage, and their heading the word "Cover". */
static void drop_missing(char *line) {
    char *percent = strrchr(line, '%');
    char *heading = text_starts_with(line, "File ") ? strstr(line, "  Missing") : NULL;
    if (heading) {
        *heading = '\0';
    } else if (percent && percent[1] == ' ' && !percent[1 + strspn(percent + 1, " 0123456789,-")]) {
        percent[1] = '\0';
    }
}

static int print_table(const char *table) {
    struct buffer out = {0};
    buffer_add_char(&out, '\n');
    const char *heading = strstr(table, "\nFile ");
    for (char *rest = arena_string(&arena, heading ? heading + 1 : table); rest && *rest;) {
        char *line = strsep(&rest, "\n");
        if (!shows_missing) {
            drop_missing(line);
        }
        text_add_visible_line(&out, line, strlen(line));
        buffer_add_char(&out, '\n');
    }
    int status = file_write_all(STDOUT_FILENO, out.bytes, out.size);
    buffer_dispose(&out);
    return status;
}

static void notify(const struct tine_run *run, enum tine_notice_kind kind, const char *text) {
    run->notify(&(struct tine_notice){kind, "", text});
}

/* Newer versions of gcovr tell of their progress too. */
static const char *read_log(const char *path) {
    struct buffer kept = {0};
    char *rest = arena_string(&arena, read_text(path));
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (*line && !text_starts_with(line, "(INFO) ")) {
            buffer_format(&kept, "%s\n", line);
        }
    }
    return arena_take(&arena, &kept);
}

/* A total that leaves code out must not pass for the whole. */
static void tell_of_gap(const struct tine_run *run, const char *text) {
    notify(run, least_percent > 0 ? TINE_NOTICE_ERROR : TINE_NOTICE_WARNING, text);
}

static void tell_of_unread(const struct tine_run *run, const char *table, const char *log) {
    for (size_t i = 0; i < gathering.lost_notes.count; i++) {
        tell_of_gap(run, arena_format(&arena,
                                      "--cov: %s is missing or from another build, so its source "
                                      "is left out; rebuild it",
                                      gathering.lost_notes.items[i]));
    }
    const char *words = arena_format(&arena, "--cov: gcovr says:\n%s", log);
    if (strstr(log, "GCOV produced the following errors")) {
        tell_of_gap(run, words);
    } else if (*log) {
        notify(run, TINE_NOTICE_WARNING, words);
    }
    const char *total = strstr(table, "\nTOTAL ");
    if (total && strtol(total + strlen("\nTOTAL "), NULL, 10) == 0) {
        notify(run, TINE_NOTICE_WARNING,
               arena_format(&arena, "--cov: no source in %s was built with --coverage",
                            gathering.measured));
    }
}

static int tell_of_uncounted(const struct tine_run *run, string_list sources) {
    const char *log = in_scratch("filter-log.txt");
    const char *problem = gcovr_filter(&sources, &gathering, reports.trace, log);
    if (problem) {
        return run->fail("--cov: %s\n%s", problem, read_log(log));
    }
    if (sources.count == 0) {
        return 0;
    }
    struct buffer text = {0};
    buffer_add_string(&text, "--cov: the total leaves out ");
    for (size_t i = 0; i < sources.count && i < MOST_NAMED; i++) {
        buffer_format(&text, "%s%s", i > 0 ? ", " : "", sources.items[i]);
    }
    if (sources.count > MOST_NAMED) {
        buffer_format(&text, " and %zu more", sources.count - MOST_NAMED);
    }
    buffer_add_string(&text, "\nCompile the code under test with --coverage. To leave other code "
                             "out, use --cov=DIR, or `exclude` in gcovr.cfg.");
    tell_of_gap(run, arena_take(&arena, &text));
    return 0;
}

static int make_report_folders(const struct tine_run *run) {
    const char *paths[] = {reports.html, reports.xml};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i] && folder_make_parent(paths[i]) != 0) {
            return run->fail("--cov: cannot write %s: %s", paths[i], strerror(errno));
        }
    }
    return 0;
}

/* A run that -x has stopped fails already, and its total says little. */
static void require_percent(const struct tine_run *run, double percent) {
    bool was_cut_short = run->finished < run->expected && run->status != TINE_EXIT_PASSED;
    if (percent < least_percent && !was_cut_short) {
        notify(run, TINE_NOTICE_ERROR,
               arena_format(&arena, "--cov-fail-under: coverage is %.2f%%, less than %g%%",
                            (int)(percent * 100) / 100.0, least_percent));
    }
}

/* With --cov-branch the total is over lines and branches together, as in coverage.py. */
static int judge_totals(const struct tine_run *run) {
    json_error_t error;
    json_t *totals = json_load_file(reports.totals, 0, &error);
    double lines[2];
    double branches[2];
    bool is_read = totals && json_unpack_ex(totals, &error, 0, "{sFsFsFsF}", "line_covered",
                                            &lines[0], "line_total", &lines[1], "branch_covered",
                                            &branches[0], "branch_total", &branches[1]) == 0;
    json_decref(totals);
    if (!is_read) {
        return run->fail("--cov: cannot read gcovr's totals: %s", error.text);
    }
    double covered = lines[0] + (counts_branches ? branches[0] : 0);
    double all = lines[1] + (counts_branches ? branches[1] : 0);
    require_percent(run, all > 0 ? 100 * covered / all : 0);
    return 0;
}

static int make_reports(const struct tine_run *run, const struct reports *wanted, const char *log) {
    const char *problem = gcovr_report(&gathering, wanted, log);
    if (problem) {
        const char *words = read_log(log);
        return run->fail("--cov: %s%s%s", problem, *words ? ":\n" : "", words);
    }
    if (shows_table && print_table(read_text(wanted->text)) != 0) {
        return run->fail("--cov: cannot write to standard output: %s", strerror(errno));
    }
    return 0;
}

static int write_reports(const struct tine_run *run) {
    const char *log = in_scratch("log.txt");
    string_list uncounted = uncounted_sources(&gathering, run);
    reports.trace = uncounted.count > 0 ? in_scratch("trace.json") : NULL;
    if (make_reports(run, &reports, log) != 0) {
        return -1;
    }
    tell_of_unread(run, read_text(reports.text), read_log(log));
    if (uncounted.count > 0 && tell_of_uncounted(run, uncounted) != 0) {
        return -1;
    }
    struct reports branches = {.text = in_scratch("branches.txt"), .of_branches = true};
    if (counts_branches && shows_table && make_reports(run, &branches, log) != 0) {
        return -1;
    }
    return judge_totals(run);
}

static int on_finish(const struct tine_run *run) {
    if (run->finished == run->outcomes[TINE_SKIPPED] || run->status == TINE_EXIT_INTERRUPTED) {
        if (run->finished > 0 && run->status == TINE_EXIT_PASSED) {
            require_percent(run, 0);
        }
        return 0;
    }
    if (gather_counts(&gathering) != 0) {
        return run->fail("--cov: cannot read the counts in %s: %s", gathering.counts,
                         strerror(errno));
    }
    if (gathering.groups.count == 0 && gathering.lost_notes.count > 0) {
        return run->fail("--cov: %s is missing or from another build; rebuild it",
                         gathering.lost_notes.items[0]);
    }
    if (gathering.groups.count == 0) {
        return run->fail("--cov: nothing was counted; compile and link the code with --coverage");
    }
    if (gather_unloaded(&gathering) != 0) {
        return run->fail("--cov: cannot list the files that were not loaded: %s", strerror(errno));
    }
    return make_report_folders(run) != 0 ? -1 : write_reports(run);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "coverage",
    .configure = on_configure,
    .finish = on_finish,
};
