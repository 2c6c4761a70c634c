#include "harness/judge/teardown.h"

#include "runtime/support/text.h"

static bool has_late_failure(const struct details *details) {
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        if (finding->phase == PHASE_AFTER_CASE && tine_finding_fails(finding->kind)) {
            return true;
        }
    }
    return false;
}

struct details *teardown_split_off(struct details *details) {
    struct details *late = has_late_failure(details) ? details_new() : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < details->findings.count; i++) {
        struct tine_finding finding = details->findings.items[i];
        bool is_late = finding.phase == PHASE_AFTER_CASE;
        finding.phase = is_late ? TINE_TEARDOWN : finding.phase;
        if (is_late && late) {
            LIST_ADD(&late->arena, &late->findings, finding);
        } else {
            details->findings.items[kept++] = finding;
        }
    }
    details->findings.count = kept;
    if (late) {
        details_add_output(late, details->out, details->err);
    }
    return late;
}

static void add_text(struct buffer *out, const char *label, struct tine_text text) {
    if (text.size > 0) {
        buffer_add_string(out, label);
        text_add_visible(out, text.bytes, text.size);
        buffer_add_string(out, text.bytes[text.size - 1] == '\n' ? "" : "\n");
    }
}

static void add_failure(struct buffer *out, const struct tine_finding *failure) {
    buffer_format(out, *failure->subject ? "in the teardown of '%s'" : "in the teardown%s",
                  failure->subject);
    if (*failure->place.file) {
        buffer_format(out, " at %s", place_text(failure->place));
    }
    add_text(out, ": ", failure->text);
    for (size_t i = 0; i < failure->frame_count; i++) {
        const struct tine_frame *frame = &failure->frames[i];
        buffer_format(out, "    #%zu %s at %s\n", i,
                      *frame->function ? frame->function : "a function",
                      *frame->place.file ? place_text(frame->place) : frame->object);
    }
}

const char *teardown_describe(const struct details *details, const char *command, const char *id) {
    static const char *const labels[TINE_FINDING_KIND_COUNT] = {[TINE_NOTE_TEXT] = "note: ",
                                                                [TINE_WARNING] = "warning: ",
                                                                [TINE_ATTACHMENT] = "attachment: "};
    struct buffer out = {0};
    struct buffer context = {0};
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        if (tine_finding_fails(finding->kind)) {
            add_failure(&out, finding);
        } else if (labels[finding->kind]) {
            add_text(&context, labels[finding->kind], finding->text);
        }
    }
    buffer_add_string(&out, buffer_string(&context));
    add_text(&out, "tmp_path: ", (struct tine_text){details->tmp_path, strlen(details->tmp_path)});
    add_text(&out, "Captured stdout:\n", details->out);
    add_text(&out, "Captured stderr:\n", details->err);
    buffer_format(&out, "rerun: %s %s", command, *id == '-' ? "./" : "");
    text_add_shell_word(&out, id);
    buffer_dispose(&context);
    return arena_take(lasting, &out);
}
