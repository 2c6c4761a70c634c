#include "tools/regress/comparison.h"

#include "runtime/support/parallel.h"
#include "runtime/support/text.h"
#include "tools/regress/documents.h"
#include "tools/regress/sounds.h"

enum {
    BLOCK_SIZE = 65536
};

struct side {
    struct arena *arena;
    const struct outputs *outputs;
    struct events events;
    const char *problem;
};

static void worsen(struct comparison *comparison, enum verdict verdict) {
    comparison->verdict = verdict > comparison->verdict ? verdict : comparison->verdict;
}

PRINTF_LIKE(3, 4)
static void add_finding(struct comparison *comparison, enum verdict verdict, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *finding = arena_vformat(&comparison->arena, format, arguments);
    va_end(arguments);
    LIST_ADD(&comparison->arena, &comparison->findings, finding);
    worsen(comparison, verdict);
}

/* The offset of the first byte that differs, or -1. */
static off_t first_difference(FILE *before, FILE *after) {
    char left[BLOCK_SIZE];
    char right[BLOCK_SIZE];
    for (off_t offset = 0;; offset += BLOCK_SIZE) {
        size_t left_size = fread(left, 1, sizeof left, before);
        size_t right_size = fread(right, 1, sizeof right, after);
        if (left_size != right_size || memcmp(left, right, left_size) != 0) {
            size_t same = 0;
            while (same < left_size && same < right_size && left[same] == right[same]) {
                same++;
            }
            return offset + (off_t)same;
        }
        if (left_size < BLOCK_SIZE) {
            return -1;
        }
    }
}

static struct file_diff compare_bytes(struct arena *arena, const char *before_path,
                                      const char *after_path) {
    FILE *before = fopen(before_path, "rbe");
    if (!before) {
        return (struct file_diff){.problem = input_system_problem(arena, before_path)};
    }
    FILE *after = fopen(after_path, "rbe");
    off_t offset = after ? first_difference(before, after) : -1;
    struct file_diff diff = {0};
    if (!after || ferror(before) || ferror(after)) {
        diff.problem = input_system_problem(arena, ferror(before) ? before_path : after_path);
    } else if (offset >= 0) {
        diff.change = arena_format(arena, "differs from byte %lld", (long long)offset + 1);
    }
    fclose(before);
    if (after) {
        fclose(after);
    }
    return diff;
}

static struct file_diff compare_contents(struct arena *arena, const struct rule *rule,
                                         const char *before, const char *after) {
    struct file_diff bytes = compare_bytes(arena, before, after);
    if (!bytes.change || rule->method == METHOD_BYTES) {
        return bytes;
    }
    if (rule->method == METHOD_NONE) {
        return (struct file_diff){.note = "differs, and is not compared"};
    }
    if (rule->method == METHOD_SOUND || rule->method == METHOD_SAMPLES) {
        return sounds_compare(arena, rule, before, after);
    }
    /* A run need not have held the file to be JSON, so one that is not is no damage. */
    struct file_diff values = documents_compare(arena, rule, before, after);
    if (values.problem) {
        return (struct file_diff){.change =
                                      arena_format(arena, "%s; %s", bytes.change, values.problem)};
    }
    return values;
}

struct output_file {
    const char *path;
    struct rule rule;
};

static void compare_file(struct comparison *comparison, const char *name,
                         const struct output_file *before, const struct output_file *after) {
    struct file_diff diff =
        compare_contents(&comparison->arena, &after->rule, before->path, after->path);
    if (diff.problem) {
        add_finding(comparison, VERDICT_UNUSABLE, "%s", diff.problem);
    } else if (diff.change) {
        add_finding(comparison, VERDICT_CHANGED, "%s: %s", name, diff.change);
    } else if (diff.note) {
        add_finding(comparison, VERDICT_UNCHANGED, "%s: %s", name, diff.note);
    }
}

/* The outputs that are compared as whole files. */
struct file_set {
    string_list names;
    struct map by_name;
};

static struct file_set file_set_of(struct arena *arena, const struct outputs *outputs,
                                   bool without_events) {
    struct file_set files = {0};
    for (size_t i = 0; i < outputs->config->outputs.count; i++) {
        const char *output = outputs->config->outputs.items[i];
        if (!(without_events && outputs_hold_events(outputs, output))) {
            const char *name = outputs_name(arena, outputs, output);
            struct output_file *file = ARENA_NEW(arena, struct output_file);
            file->path = outputs_path(arena, outputs, output);
            file->rule = outputs_rule(arena, outputs, output);
            LIST_ADD(arena, &files.names, name);
            map_set(arena, &files.by_name, name, file);
        }
    }
    return files;
}

static void compare_files(struct comparison *comparison, const struct outputs *before_outputs,
                          const struct outputs *after_outputs) {
    struct arena *arena = &comparison->arena;
    struct file_set before = file_set_of(arena, before_outputs, comparison->format != NULL);
    struct file_set after = file_set_of(arena, after_outputs, comparison->format != NULL);
    for (size_t i = 0; i < before.names.count; i++) {
        const char *name = before.names.items[i];
        const struct output_file *after_file = map_get(&after.by_name, name);
        if (after_file) {
            compare_file(comparison, name, map_get(&before.by_name, name), after_file);
        } else {
            add_finding(comparison, VERDICT_CHANGED, "%s: is no longer an output", name);
        }
    }
    for (size_t i = 0; i < after.names.count; i++) {
        if (!map_get(&before.by_name, after.names.items[i])) {
            add_finding(comparison, VERDICT_CHANGED, "%s: is a new output", after.names.items[i]);
        }
    }
}

static void compare_events(struct comparison *comparison, const struct side *before,
                           const struct side *after) {
    comparison->format = &after->outputs->config->events;
    comparison->events =
        events_diff(&comparison->arena, &before->events, &after->events, comparison->format);
    if (comparison->events.changes.count > 0) {
        worsen(comparison, VERDICT_CHANGED);
    }
    struct labels was = before->events.header;
    struct labels is = after->events.header;
    if (was.count > 0 && is.count > 0 && labels_order(was, is) != 0) {
        add_finding(comparison, VERDICT_CHANGED, "the header names other columns: %.200s -> %.200s",
                    labels_join(&comparison->arena, was, ", "),
                    labels_join(&comparison->arena, is, ", "));
    }
    if (!text_equal(before->events.remainder, after->events.remainder)) {
        add_finding(comparison, VERDICT_CHANGED, "beside the events: %.200s -> %.200s",
                    before->events.remainder, after->events.remainder);
    }
}

static void read_side(void *sides, size_t worker, size_t index) {
    (void)worker;
    struct side *side = (struct side *)sides + index;
    side->problem = outputs_read(side->arena, &side->events, side->outputs, AT_ANY_TIME);
}

static void compare_outputs(struct comparison *comparison, const struct outputs *before,
                            const struct outputs *after) {
    struct side sides[] = {
        {.arena = &comparison->second_arena, .outputs = before},
        {.arena = &comparison->arena, .outputs = after},
    };
    parallel_for(COUNT_OF(sides), COUNT_OF(sides), read_side, sides);
    const char *problem = sides[0].problem ? sides[0].problem : sides[1].problem;
    if (problem) {
        add_finding(comparison, VERDICT_UNUSABLE, "%s", problem);
        return;
    }
    if (before->config->event_output && after->config->event_output) {
        compare_events(comparison, &sides[0], &sides[1]);
    }
    compare_files(comparison, before, after);
}

static void compare_trials(struct comparison *comparison, const struct trial *before,
                           const struct trial *after) {
    if (before->fingerprint && after->fingerprint &&
        !text_equal(before->fingerprint, after->fingerprint)) {
        add_finding(comparison, VERDICT_CHANGED, "the input itself differs between the two runs");
    }
    if (before->status != TRIAL_FAILED && after->status != TRIAL_FAILED) {
        compare_outputs(comparison, &before->outputs, &after->outputs);
    }
}

struct comparison comparison_make(const struct trial *before, const struct trial *after) {
    struct comparison comparison = {.name = (after ? after : before)->outputs.entry->name};
    if (before && before->problem) {
        add_finding(&comparison, VERDICT_CHANGED, "failed before: %s", before->problem);
    }
    if (after && after->problem) {
        add_finding(&comparison, VERDICT_FAILED, "failed after: %s", after->problem);
    }
    if (before && after) {
        compare_trials(&comparison, before, after);
    } else {
        add_finding(&comparison, VERDICT_CHANGED, "only in the run %s",
                    before ? "before" : "after");
    }
    return comparison;
}

void comparison_dispose(struct comparison *comparison) {
    arena_dispose(&comparison->arena);
    arena_dispose(&comparison->second_arena);
}
