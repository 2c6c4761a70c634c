/* The checks of tine-regress, as one case for each entry of a config. */
#include "tools/regress/report.h"

#include <stdlib.h>
#include <tine.h>
#include <unistd.h>

enum {
    EVENTS_NAMED = 20
};

MARK_FILE(slow, integration);

static struct arena arena;

static void require_fine(const char *problem) {
    if (problem) {
        FAIL("%s", problem);
    }
}

static const char *config_path(void) {
    const char *path = getenv("TINE_REGRESSION_CONFIG");
    if (path && *path) {
        return path;
    }
    path = tine_source_path(TINE_SITE(TINE_ASSERTS, "config_path", ""), "regression.json");
    if (access(path, F_OK) != 0) {
        SKIP("no config: in suites/regression, copy regression.template.json to regression.json");
    }
    return path;
}

static const struct config *the_config(void) {
    static struct config config;
    static const char *problem;
    if (!config.document && !problem) {
        problem = config_load(&arena, &config, config_path());
    }
    require_fine(problem);
    return &config;
}

static void add_rows(bool has_answer, const char *kind_name) {
    const struct config *config = the_config();
    size_t rows = 0;
    for (size_t i = 0; i < config->entries.count; i++) {
        const struct entry *entry = &config->entries.items[i];
        if ((entry->kind != ENTRY_TRACK) == has_answer) {
            tine_add_row(entry->name, TINE_COPY_OF(entry));
            rows++;
        }
    }
    if (rows == 0) {
        SKIP("the config has no %s", kind_name);
    }
}

PARAMS_FROM(const struct entry *, single_hit) {
    add_rows(true, "single_hit");
}

PARAMS_FROM(const struct entry *, track) {
    add_rows(false, "track");
}

static struct trial run_entry(const struct entry *entry, const char *folder) {
    require_fine(trial_check_input(&arena, the_config(), entry));
    struct trial trial = trial_run(&arena, the_config(), entry, folder);
    require_fine(trial.problem);
    ASSERT_EQ(trial.status, TRIAL_PASSED);
    return trial;
}

TEST(test_single_hit, single_hit, tmp_path) {
    run_entry(single_hit, tmp_path);
}

static void expect_unchanged(const struct trial *before, const struct trial *after) {
    struct comparison comparison = comparison_make(before, after);
    struct report report = {.events_named = EVENTS_NAMED};
    report_add(&report, &comparison);
    NOTE("%s", buffer_string(&report.text));
    EXPECT(comparison.verdict == VERDICT_UNCHANGED);
    report_dispose(&report);
    comparison_dispose(&comparison);
}

TEST(test_track, track, tmp_path) {
    struct trial trial = run_entry(track, tmp_path);
    if (!the_config()->baseline) {
        SKIP("its outputs are usable, but there is nothing to compare them with: set \"baseline\" "
             "in the config to the folder that `tine-regress run` prints");
    }
    static struct archive baseline;
    require_fine(archive_load(&arena, &baseline, the_config()->baseline));
    expect_unchanged(archive_trial(&baseline, track->name), &trial);
}
