#include "plugins/html/page.h"

#include "plugins/html/attachment.h"
#include "plugins/html/trends.h"
#include "plugins/json/emit.h"
#include "plugins/report/describe.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#define EMBED(name, file)                                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"plugins/html/web/" file "\"\n" \
            ".byte 0\n.popsection\n.globl " #name "\n.hidden " #name);                 \
    extern __attribute__((visibility("hidden"))) const char(name)[]

EMBED(page_markup, "page.html");
EMBED(page_styles, "page.css");
EMBED(page_script, "page.js");

enum {
    MOST_FAILURE_BYTES = 24 << 20,
    MOST_OTHER_BYTES = 8 << 20,
    LONGEST_ATTEMPT = 400 /* in a row; the details have all of it */
};

/* Inside a script element only "<" has a meaning, and in JSON it stands only inside strings. */
static void move_record(struct page *page, struct buffer *out) {
    emit_line_end(&page->record);
    for (const char *rest = buffer_string(&page->record); *rest;) {
        size_t plain = strcspn(rest, "<");
        buffer_add(out, rest, plain);
        rest += plain;
        if (*rest) {
            buffer_add_string(out, "\\u003c");
            rest++;
        }
    }
    page->record.size = 0;
}

static void end_line(struct page *page) {
    move_record(page, &page->document.body.text);
    page->line_count++;
}

static void add_gathered_text(struct page *page, const char *key) {
    if (page->text.size > 0) {
        emit_text(&page->record, key, (struct tine_text){page->text.bytes, page->text.size});
    }
    page->text.size = 0;
}

static void gather_details(struct buffer *text, const struct tine_run *run,
                           const struct tine_result *result) {
    if (result->outcome == TINE_SKIPPED || result->outcome == TINE_XFAIL) {
        const char *label = result->outcome == TINE_SKIPPED ? "skipped: " : "expected to fail: ";
        style_add_lines(text, &style_plain, TINT_NONE, label, style_text(result->reason));
    }
    if (describe_has_failure(result) || describe_first_failure(result)) {
        describe_failure(text, &style_plain, result);
        describe_rerun(text, run, result);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct tine_finding *finding = &result->findings[i];
        if (finding->kind == TINE_MEASUREMENT) {
            describe_measurement(text, finding);
        } else if (finding->kind == TINE_WARNING) {
            style_add_lines(text, &style_plain, TINT_NONE, "warning: ", finding->text);
        }
    }
    describe_output(text, &style_plain, result);
}

static void add_details(struct page *page, const struct tine_run *run,
                        const struct tine_result *result) {
    bool has_failure = describe_has_failure(result);
    size_t *used = has_failure ? &page->failure_bytes : &page->other_bytes;
    gather_details(&page->text, run, result);
    if (page->text.size > 0 && *used > (has_failure ? MOST_FAILURE_BYTES : MOST_OTHER_BYTES)) {
        emit_bool(&page->record, "isCut", true);
        page->text.size = 0;
    }
    *used += page->text.size;
    add_gathered_text(page, "details");
}

static void add_attachments(struct page *page, const struct tine_result *result) {
    emit_array(&page->record, "attachments");
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind == TINE_ATTACHMENT) {
            attachment_add(&page->record, &result->findings[i], &page->attachment_bytes);
        }
    }
    emit_array_end(&page->record);
}

/* For a sweep or a property: how much it tried, and the first call or example that failed. */
static void add_attempts(struct buffer *record, const struct tine_result *result) {
    if (result->tried_unit) {
        emit_count(record, "tried", result->tried);
        emit_string(record, "unit", result->tried_unit);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind == TINE_ATTEMPT) {
            struct tine_text text = result->findings[i].text;
            text.size = MIN(text.size, LONGEST_ATTEMPT);
            emit_text(record, "attempt", text);
            return;
        }
    }
}

static void add_extras(struct page *page, const struct tine_run *run,
                       const struct tine_result *result) {
    emit_object(&page->record, NULL);
    describe_markers(&page->text, result->test);
    add_gathered_text(page, "markers");
    buffer_add_string(&page->text, result->reason);
    add_gathered_text(page, "reason");
    if (result->waited > 0) {
        emit_real(&page->record, "waited", result->waited);
    }
    add_attempts(&page->record, result);
    add_details(page, run, result);
    if (result->finding_count > 0) {
        add_attachments(page, result);
    }
    emit_object_end(&page->record);
}

static bool has_extras(const struct tine_result *result) {
    return result->outcome != TINE_PASSED || result->waited > 0 || result->tried_unit ||
           result->test->marker_count + result->finding_count > 0 ||
           result->out.size + result->err.size > 0;
}

/* The time that trends have too. A case that never finished its body has only the other. */
static size_t nanoseconds_of(const struct tine_result *result) {
    double seconds = result->seconds > 0 || result->outcome == TINE_PASSED
                         ? result->seconds - result->waited
                         : result->elapsed;
    return seconds > 0 ? (size_t)llround(seconds * 1e9) : 0;
}

/* [id, outcome, nanoseconds], and an object if there is more to say. */
void page_add_result(struct page *page, const struct tine_run *run,
                     const struct tine_result *result) {
    emit_array(&page->record, NULL);
    emit_string(&page->record, NULL, result->test->id);
    emit_count(&page->record, NULL, result->outcome);
    emit_count(&page->record, NULL, nanoseconds_of(result));
    if (has_extras(result)) {
        add_extras(page, run, result);
    }
    emit_array_end(&page->record);
    end_line(page);
}

void page_add_notice(struct page *page, const struct tine_notice *notice) {
    emit_object(&page->record, NULL);
    emit_bool(&page->record, "isError", describe_is_error(notice));
    describe_notice(&page->text, notice);
    add_gathered_text(page, "text");
    emit_object_end(&page->record);
    end_line(page);
}

void page_end_run(struct page *page, const struct tine_run *run, struct run_facts facts) {
    struct buffer *record = &page->record;
    emit_object(record, NULL);
    emit_count(record, "end", page->line_count);
    emit_seconds(record, "started", run->started);
    emit_seconds(record, "seconds", run->seconds);
    emit_count(record, "status", run->status);
    emit_bool(record, "hasOutput", run->keep_output);
    emit_string(record, "summary", facts.summary);
    emit_string(record, "machine", facts.machine);
    emit_string(record, "stopped", *run->stopped ? run->stopped : describe_unfinished(run));
    if (facts.history) {
        trends_add(record, facts.history, facts.id);
    }
    emit_object_end(record);
    move_record(page, &page->runs);
}

int page_save(struct page *page, const struct tine_run *run) {
    buffer_format(&page->document.head,
                  "%s<style>\n%s</style>\n<script type=\"application/jsonl\" id=\"lines\">\n",
                  page_markup, page_styles);
    buffer_format(&page->document.tail,
                  "</script>\n<script type=\"application/jsonl\" id=\"ends\">\n%s</script>\n"
                  "<script>\n%s</script>\n",
                  buffer_string(&page->runs), page_script);
    page->runs.size = 0;
    return document_save(&page->document, run);
}
