#include "plugins/terminal/sections.h"

#include "plugins/report/describe.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <stdlib.h>

/* A case that spends this much longer outside its timed part has both times shown. */
static const double notable_seconds = 0.005;

static int read_report_chars(struct sections *sections, struct tine_run *run) {
    static const char *const asked_by[TINE_OUTCOME_COUNT] = {
        [TINE_PASSED] = "pA",  [TINE_FAILED] = "fFaA", [TINE_ERROR] = "EaA",
        [TINE_XFAIL] = "xaA",  [TINE_XPASS] = "XfFaA", [TINE_SKIPPED] = "sSaA",
        [TINE_FLAKY] = "RfFaA"};
    const char *chars = run->option("report-chars");
    if (!chars) {
        chars = "fE";
    }
    if (chars[strspn(chars, "fFEsSxXRpPaAwN")]) {
        return run->fail("-r %s: the letters are f, E, s, x, X, R, p, P, a, A, w and N", chars);
    }
    const char *reset = strrchr(chars, 'N');
    chars = reset ? reset : chars;
    for (size_t outcome = 0; outcome < TINE_OUTCOME_COUNT; outcome++) {
        sections->lists[outcome] = strpbrk(chars, asked_by[outcome]) != NULL;
    }
    sections->shows_passing_output = strpbrk(chars, "PA") != NULL;
    run->keep_output |= sections->shows_passing_output;
    return 0;
}

int sections_open(struct sections *sections, const struct style *style, struct tine_run *run) {
    *sections = (struct sections){.style = style};
    for (size_t i = 0; i < COUNT_OF(sections->failures); i++) {
        sections->failures[i].shows_each = run->option_count("verbose") > 0;
    }
    const char *durations = run->option("durations");
    if (durations) {
        size_t count = strtoul(durations, NULL, 10);
        sections->most_durations = count > 0 ? count : SIZE_MAX;
    }
    return read_report_chars(sections, run);
}

static void settle(struct sections *sections, struct spool *spool) {
    if (spool_settle(spool) != 0) {
        sections->error = errno;
    }
}

static void add_title(struct sections *sections, struct buffer *out,
                      const struct tine_result *result) {
    const struct tine_finding *failure = describe_first_failure(result);
    struct buffer title = {0};
    if (result->outcome == TINE_ERROR && failure) {
        buffer_format(&title, "ERROR at %s of ", describe_phase(failure->phase));
    }
    buffer_add_string(&title, result->test->name);
    if (result->attempts > 1) {
        buffer_format(&title, " (%d attempts)", result->attempts);
    }
    style_add_rule(out, sections->style, style_outcome_tint(result->outcome), '_',
                   buffer_string(&title));
    buffer_dispose(&title);
}

static enum section section_of_failure(enum tine_outcome outcome) {
    if (outcome == TINE_FLAKY) {
        return SECTION_FLAKY;
    }
    return outcome == TINE_ERROR ? SECTION_ERRORS : SECTION_FAILURES;
}

static void drain_failures(struct sections *sections, enum section section) {
    failures_drain(&sections->details[section].text, &sections->failures[section]);
    settle(sections, &sections->details[section]);
}

static void add_failure(struct sections *sections, const struct tine_run *run,
                        const struct tine_result *result) {
    enum section section = section_of_failure(result->outcome);
    struct failures *failures = &sections->failures[section];
    struct failure *failure = failures_add(failures, result);
    if (!failure) {
        return;
    }
    struct buffer report = {0};
    add_title(sections, &report, result);
    describe_failure(&report, sections->style, result);
    describe_rerun(&report, run, result);
    describe_output(&report, sections->style, result);
    failures_keep(failures, failure, buffer_string(&report));
    buffer_dispose(&report);
    if (failures_are_full(failures)) {
        drain_failures(sections, section);
    }
}

static void add_pass(struct sections *sections, const struct tine_result *result) {
    struct spool *spool = &sections->details[SECTION_PASSES];
    add_title(sections, &spool->text, result);
    describe_output(&spool->text, sections->style, result);
    settle(sections, spool);
}

static void drain_warnings(struct sections *sections) {
    struct spool *spool = &sections->details[SECTION_WARNINGS];
    warnings_drain(&spool->text, &sections->warnings);
    settle(sections, spool);
}

static void add_reference(struct buffer *out, const char *id, const struct tine_finding *finding) {
    style_add(out, finding->text.bytes);
    buffer_add_string(out, " (");
    style_add(out, id);
    buffer_add_string(out, ")\n");
}

static void add_measurement(struct buffer *out, const char *id,
                            const struct tine_finding *finding) {
    style_add(out, id);
    buffer_add_char(out, ' ');
    describe_measurement(out, finding);
}

static void add_finding(struct sections *sections, const char *id,
                        const struct tine_finding *finding) {
    static const struct {
        enum section section;
        void (*add)(struct buffer *out, const char *id, const struct tine_finding *finding);
    } shown[TINE_FINDING_KIND_COUNT] = {
        [TINE_UPDATED_REF] = {SECTION_REFERENCES, add_reference},
        [TINE_MEASUREMENT] = {SECTION_MEASUREMENTS, add_measurement},
    };
    if (finding->kind == TINE_WARNING) {
        warnings_add(&sections->warnings, id, finding);
        if (warnings_are_full(&sections->warnings)) {
            drain_warnings(sections);
        }
    } else if (shown[finding->kind].add) {
        struct spool *spool = &sections->details[shown[finding->kind].section];
        shown[finding->kind].add(&spool->text, id, finding);
        settle(sections, spool);
    }
}

static void add_short_line(struct sections *sections, enum tine_outcome outcome,
                           const char *subject, const char *reason) {
    if (!sections->lists[outcome]) {
        return;
    }
    struct spool *spool = &sections->short_lines[outcome];
    struct buffer *out = &spool->text;
    style_add_tinted(out, sections->style, style_outcome_tint(outcome), tine_outcome_name(outcome));
    if (*subject) {
        buffer_add_char(out, ' ');
        style_add(out, subject);
    }
    if (*reason) {
        buffer_add_string(out, " - ");
        text_add_visible_line(out, reason, strcspn(reason, "\n"));
    }
    buffer_add_char(out, '\n');
    settle(sections, spool);
}

void sections_add_result(struct sections *sections, const struct tine_run *run,
                         const struct tine_result *result) {
    const char *id = result->test->id;
    if (describe_has_failure(result)) {
        add_failure(sections, run, result);
    } else if (sections->shows_passing_output && result->out.size + result->err.size > 0) {
        add_pass(sections, result);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        add_finding(sections, id, &result->findings[i]);
    }
    if (sections->most_durations > 0 && result->attempts > 0) {
        LIST_ADD(&sections->arena, &sections->durations, {id, result->seconds, result->elapsed});
    }
    add_short_line(sections, result->outcome, id, result->reason);
}

static void add_error_notice(struct sections *sections, const struct tine_notice *notice) {
    drain_failures(sections, SECTION_ERRORS);
    struct spool *spool = &sections->details[SECTION_ERRORS];
    struct buffer title = {0};
    buffer_format(&title, "ERROR%s%s%s",
                  notice->kind == TINE_NOTICE_COLLECTION_ERROR ? " collecting" : "",
                  *notice->subject ? " " : "", notice->subject);
    style_add_rule(&spool->text, sections->style, TINT_RED, '_', buffer_string(&title));
    buffer_dispose(&title);
    style_add_lines(&spool->text, sections->style, TINT_RED, "E   ", style_text(notice->text));
    settle(sections, spool);
    add_short_line(sections, TINE_ERROR, notice->subject, notice->text);
}

void sections_add_notice(struct sections *sections, const struct tine_notice *notice) {
    if (describe_is_error(notice)) {
        add_error_notice(sections, notice);
        return;
    }
    bool warns = notice->kind == TINE_NOTICE_WARNING;
    struct spool *spool = &sections->details[warns ? SECTION_WARNINGS : SECTION_INFORMATION];
    describe_notice(&spool->text, notice);
    settle(sections, spool);
}

void sections_show(struct sections *sections, struct screen *screen, enum section section) {
    static const struct {
        const char *title;
        enum tint tint;
    } headings[SECTION_COUNT] = {
        [SECTION_ERRORS] = {"ERRORS", TINT_NONE},
        [SECTION_FAILURES] = {"FAILURES", TINT_NONE},
        [SECTION_FLAKY] = {"passed on a retry", TINT_YELLOW},
        [SECTION_WARNINGS] = {"warnings summary", TINT_YELLOW},
        [SECTION_PASSES] = {"PASSES", TINT_NONE},
        [SECTION_REFERENCES] = {"updated references", TINT_YELLOW},
        [SECTION_MEASUREMENTS] = {"benchmarks", TINT_NONE},
        [SECTION_DURATIONS] = {"slowest durations", TINT_NONE},
    };
    struct spool *spool = &sections->details[section];
    if (!spool_is_empty(spool) && headings[section].title) {
        screen_add_heading(screen, headings[section].tint, headings[section].title);
    }
    screen_add_spool(screen, spool);
    spool_dispose(spool);
}

static int slowest_first(const void *left, const void *right) {
    const struct duration *first = left;
    const struct duration *second = right;
    return ORDER_OF(second->seconds, first->seconds);
}

static void add_durations(struct sections *sections) {
    struct spool *spool = &sections->details[SECTION_DURATIONS];
    struct duration *durations = sections->durations.items;
    size_t count = sections->durations.count;
    LIST_SORT(&sections->durations, slowest_first);
    for (size_t i = 0; i < count && i < sections->most_durations; i++) {
        buffer_format(&spool->text, "%.4fs call     ", durations[i].seconds);
        style_add(&spool->text, durations[i].id);
        if (durations[i].elapsed - durations[i].seconds >= notable_seconds) {
            buffer_format(&spool->text, " (%.4fs in all)", durations[i].elapsed);
        }
        buffer_add_char(&spool->text, '\n');
        settle(sections, spool);
    }
}

static void show_short_summary(struct sections *sections, struct screen *screen) {
    static const enum tine_outcome order[] = {TINE_PASSED, TINE_SKIPPED, TINE_XFAIL, TINE_FLAKY,
                                              TINE_XPASS,  TINE_FAILED,  TINE_ERROR};
    bool has_heading = false;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        struct spool *spool = &sections->short_lines[order[i]];
        if (!has_heading && !spool_is_empty(spool)) {
            screen_add_heading(screen, TINT_CYAN, "short test summary info");
            has_heading = true;
        }
        screen_add_spool(screen, spool);
        spool_dispose(spool);
    }
}

void sections_close(struct sections *sections, struct screen *screen) {
    for (enum section section = 0; section < COUNT_OF(sections->failures); section++) {
        drain_failures(sections, section);
    }
    drain_warnings(sections);
    add_durations(sections);
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        sections_show(sections, screen, section);
    }
    show_short_summary(sections, screen);
    arena_dispose(&sections->arena);
}
