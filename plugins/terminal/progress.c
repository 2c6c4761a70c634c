#include "plugins/terminal/progress.h"

#include "runtime/support/text.h"

#include <stdio.h>
#include <sys/param.h>

/* " [ 42%]" and the last column, which some terminals wrap at. */
enum {
    PERCENTAGE_WIDTH = 8
};

static void add_setting(struct buffer *out, const char *label, const char *value) {
    if (value && *value) {
        buffer_format(out, "%s: ", label);
        style_add(out, value);
        buffer_add_char(out, '\n');
    }
}

static void add_collected(struct screen *screen, const struct tine_run *run) {
    struct buffer *out = &screen->pending;
    style_begin(out, &screen->style, TINT_BOLD);
    buffer_format(out, "collected %zu item%s", run->collected, text_plural(run->collected));
    if (run->errors > 0) {
        buffer_format(out, " / %zu error%s", run->errors, text_plural(run->errors));
    }
    if (run->deselected > 0) {
        buffer_format(out, " / %zu deselected / %zu selected", run->deselected, run->case_count);
    }
    style_end(out, &screen->style, TINT_BOLD);
    buffer_add_char(out, '\n');
}

void progress_add_header(struct screen *screen, const struct tine_run *run) {
    struct buffer *out = &screen->pending;
    if (screen->verbosity >= 0) {
        screen_add_heading(screen, TINT_BOLD, "test session starts");
        buffer_format(out, "tine %s, %d job%s\n", run->version, run->jobs,
                      text_plural((size_t)run->jobs));
        add_setting(out, "rootdir", run->root);
        add_setting(out, "configfile", run->option("config"));
        add_collected(screen, run);
    }
    if (screen->verbosity >= 0 || !screen->lists_only) {
        add_setting(out, "shuffle seed", run->option("shuffle"));
        add_setting(out, "example seed", run->option("seed"));
    }
}

void progress_add_listing(struct screen *screen, const struct tine_run *run) {
    struct buffer *out = &screen->pending;
    const char *suite = "";
    for (size_t i = 0; i < run->case_count; i++) {
        const struct tine_case *test = run->cases[i];
        if (screen->verbosity >= 0 && !text_equal(suite, test->suite)) {
            suite = test->suite;
            style_add_tinted(out, &screen->style, TINT_BOLD, suite);
            buffer_add_char(out, '\n');
        }
        buffer_add_string(out, screen->verbosity >= 0 ? "  " : "");
        style_add(out, test->id);
        buffer_add_char(out, '\n');
        screen_flush_if_full(screen);
    }
    if (run->case_count > 0) {
        buffer_add_char(out, '\n');
    }
}

static void add_percentage(const struct progress *progress, struct screen *screen,
                           const struct tine_run *run) {
    struct buffer *out = &screen->pending;
    size_t percent = 100 * progress->shown / MAX(run->expected, progress->shown);
    char text[] = " [  0%]";
    for (char *digit = strchr(text, '0'); percent > 0; percent /= 10) {
        *digit-- = (char)('0' + percent % 10);
    }
    size_t start = screen->style.width - PERCENTAGE_WIDTH;
    buffer_repeat(out, ' ', start - MIN(progress->column, start));
    style_add_tinted(out, &screen->style, screen_run_tint(run), text);
}

void progress_end_line(struct progress *progress, struct screen *screen,
                       const struct tine_run *run) {
    if (progress->column == 0) {
        return;
    }
    if (!screen->is_shared) {
        add_percentage(progress, screen, run);
    }
    buffer_add_char(&screen->pending, '\n');
    progress->column = 0;
}

static void add_words(struct progress *progress, struct screen *screen, enum tint tint,
                      const char *words) {
    struct buffer *out = &screen->pending;
    style_begin(out, &screen->style, tint);
    size_t start = out->size;
    style_add(out, words);
    progress->column += style_width_since(out, start);
    style_end(out, &screen->style, tint);
}

static void add_line(struct progress *progress, struct screen *screen, const struct tine_run *run,
                     const struct tine_result *result) {
    if (screen->is_shared) {
        /* The case's own output may have left a line open. */
        buffer_add_char(&screen->pending, '\n');
    }
    add_words(progress, screen, TINT_NONE, result->test->id);
    add_words(progress, screen, TINT_NONE, " ");
    add_words(progress, screen, style_outcome_tint(result->outcome),
              tine_outcome_name(result->outcome));
    bool has_excuse = result->outcome == TINE_SKIPPED || result->outcome == TINE_XFAIL;
    if (has_excuse && *result->reason) {
        add_words(progress, screen, TINT_NONE, " (");
        add_words(progress, screen, TINT_NONE, result->reason);
        add_words(progress, screen, TINT_NONE, ")");
    }
    if (result->tried_unit) {
        char tried[64];
        snprintf(tried, sizeof tried, " (%zu %s%s)", result->tried, result->tried_unit,
                 text_plural(result->tried));
        add_words(progress, screen, TINT_NONE, tried);
    }
    progress->shown++;
    progress_end_line(progress, screen, run);
}

static bool starts_a_suite(const struct progress *progress, const char *suite) {
    return suite != progress->suite && !(progress->suite && text_equal(suite, progress->suite));
}

static void add_letter(struct progress *progress, struct screen *screen, const struct tine_run *run,
                       const struct tine_result *result) {
    static const char letters[TINE_OUTCOME_COUNT + 1] = ".FEsxXR";
    if (screen->verbosity == 0 && starts_a_suite(progress, result->test->suite)) {
        progress_end_line(progress, screen, run);
        progress->suite = result->test->suite;
        add_words(progress, screen, TINT_NONE, progress->suite);
        add_words(progress, screen, TINT_NONE, " ");
    }
    enum tint tint = style_outcome_tint(result->outcome);
    style_begin(&screen->pending, &screen->style, tint);
    buffer_add_char(&screen->pending, letters[result->outcome]);
    style_end(&screen->pending, &screen->style, tint);
    progress->shown++;
    if (++progress->column + PERCENTAGE_WIDTH >= screen->style.width) {
        progress_end_line(progress, screen, run);
    }
}

void progress_add_result(struct progress *progress, struct screen *screen,
                         const struct tine_run *run, const struct tine_result *result) {
    if (screen->verbosity > 0) {
        add_line(progress, screen, run, result);
    } else {
        add_letter(progress, screen, run, result);
    }
}
