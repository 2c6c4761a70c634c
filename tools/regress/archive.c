#include "tools/regress/archive.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include "plugins/report/revision.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ARCHIVE_VERSION = 1,
};

static const char *const status_names[] = {
    [TRIAL_PASSED] = "passed",
    [TRIAL_WRONG] = "wrong",
    [TRIAL_FAILED] = "failed",
};

static const char *manifest_path(struct arena *arena, const struct archive *archive) {
    return arena_format(arena, "%s/manifest.json", archive->folder);
}

static void allot_trials(struct arena *arena, struct archive *archive) {
    archive->trials = arena_alloc(arena, archive->config.entries.count * sizeof *archive->trials);
}

/* Only one caller's mkdir can succeed, so even runs that start together get a folder each. */
static const char *claim_folder(struct arena *arena, struct archive *archive, const char *name) {
    char parent[PATH_MAX];
    if (folder_make(archive->config.archive) != 0 || !realpath(archive->config.archive, parent)) {
        return input_system_problem(arena, archive->config.archive);
    }
    archive->folder = arena_format(arena, "%s/%s", parent, name);
    for (int attempt = 2; mkdir(archive->folder, 0777) != 0; attempt++) {
        if (errno != EEXIST) {
            return input_system_problem(arena, archive->folder);
        }
        archive->folder = arena_format(arena, "%s/%s-%d", parent, name, attempt);
    }
    return NULL;
}

static const char *format_time(struct arena *arena, const struct tm *time, bool compact) {
    char text[32] = "";
    strftime(text, sizeof text, compact ? "%Y%m%d-%H%M%S" : "%Y-%m-%dT%H:%M:%SZ", time);
    return arena_string(arena, text);
}

const char *archive_begin(struct arena *arena, struct archive *archive) {
    time_t seconds = time(NULL);
    struct tm now = {0};
    gmtime_r(&seconds, &now);
    archive->started = format_time(arena, &now, false);
    struct revision revision = revision_find(archive->config.folder);
    archive->commit = *revision.commit ? arena_string(arena, revision.commit) : NULL;
    archive->dirty = revision.is_dirty;
    allot_trials(arena, archive);

    const char *name = arena_format(arena, "%s-%s", format_time(arena, &now, true), archive->label);
    if (archive->timing) {
        name = arena_format(arena, "%s-%s", name, archive->timing);
    }
    return claim_folder(arena, archive, name);
}

static json_t *pack_results(const struct archive *archive) {
    json_t *results = json_object();
    for (size_t i = 0; i < archive->config.entries.count; i++) {
        const struct trial *trial = &archive->trials[i];
        json_t *result =
            json_pack("{s:s, s:s*, s:s*, s:f}", "status", status_names[trial->status], "problem",
                      trial->problem, "input", trial->fingerprint, "seconds", trial->seconds);
        if (json_object_set_new(results, trial->outputs.entry->name, result) != 0) {
            memory_exhausted();
        }
    }
    return results;
}

const char *archive_finish(struct arena *arena, const struct archive *archive) {
    json_t *manifest =
        json_pack("{s:i, s:s, s:s?, s:s, s:s?, s:b, s:O, s:o}", "version", ARCHIVE_VERSION, "label",
                  archive->label, "timing", archive->timing, "started", archive->started, "commit",
                  archive->commit, "dirty", archive->dirty, "config", archive->config.document,
                  "results", pack_results(archive));
    char *text = json_dumps(manifest, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    if (!text) {
        memory_exhausted();
    }
    const char *path = manifest_path(arena, archive);
    const char *problem =
        file_replace(path, text, strlen(text)) == 0 ? NULL : input_system_problem(arena, path);
    free(text);
    json_decref(manifest);
    return problem;
}

static const char *copy_string(const struct fields *fields, const char *key) {
    const char *text = fields_string(fields, key, NULL);
    return text ? arena_string(fields->arena, text) : NULL;
}

static enum trial_status parse_status(const struct fields *fields) {
    const char *name = fields_required_string(fields, "status");
    for (enum trial_status status = 0; status < COUNT_OF(status_names); status++) {
        if (text_equal(name, status_names[status])) {
            return status;
        }
    }
    fields_reject(fields, "status", "must be passed, wrong or failed");
    return TRIAL_FAILED;
}

static struct trial parse_trial(const struct archive *archive, const struct entry *entry,
                                const struct fields *results) {
    struct fields fields = fields_enter(results, entry->name, fields_get(results, entry->name));
    struct trial trial = {
        .outputs = trial_outputs(fields.arena, &archive->config, entry, archive->folder),
        .status = parse_status(&fields),
        .problem = copy_string(&fields, "problem"),
        .fingerprint = copy_string(&fields, "input"),
        .seconds = fields_number(&fields, "seconds", 0),
    };
    if ((trial.status == TRIAL_PASSED) != (trial.problem == NULL)) {
        fields_reject(&fields, "problem", "does not agree with the status");
    }
    return trial;
}

static void parse_manifest(struct archive *archive, const struct fields *fields) {
    if (fields_number(fields, "version", 0) != ARCHIVE_VERSION) {
        fields_reject(fields, "version", "this tine-regress reads archives of version %d",
                      ARCHIVE_VERSION);
    }
    archive->label = copy_string(fields, "label");
    archive->timing = copy_string(fields, "timing");
    archive->started = copy_string(fields, "started");
    archive->commit = copy_string(fields, "commit");
    archive->dirty = fields_flag(fields, "dirty");

    struct fields config = fields_enter(fields, "config", fields_get(fields, "config"));
    config_parse(&archive->config, &config);
    allot_trials(fields->arena, archive);
    struct fields results = fields_enter(fields, "results", fields_get(fields, "results"));
    for (size_t i = 0; i < archive->config.entries.count; i++) {
        archive->trials[i] = parse_trial(archive, &archive->config.entries.items[i], &results);
    }
}

const char *archive_load(struct arena *arena, struct archive *archive, const char *folder) {
    *archive = (struct archive){.folder = folder};
    const char *path = manifest_path(arena, archive);
    if (access(path, F_OK) != 0) {
        return arena_format(arena, "%s; give the folder of a finished run",
                            input_system_problem(arena, path));
    }
    json_t *manifest = NULL;
    const char *problem = input_read_json(arena, &manifest, path);
    if (!problem) {
        struct fields fields = {arena, &problem, manifest, arena_format(arena, "%s: ", path)};
        parse_manifest(archive, &fields);
    }
    json_decref(manifest);
    return problem;
}

void archive_dispose(struct archive *archive) {
    config_dispose(&archive->config);
}

const struct trial *archive_trial(const struct archive *archive, const char *name) {
    const struct entry *entry = config_entry(&archive->config, name);
    return entry ? &archive->trials[entry - archive->config.entries.items] : NULL;
}
