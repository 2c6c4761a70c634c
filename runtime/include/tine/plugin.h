/* Plugins for the runner: options, markers, selection and reports. The manual is docs/plugins.md.
 *
 * A plugin is a shared object that defines `const struct tine_plugin tine_plugin`. It links nothing
 * of Tine's: the runner's services come with `struct tine_run`. Strings are never NULL unless said,
 * and hold whatever bytes the tests gave. Within a version, structs only grow at their end. */
#ifndef TINE_PLUGIN_H
#define TINE_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TINE_PLUGIN_VERSION 1

enum tine_exit {
    TINE_EXIT_PASSED,
    TINE_EXIT_FAILED,
    TINE_EXIT_INTERRUPTED, /* or a collection error */
    TINE_EXIT_INTERNAL,
    TINE_EXIT_USAGE,
    TINE_EXIT_NOTHING_SELECTED
};

enum tine_outcome {
    TINE_PASSED,
    TINE_FAILED,
    TINE_ERROR,
    TINE_SKIPPED,
    TINE_XFAIL,
    TINE_XPASS,
    TINE_FLAKY,
    TINE_OUTCOME_COUNT
};

static inline const char *tine_outcome_name(enum tine_outcome outcome) {
    static const char *const names[] = {"PASSED", "FAILED", "ERROR", "SKIPPED",
                                        "XFAIL",  "XPASS",  "FLAKY"};
    return names[outcome];
}

static inline bool tine_outcome_fails(enum tine_outcome outcome) {
    return outcome == TINE_FAILED || outcome == TINE_ERROR || outcome == TINE_XPASS;
}

enum tine_phase {
    TINE_LOADING,
    TINE_SETUP,
    TINE_BODY,
    TINE_TEARDOWN
};

/* Bytes that may hold NULs; one more follows them. */
struct tine_text {
    const char *bytes;
    size_t size;
};

/* `file` is "" and `line` 0 when unknown. */
struct tine_place {
    const char *file;
    int line;
};

struct tine_marker_argument {
    const char *keyword; /* NULL if it is positional */
    const char *value;   /* without quotes or escapes */
    bool is_string;
};

struct tine_marker {
    const char *name;
    const struct tine_marker_argument *arguments;
    size_t argument_count;
    struct tine_place place;
};

struct tine_case {
    const char *id;                           /* path/test_ring.so::Group::test_name[row] */
    const char *suite;                        /* path/test_ring.so */
    const char *name;                         /* test_name[row] */
    struct tine_place place;                  /* as the compiler was given it */
    const struct tine_marker *const *markers; /* nearest first */
    size_t marker_count;
};

struct tine_frame {
    const char *function; /* "" if unknown */
    const char *object;
    struct tine_place place;
};

enum tine_finding_kind {
    /* These fail the case. */
    TINE_ASSERTION,
    TINE_CRASH,
    TINE_TIMEOUT,
    TINE_EARLY_EXIT,
    TINE_SANITIZER, /* or valgrind */
    TINE_MISUSE,    /* the test could not be run or judged as it is written */
    /* These do not. */
    TINE_SKIP_REASON,
    TINE_NOTE_TEXT,
    TINE_TABLE_ROW,   /* `subject` is the table; only for a case that failed */
    TINE_WARNING,     /* `subject` is the category */
    TINE_ATTACHMENT,  /* `text` is a path, which lasts until the run ends; `subject` a media type */
    TINE_UPDATED_REF, /* `text` is a path */
    TINE_UPDATE_OFFER,
    TINE_MEASUREMENT, /* `subject` is the label; `text` is "median spread samples best" */
    /* In a case of many attempts: what was done in the one whose failures follow. `subject` is the
     * options that rerun only that one, such as "--fail-call 3". */
    TINE_ATTEMPT,
    TINE_FINDING_KIND_COUNT
};

static inline bool tine_finding_fails(enum tine_finding_kind kind) {
    return kind <= TINE_MISUSE;
}

/* The time of one round of a BENCHMARK, in seconds. */
struct tine_measurement {
    double median;
    double spread; /* half the range between the quartiles */
    double best;
    long samples;
};

/* One thing that happened in a case. */
struct tine_finding {
    enum tine_finding_kind kind;
    enum tine_phase phase;
    const char *subject;     /* for a failure, the fixture or file that was at work, or "" */
    struct tine_place place; /* a path to open from the current folder, if the source was found */
    struct tine_text text;   /* the first line is a summary */
    union {
        const struct tine_frame *frames;            /* innermost first */
        const struct tine_measurement *measurement; /* of a TINE_MEASUREMENT, which has no frames */
    };
    size_t frame_count;
};

/* Valid only during the hook that gets it, except for `test`, which lasts for the run. */
struct tine_result {
    const struct tine_case *test;
    enum tine_outcome outcome;
    const char *reason; /* one line: why it failed, was skipped or was expected to fail */
    double seconds;     /* the body, or what lies between the timer calls */
    double elapsed;     /* with function fixtures and teardown */
    int attempts;       /* 0 if it was never started */
    const struct tine_finding *findings; /* of a FLAKY case, those of its last failure */
    size_t finding_count;
    struct tine_text out; /* empty for a clean pass, unless a plugin set `keep_output` */
    struct tine_text err;
    const char *tmp_path; /* "" unless it was kept */
    /* How much of `seconds` went to waiting for a free processor. It is 0 for a case that also
     * slept or blocked, and unless a plugin set `measure_waits`. */
    double waited;
    /* For a case of many attempts: how many things it tried, and what one is, such as "call". For
     * any other case `tried_unit` is NULL. */
    size_t tried;
    const char *tried_unit;
};

enum tine_notice_kind {
    TINE_NOTICE_INFO,
    TINE_NOTICE_WARNING,
    TINE_NOTICE_COLLECTION_ERROR,
    TINE_NOTICE_ERROR /* fails the run, and belongs to no case */
};

struct tine_notice {
    enum tine_notice_kind kind;
    const char *subject; /* a file, or "" */
    const char *text;
};

struct tine_run {
    const char *version;
    const char *command; /* how to call the runner again: quoted, with the options a rerun needs */
    const char *root;
    double started; /* seconds since 1970 */
    int jobs;

    /* The last value given for a long option or a setting; "" for a flag; NULL if absent. */
    const char *(*option)(const char *name);
    /* How many times the option was given. */
    int (*option_count)(const char *name);
    /* Records why a hook is failing, and returns -1 for it to return. */
    __attribute__((format(printf, 1, 2))) int (*fail)(const char *format, ...);
    /* Tells every plugin's `notice` hook. */
    void (*notify)(const struct tine_notice *notice);
    /* Ends the run early, as an interruption does. */
    void (*stop)(const char *reason);

    /* A plugin sets these in `configure` to get the output of cases that pass, and `waited`. */
    bool keep_output;
    bool measure_waits;

    /* From `select` on. That hook may reorder the cases, and drop some by lowering the count. */
    const struct tine_case **cases;
    size_t case_count;
    size_t collected;
    size_t deselected;
    size_t in_other_shards; /* how many of the deselected cases only --shard left out */

    /* Kept current. */
    size_t expected; /* how many results a whole run has: more than the cases, with --repeat */
    size_t finished;
    size_t outcomes[TINE_OUTCOME_COUNT];
    size_t errors; /* notices that are errors */
    size_t warnings;

    /* From `finish` on. */
    double seconds;
    const char *stopped; /* why the run ended early, or "" */
    enum tine_exit status;

    /* Under --shard, from `start` on: a digest of all suites and of the libraries of their own. */
    unsigned long long binaries;

    /* Under --cov, from `select` on: the real paths of the sources that have functions in the
     * suites or in libraries of their own, as far as those tell. Sources of tests are left out. */
    const char *const *sources;
    size_t source_count;
};

struct tine_option {
    const char *name;  /* without dashes */
    const char *value; /* a word for --help such as "FILE", "[FILE]" if optional, NULL for a flag */
    const char *help;
};

struct tine_marker_help {
    const char *name;
    const char *help;
};

/* Any member after `name` may be NULL. A hook returns 0, or `run->fail(...)`; the plugin then gets
 * no more calls and the run exits with status 3 (from `configure`, 4). */
struct tine_plugin {
    int version; /* TINE_PLUGIN_VERSION */
    const char *name;
    const struct tine_option *options;      /* ends with a NULL name */
    const struct tine_marker_help *markers; /* ends with a NULL name */

    int (*configure)(struct tine_run *run);
    int (*select)(struct tine_run *run);
    int (*start)(const struct tine_run *run);
    /* Once for each case, in the order of `cases` at any -j. */
    int (*result)(const struct tine_run *run, const struct tine_result *result);
    /* At any time after `configure`. */
    int (*notice)(const struct tine_run *run, const struct tine_notice *notice);
    /* The runner is about to wait: the time to flush live output. */
    int (*idle)(const struct tine_run *run);
    /* Follows every `start`, even if nothing ran. */
    int (*finish)(const struct tine_run *run);
    /* Under --shard, before `cases` is split: set how long each is likely to take, or leave it 0.
     * Every shard must get the same answer, so `notify` an error if there is none. */
    void (*estimate)(const struct tine_run *run, double *seconds);

    /* A report's hooks are called after those of other plugins, so it gets the notices that they
     * give in `finish`. No hook of a plugin is called after its own `finish`, unless it
     * `can_finish_again`: then it gets later notices too, such as that of a report which could not
     * be written, and after those a second `finish`. */
    bool is_report;
    bool can_finish_again;
};

extern __attribute__((visibility("default"))) const struct tine_plugin tine_plugin;

#ifdef __cplusplus
}
#endif

#endif
