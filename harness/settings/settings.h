/* The command line and tine.ini, read into one value. Bad usage ends the program with status 4. */
#ifndef HARNESS_SETTINGS_SETTINGS_H
#define HARNESS_SETTINGS_SETTINGS_H

#include "harness/harness.h"

enum action {
    ACTION_RUN,
    ACTION_COLLECT_ONLY,
    ACTION_MARKERS,
    ACTION_FIXTURES,
    ACTION_SETUP_PLAN,
    ACTION_UNTESTED
};

enum isolation {
    ISOLATE_CASE,
    ISOLATE_FORK,
    ISOLATE_SUITE
};

enum {
    MOST_EXAMPLES = 1000000000,
    HIGHEST_LEVEL = 10
};

struct shard {
    size_t number; /* from 1 */
    size_t count;
};

/* A plugin named by -p, by `plugins`, or by an option that needs it. */
struct plugin_file {
    const char *path;                /* absolute */
    const struct tine_plugin *hooks; /* NULL if it only has fixtures */
};

struct settings {
    const char *folder;      /* the current one, absolute */
    const char *root;        /* absolute */
    const char *config_path; /* NULL without a tine.ini */
    const char *command;     /* see struct tine_run */
    enum action action;

    string_list targets; /* paths and ids as typed; else `testpaths`, made absolute; else "." */
    bool has_typed_targets;
    bool has_named_targets; /* typed, or under `testpaths` */
    string_list ignored;
    string_list deselected;
    string_list not_tests;
    const char *marker_expression;  /* "" if absent */
    const char *keyword_expression; /* "" if absent */
    int level;                      /* 10 if absent */
    size_t limit;                   /* SIZE_MAX if absent */
    struct shard shard;             /* 1/1 if absent */
    bool external;

    LIST(struct tine_marker_help) markers; /* from [markers] and from plugins */
    bool strict_markers;
    bool require_assertions;
    bool continue_on_collection_errors;

    int jobs;              /* 1 under -s and --gdb */
    size_t maxfail;        /* 0 for no limit */
    double forced_timeout; /* --timeout, or 0 */
    double timeout;        /* the setting, or 60 */
    enum isolation isolation;
    bool shuffle;
    uint64_t seed; /* chosen if not given */
    int repeat;    /* at least 1 */
    int retries;
    bool no_capture;
    bool gdb;
    bool valgrind;
    bool update_refs;
    bool leaks;
    bool fail_allocations;
    bool fail_io;
    int fail_call; /* 0 for each in turn */

    size_t examples;       /* for each property; 0 if absent */
    uint64_t example_seed; /* 0 if absent */
    const char *replay;    /* the code of an example, or NULL */

    LIST(struct plugin_file) plugins;
};

/* Reads the settings and loads the plugins that they name. Handles --help and --version. */
const struct settings *settings_read(int argc, char **argv);

/* Any option or setting by its long name, as struct tine_run offers them. Short options count
 * under these names: -q "quiet", -v "verbose", -r "report-chars", -s "no-capture". "config"
 * is the path of the tine.ini in use, and "shuffle" the seed. The values of --cov-report come
 * joined by commas, and the words of a setting quoted as for a shell. */
const char *settings_option(const char *name);
int settings_option_count(const char *name);

/* The words of a key of tine.ini; none if it is not set. */
string_list settings_words(const char *key);

/* Whether one of that key's patterns matches the suite's file name, or its path from the root. */
bool settings_name_suite(const struct settings *given, const char *key, const char *path);

/* Whether the cases that a framework would run in one process each get a clean state. */
bool settings_keep_cases_apart(const struct settings *given);

#endif
