/* --tap: version 13 of the Test Anything Protocol, the newest that `prove` reads everywhere. */
#include "plugins/report/describe.h"
#include "plugins/report/document.h"
#include "runtime/support/text.h"

static struct document document = {.option = "tap"};
static struct buffer *const out = &document.body.text;
static struct buffer scratch;
static size_t points;

/* An unescaped # would start a directive, which can turn a failure into a skip. */
static void add_escaped(const char *text) {
    scratch.size = 0;
    style_add(&scratch, text);
    text_add_escaped(out, buffer_string(&scratch), "#\\");
}

static void add_point(bool is_ok, const char *name, const char *directive, const char *reason) {
    buffer_format(out, "%s %zu - ", is_ok ? "ok" : "not ok", ++points);
    add_escaped(name);
    if (directive) {
        buffer_format(out, " # %s ", directive);
        style_add(out, reason);
    }
    buffer_add_char(out, '\n');
}

static void add_comments(struct tine_text text) {
    style_add_lines(out, &style_plain, TINT_NONE, "# ", text);
}

static int on_configure(struct tine_run *run) {
    points = 0;
    return document_check(&document, run);
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    static const char *const directives[TINE_OUTCOME_COUNT] = {
        [TINE_SKIPPED] = "SKIP", [TINE_XFAIL] = "TODO"};
    bool is_ok = !tine_outcome_fails(result->outcome) && result->outcome != TINE_XFAIL;
    add_point(is_ok, result->test->id, directives[result->outcome], result->reason);
    if (describe_has_failure(result)) {
        scratch.size = 0;
        buffer_format(&scratch, "%s\n", tine_outcome_name(result->outcome));
        describe_failure(&scratch, &style_plain, result);
        describe_output(&scratch, &style_plain, result);
        add_comments((struct tine_text){scratch.bytes, scratch.size});
    }
    return document_settle(&document, run);
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    if (describe_is_error(notice)) {
        add_point(false, *notice->subject ? notice->subject : "the run", NULL, NULL);
        add_comments(style_text(notice->text));
    }
    return document_settle(&document, run);
}

static int on_finish(const struct tine_run *run) {
    const char *unfinished = describe_unfinished(run);
    if (unfinished) {
        add_point(false, unfinished, NULL, NULL);
    }
    if (*run->stopped) {
        buffer_add_string(&document.tail, "Bail out! ");
        style_add(&document.tail, run->stopped);
        buffer_add_char(&document.tail, '\n');
    }
    buffer_format(&document.head, "TAP version 13\n1..%zu%s\n", points,
                  points == 0 ? " # SKIP nothing to run" : "");
    buffer_dispose(&scratch);
    return document_save(&document, run);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "tap",
    .is_report = true,
    .can_finish_again = true,
    .configure = on_configure,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
};
