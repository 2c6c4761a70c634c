#include "runtime/program/listing.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <inttypes.h>
#include <tine.h>

enum {
    LONGEST_FIELD = 2000
};

uint64_t listing_fingerprint(const struct tine_series *series) {
    uint64_t hash = series->is_in_process;
    for (size_t i = 0; i < series->count; i++) {
        struct tine_description test;
        series->describe(series->context, i, &test);
        hash = hash_string(hash_string(hash, test.groups[0]), test.groups[1]);
        hash = hash_string(hash + (uint64_t)test.row, test.name);
    }
    return hash;
}

static void add_visible(struct buffer *line, const char *text) {
    if (text) {
        text_add_visible_line(line, text, strnlen(text, LONGEST_FIELD));
    }
}

static void add_text(struct buffer *line, const char *text) {
    add_visible(line, text);
    buffer_add_char(line, '\t');
}

static void send_line(struct buffer *line) {
    journal_add(&(struct entry){.kind = ENTRY_LISTED, .subject = ""}, "%s", buffer_string(line));
    line->size = 0;
}

/* Neighbouring cases mostly differ only in their names, so the rest is sent when it changes. */
static void add_heading(struct buffer *line, struct tine_description *latest,
                        const struct tine_description *test) {
    if (latest->name && latest->groups[0] == test->groups[0] &&
        latest->groups[1] == test->groups[1] && latest->labels == test->labels &&
        latest->place.file == test->place.file && latest->timeout == test->timeout &&
        latest->has_own_timeout == test->has_own_timeout) {
        return;
    }
    *latest = *test;
    buffer_add_char(line, LISTED_HEADING);
    for (size_t i = 0; i < COUNT_OF(test->groups); i++) {
        add_visible(line, test->groups[i]);
        buffer_add_string(line, test->groups[i] ? "::" : "");
    }
    buffer_add_char(line, '\t');
    add_text(line, test->labels);
    add_text(line, test->place.file);
    /* A whole number reads the same in any locale that `main` may have chosen. */
    buffer_format(line, "%.0f\t%d", test->timeout * 1e9, test->has_own_timeout);
    send_line(line);
}

void tine_adapter_give_up(const char *why) {
    if (!tine_adapter_is_listing()) {
        case_misuse("the tests cannot be told apart: %s", why);
    }
    journal_add(&(struct entry){.kind = ENTRY_LISTED, .subject = ""}, "%c%s", LISTED_OBSTACLE, why);
    case_flag(REPORT_FAILED);
    tine_stop_without_unwinding();
}

void listing_add(const struct tine_series *series) {
    struct buffer line = {0};
    buffer_add_char(&line, LISTED_SERIES);
    add_text(&line, series->name);
    buffer_format(&line, "%" PRIu64 "\t%d\t%d\t%d", listing_fingerprint(series),
                  series->is_divisible, series->keeps_order, series->is_in_process);
    send_line(&line);

    struct tine_description latest = {0};
    for (size_t i = 0; i < series->count; i++) {
        struct tine_description test;
        series->describe(series->context, i, &test);
        add_heading(&line, &latest, &test);
        buffer_format(&line, "%c%d\t", LISTED_CASE, test.place.line);
        add_text(&line, test.function);
        add_visible(&line, test.name);
        if (test.has_row) {
            buffer_format(&line, "[%d]", test.row);
        }
        send_line(&line);
    }
    buffer_dispose(&line);
}
