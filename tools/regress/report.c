#include "tools/regress/report.h"

#include "runtime/support/text.h"

static const char *const verdict_names[VERDICTS] = {
    [VERDICT_UNCHANGED] = "unchanged",
    [VERDICT_CHANGED] = "changed",
    [VERDICT_FAILED] = "failed",
    [VERDICT_UNUSABLE] = "unusable",
};

/* Names and labels come from users, and must not turn into markup or terminal codes. */
static void add_escaped(const struct report *report, struct buffer *out, const char *text) {
    struct buffer visible = {0};
    text_add_visible_line(&visible, text, strlen(text));
    text_add_escaped(out, buffer_string(&visible), report->markdown ? "\\`*_[]<|&~$#" : "");
    buffer_dispose(&visible);
}

static void add_line(const struct report *report, struct buffer *out, const char *prefix,
                     const char *text) {
    buffer_add_string(out, prefix);
    add_escaped(report, out, text);
    buffer_add_char(out, '\n');
}

static void add_run(struct report *report, const char *side, const struct archive *run) {
    buffer_format(&report->text, "%s%s: ", report->markdown ? "- " : "", side);
    add_escaped(report, &report->text, run->folder);
    if (run->commit) {
        buffer_add_string(&report->text, " at commit ");
        add_escaped(report, &report->text, run->commit);
        buffer_add_string(&report->text, run->dirty ? " with local changes" : "");
    }
    buffer_add_char(&report->text, '\n');
}

static bool has_timing(const struct archive *run, const char *timing) {
    return run->timing && text_equal(run->timing, timing);
}

void report_begin(struct report *report, const struct archive *before,
                  const struct archive *after) {
    add_run(report, "before", before);
    add_run(report, "after", after);
    if (has_timing(before, "AFTER") && has_timing(after, "BEFORE")) {
        buffer_add_string(&report->text, "\nThese runs were made as AFTER and BEFORE: the folders "
                                         "may be the wrong way round.\n");
    }
    buffer_add_char(&report->text, '\n');
    if (report->markdown) {
        buffer_add_string(&report->text,
                          "| Entry | Result | Events | Added | Lost | Shifted "
                          "| Relabelled | Features only | Labels |\n"
                          "| --- | --- | --- | --: | --: | --: | --: | --: | --- |\n");
    }
}

static const char *what_moved(const struct event_diff *diff) {
    bool detection = diff->added + diff->lost + diff->shifted > 0;
    if (diff->relabelled > 0) {
        return detection ? " (detection moved, classification moved)" : " (classification moved)";
    }
    if (detection) {
        return " (detection moved)";
    }
    return diff->features_only > 0 ? " (features moved)" : "";
}

static void add_result(struct buffer *out, const struct comparison *comparison) {
    buffer_format(out, "%s%s", verdict_names[comparison->verdict], what_moved(&comparison->events));
}

static void add_count(struct buffer *out, size_t before, size_t after) {
    buffer_format(out, "%zu->%zu", before, after);
    if (before != after) {
        buffer_format(out, " (%+lld)", (long long)after - (long long)before);
    }
}

static void add_totals(struct report *report, const struct event_diff *diff) {
    for (size_t i = 0; i < diff->totals.count; i++) {
        const struct label_total *total = &diff->totals.items[i];
        buffer_add_string(&report->text, i > 0 ? ", " : "");
        add_escaped(report, &report->text, total->label);
        buffer_add_char(&report->text, ' ');
        add_count(&report->text, total->before, total->after);
    }
}

/* The findings, and then as many events as were asked for. */
static void add_details(const struct report *report, struct buffer *out, const char *prefix,
                        const struct comparison *comparison) {
    for (size_t i = 0; i < comparison->findings.count; i++) {
        add_line(report, out, prefix, comparison->findings.items[i]);
    }
    pair_list changes = comparison->events.changes;
    size_t named = changes.count < report->events_named ? changes.count : report->events_named;
    for (size_t i = 0; i < named; i++) {
        struct arena scratch = {0};
        add_line(report, out, prefix,
                 events_describe_change(&scratch, changes.items[i], comparison->format));
        arena_dispose(&scratch);
    }
    if (named > 0 && named < changes.count) {
        buffer_format(out, "%sand %zu more\n", prefix, changes.count - named);
    }
}

static void add_text_entry(struct report *report, const struct comparison *comparison) {
    const struct event_diff *diff = &comparison->events;
    struct buffer *out = &report->text;
    add_escaped(report, out, comparison->name);
    buffer_add_string(out, ": ");
    add_result(out, comparison);
    if (comparison->format) {
        buffer_add_string(out, "\n  events ");
        add_count(out, diff->before, diff->after);
    }
    if (diff->changes.count > 0) {
        buffer_format(out, ": %zu added, %zu lost, %zu shifted, %zu relabelled, %zu features only",
                      diff->added, diff->lost, diff->shifted, diff->relabelled,
                      diff->features_only);
    }
    buffer_add_string(out, diff->totals.count > 0 ? "\n  " : "");
    add_totals(report, diff);
    buffer_add_char(out, '\n');
    add_details(report, out, "  ", comparison);
}

static void add_table_row(struct report *report, const struct comparison *comparison) {
    const struct event_diff *diff = &comparison->events;
    struct buffer *out = &report->text;
    buffer_add_string(out, "| ");
    add_escaped(report, out, comparison->name);
    buffer_add_string(out, " | ");
    add_result(out, comparison);
    buffer_add_string(out, " | ");
    if (comparison->format) {
        add_count(out, diff->before, diff->after);
        buffer_format(out, " | %zu | %zu | %zu | %zu | %zu | ", diff->added, diff->lost,
                      diff->shifted, diff->relabelled, diff->features_only);
    } else {
        buffer_add_string(out, "| | | | | | ");
    }
    add_totals(report, diff);
    buffer_add_string(out, " |\n");
}

static void add_markdown_entry(struct report *report, const struct comparison *comparison) {
    add_table_row(report, comparison);
    if (comparison->findings.count > 0 ||
        (report->events_named > 0 && comparison->events.changes.count > 0)) {
        add_line(report, &report->details, "\n### ", comparison->name);
        buffer_add_char(&report->details, '\n');
        add_details(report, &report->details, "- ", comparison);
    }
}

void report_add(struct report *report, const struct comparison *comparison) {
    report->verdicts[comparison->verdict]++;
    if (report->markdown) {
        add_markdown_entry(report, comparison);
    } else {
        add_text_entry(report, comparison);
    }
}

void report_end(struct report *report) {
    buffer_add_string(&report->text, buffer_string(&report->details));
    const char *separator = "\n";
    for (int verdict = VERDICTS - 1; verdict >= 0; verdict--) {
        if (report->verdicts[verdict] > 0) {
            buffer_format(&report->text, "%s%zu %s", separator, report->verdicts[verdict],
                          verdict_names[verdict]);
            separator = ", ";
        }
    }
    buffer_add_char(&report->text, '\n');
}

void report_dispose(struct report *report) {
    buffer_dispose(&report->text);
    buffer_dispose(&report->details);
}
