#include "plugins/report/describe.h"

#include "plugins/report/source.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <string.h>

enum tine_outcome describe_read_outcome(const char *name) {
    for (enum tine_outcome outcome = 0; outcome < TINE_OUTCOME_COUNT; outcome++) {
        if (text_equal(tine_outcome_name(outcome), name)) {
            return outcome;
        }
    }
    return TINE_ERROR;
}

const struct tine_finding *describe_first_failure(const struct tine_result *result) {
    for (size_t i = 0; i < result->finding_count; i++) {
        if (tine_finding_fails(result->findings[i].kind)) {
            return &result->findings[i];
        }
    }
    return NULL;
}

struct tine_place describe_place(const struct tine_result *result) {
    const struct tine_finding *failure = describe_first_failure(result);
    return failure && *failure->place.file ? failure->place : result->test->place;
}

bool describe_has_failure(const struct tine_result *result) {
    return tine_outcome_fails(result->outcome) || result->outcome == TINE_FLAKY;
}

const char *describe_phase(enum tine_phase phase) {
    static const char *const names[] = {"loading", "setup", "body", "teardown"};
    return names[phase];
}

static void add_origin(struct buffer *out, const struct style *style,
                       const struct tine_finding *finding, const char *test) {
    if (*finding->place.file) {
        style_begin(out, style, TINT_BOLD);
        style_add_place(out, finding->place);
        style_end(out, style, TINT_BOLD);
        buffer_add_string(out, ": ");
    }
    if (finding->phase == TINE_BODY) {
        buffer_add_string(out, "in ");
    } else if (finding->phase == TINE_LOADING) {
        buffer_add_string(out, "while loading ");
    } else {
        buffer_format(out, "at %s of %s", describe_phase(finding->phase),
                      *finding->subject ? "fixture " : "");
    }
    style_add(out, *finding->subject ? finding->subject : test);
    buffer_add_char(out, '\n');
}

static void add_frame(struct buffer *out, const struct tine_frame *frame, size_t depth) {
    buffer_format(out, "    #%zu ", depth);
    style_add(out, *frame->function ? frame->function : "a function");
    if (*frame->place.file) {
        buffer_add_string(out, " at ");
        style_add_place(out, frame->place);
    } else if (*frame->object) {
        buffer_add_string(out, " in ");
        style_add(out, frame->object);
    }
    buffer_add_char(out, '\n');
}

static bool is_same_frame(const struct tine_frame *left, const struct tine_frame *right) {
    return *left->function && strcmp(left->function, right->function) == 0 &&
           strcmp(left->place.file, right->place.file) == 0 &&
           left->place.line == right->place.line;
}

/* A recursion is shown once. */
static void add_frames(struct buffer *out, const struct tine_frame *frames, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_frame(out, &frames[i], i);
        size_t repeats = 0;
        while (i + repeats + 1 < count && is_same_frame(&frames[i], &frames[i + repeats + 1])) {
            repeats++;
        }
        if (repeats > 1) {
            buffer_format(out, "    [the same frame %zu more times]\n", repeats);
            i += repeats;
        }
    }
}

static void add_failure(struct buffer *out, const struct style *style,
                        const struct tine_finding *finding, const char *test) {
    add_origin(out, style, finding, test);
    struct span source = source_line(finding->place);
    style_add_lines(out, style, TINT_NONE, ">   ", (struct tine_text){source.start, source.size});
    style_add_lines(out, style, TINT_RED, "E   ", finding->text);
    add_frames(out, finding->frames, finding->frame_count);
    buffer_add_char(out, '\n');
}

static void add_attempt(struct buffer *out, const struct style *style,
                        const struct tine_finding *finding) {
    style_add_lines(out, style, TINT_BOLD, "", finding->text);
    add_frames(out, finding->frames, finding->frame_count);
    buffer_add_char(out, '\n');
}

static void add_context(struct buffer *out, const struct tine_finding *finding) {
    if (finding->kind == TINE_TABLE_ROW) {
        buffer_add_string(out, "row: ");
        style_add(out, finding->subject);
        buffer_add_string(out, " = ");
    } else if (finding->kind == TINE_NOTE_TEXT) {
        buffer_add_string(out, "note: ");
    } else if (finding->kind == TINE_ATTACHMENT) {
        buffer_add_string(out, "attachment: ");
    } else {
        return;
    }
    text_add_visible(out, finding->text.bytes, finding->text.size);
    if (finding->frame_count > 0 && *finding->place.file) {
        buffer_add_string(out, " at ");
        style_add_place(out, finding->place);
    }
    buffer_add_char(out, '\n');
}

static void add_bare_reason(struct buffer *out, const struct style *style,
                            const struct tine_result *result) {
    if (result->outcome == TINE_XPASS) {
        style_add_lines(out, style, TINT_RED, "E   ", style_text("passed, but is marked xfail"));
    }
    style_add_lines(out, style, TINT_RED, "E   ", style_text(result->reason));
    buffer_add_char(out, '\n');
}

void describe_failure(struct buffer *out, const struct style *style,
                      const struct tine_result *result) {
    if (!describe_first_failure(result)) {
        add_bare_reason(out, style, result);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        if (tine_finding_fails(result->findings[i].kind)) {
            add_failure(out, style, &result->findings[i], result->test->name);
        } else if (result->findings[i].kind == TINE_ATTEMPT) {
            add_attempt(out, style, &result->findings[i]);
        }
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        add_context(out, &result->findings[i]);
    }
    if (*result->tmp_path) {
        buffer_add_string(out, "tmp_path: ");
        style_add(out, result->tmp_path);
        buffer_add_char(out, '\n');
    }
}

static void add_stream(struct buffer *out, const struct style *style, const char *title,
                       struct tine_text text) {
    if (text.size > 0) {
        style_add_rule(out, style, TINT_NONE, '-', title);
        style_add_lines(out, style, TINT_NONE, "", text);
    }
}

void describe_output(struct buffer *out, const struct style *style,
                     const struct tine_result *result) {
    add_stream(out, style, "Captured stdout", result->out);
    add_stream(out, style, "Captured stderr", result->err);
}

static void add_command(struct buffer *out, const char *label, const char *command,
                        const char *options, const char *id) {
    struct buffer word = {0};
    text_add_shell_word(&word, id);
    buffer_add_string(out, label);
    style_add(out, command);
    buffer_add_string(out, *options ? " " : "");
    style_add(out, options);
    /* A path that starts with a dash would be read as an option. */
    buffer_add_string(out, *id == '-' ? " ./" : " ");
    style_add(out, buffer_string(&word));
    buffer_add_char(out, '\n');
    buffer_dispose(&word);
}

void describe_rerun(struct buffer *out, const struct tine_run *run,
                    const struct tine_result *result) {
    size_t start = out->size;
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind == TINE_ATTEMPT) {
            add_command(out, "rerun: ", run->command, result->findings[i].subject,
                        result->test->id);
        }
    }
    if (out->size == start) {
        add_command(out, "rerun: ", run->command, "", result->test->id);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind == TINE_UPDATE_OFFER) {
            add_command(out, "if the change is meant: ", run->command, "--update-refs",
                        result->test->id);
            return;
        }
    }
}

void describe_measurement(struct buffer *out, const struct tine_finding *finding) {
    struct tine_measurement measurement = *finding->measurement;
    buffer_add_char(out, '"');
    style_add(out, finding->subject);
    buffer_add_string(out, "\": median ");
    style_add_seconds(out, measurement.median);
    buffer_add_string(out, ", spread ");
    style_add_seconds(out, measurement.spread);
    buffer_format(out, ", %ld samples\n", measurement.samples);
}

bool describe_marker_is_new(const struct tine_case *test, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (text_equal(test->markers[i]->name, test->markers[index]->name)) {
            return false;
        }
    }
    return true;
}

void describe_markers(struct buffer *out, const struct tine_case *test) {
    for (size_t i = 0; i < test->marker_count; i++) {
        if (describe_marker_is_new(test, i)) {
            buffer_add_string(out, i > 0 ? " " : "");
            style_add(out, test->markers[i]->name);
        }
    }
}

void describe_notice(struct buffer *out, const struct tine_notice *notice) {
    if (*notice->subject) {
        style_add(out, notice->subject);
        buffer_add_string(out, *notice->text ? ": " : "\n");
    }
    style_add_lines(out, &style_plain, TINT_NONE, "", style_text(notice->text));
}

bool describe_any_failure(const struct tine_run *run) {
    const size_t *outcomes = run->outcomes;
    return outcomes[TINE_FAILED] + outcomes[TINE_ERROR] + outcomes[TINE_XPASS] + run->errors > 0;
}

void describe_totals(struct buffer *out, const struct tine_run *run) {
    size_t errors = run->outcomes[TINE_ERROR] + run->errors;
    const struct {
        size_t count;
        const char *word;
    } parts[] = {
        {run->outcomes[TINE_FAILED], "failed"},
        {run->outcomes[TINE_PASSED], "passed"},
        {run->outcomes[TINE_SKIPPED], "skipped"},
        {run->deselected, "deselected"},
        {run->outcomes[TINE_XFAIL], "xfailed"},
        {run->outcomes[TINE_XPASS], "xpassed"},
        {run->warnings, run->warnings == 1 ? "warning" : "warnings"},
        {errors, errors == 1 ? "error" : "errors"},
        {run->outcomes[TINE_FLAKY], "flaky"},
    };
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count > 0) {
            buffer_format(out, "%s%zu %s", separator, parts[i].count, parts[i].word);
            separator = ", ";
        }
    }
    if (run->status == TINE_EXIT_INTERRUPTED && !describe_any_failure(run)) {
        buffer_format(out, "%sinterrupted", separator);
    } else if (!*separator) {
        buffer_add_string(out, "no tests ran");
    }
}

const char *describe_unfinished(const struct tine_run *run) {
    if (run->status == TINE_EXIT_PASSED || describe_any_failure(run)) {
        return NULL;
    }
    if (*run->stopped) {
        return run->stopped;
    }
    return run->status == TINE_EXIT_NOTHING_SELECTED ? "no tests were selected"
                                                     : "the run did not end well";
}

bool describe_is_error(const struct tine_notice *notice) {
    return notice->kind == TINE_NOTICE_COLLECTION_ERROR || notice->kind == TINE_NOTICE_ERROR;
}
