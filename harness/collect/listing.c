#include "harness/collect/listing.h"

#include "harness/collect/labels.h"
#include "harness/collect/rows.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <stdlib.h>

#define LONGEST_TIMEOUT 1e9

struct reader {
    struct module *suite;
    const struct settings *settings;
    struct series *series;
    struct test heading; /* what the next tests have in common */
    size_t first_test;
};

static const char *take_field(char **rest) {
    const char *field = strsep(rest, "\t");
    return field ? field : "";
}

static void read_series(struct reader *reader, char *rest) {
    struct program *program = reader->suite->program;
    struct series *series = ARENA_NEW(lasting, struct series);
    const char *name = take_field(&rest);
    series->name = *name ? name : reader->suite->shown;
    series->fingerprint = strtoull(take_field(&rest), NULL, 10);
    series->is_divisible = *take_field(&rest) == '1';
    series->keeps_order = *take_field(&rest) == '1';
    program->shares_process |=
        *take_field(&rest) == '1' && !settings_keep_cases_apart(reader->settings);
    LIST_ADD(lasting, &program->series, series);
    series->number = program->series.count;
    reader->series = series;
    reader->heading = (struct test){0};
}

static marker_list read_labels(const struct settings *settings, const char *text) {
    marker_list markers = {0};
    string_list names = string_split(text, " ");
    for (size_t i = 0; i < names.count; i++) {
        labels_add(&markers, settings, names.items[i]);
    }
    return markers;
}

static void read_heading(struct reader *reader, char *rest) {
    struct test *test = &reader->heading;
    test->groups = take_field(&rest);
    test->markers = read_labels(reader->settings, take_field(&rest));
    if (reader->suite->command) {
        markers_append(&test->markers, &reader->suite->command->labels);
    }
    test->origin.place.file = take_field(&rest);
    test->origin.unit = test->origin.place.file;
    double timeout = strtod(take_field(&rest), NULL) / SECOND;
    test->listed.timeout = timeout < LONGEST_TIMEOUT ? timeout : 0;
    test->listed.has_own_timeout = *take_field(&rest) == '1';
    test->listed.series = reader->series;
    test->suite = reader->suite;
    test->arguments = "";
    test->recipe = reader->suite->empty_recipe;
}

static void read_case(struct reader *reader, char *rest) {
    struct test *test = ARENA_NEW(lasting, struct test);
    *test = reader->heading;
    test->origin.place.line = (int)strtol(take_field(&rest), NULL, 10);
    test->listed.function = take_field(&rest);
    test->name = take_field(&rest);
    test->listed.index = reader->series->count++;
    LIST_ADD(lasting, &reader->suite->tests, test);
}

static bool read_line(struct reader *reader, const char *line) {
    char *rest = arena_string(lasting, line + (*line != '\0'));
    if (*line == LISTED_SERIES) {
        read_series(reader, rest);
    } else if (*line == LISTED_HEADING && reader->series) {
        read_heading(reader, rest);
    } else if (*line == LISTED_CASE && reader->heading.suite) {
        read_case(reader, rest);
    } else {
        return false;
    }
    return true;
}

/* Names are free text, so only whole ids can be compared. A number goes at the end of the name. */
static void make_ids_distinct(struct test **tests, size_t count) {
    struct arena scratch = {0};
    const char **ids = arena_alloc(&scratch, count * sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        char *id = arena_alloc(&scratch, strlen(tests[i]->groups) + strlen(tests[i]->name) + 1);
        stpcpy(stpcpy(id, tests[i]->groups), tests[i]->name);
        ids[i] = id;
    }
    ids_make_distinct(ids, count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        const char *name = ids[i] + strlen(tests[i]->groups);
        if (!text_equal(name, tests[i]->name)) {
            tests[i]->name = arena_string(lasting, name);
        }
    }
    arena_dispose(&scratch);
}

static bool is_divisible(const struct program *program) {
    for (size_t i = 0; i < program->series.count; i++) {
        if (!program->series.items[i]->is_divisible) {
            return false;
        }
    }
    return true;
}

const char *listing_obstacle(const string_list *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        if (*lines->items[i] == LISTED_OBSTACLE) {
            return lines->items[i] + 1;
        }
    }
    return NULL;
}

void listing_read(struct module *suite, const struct settings *settings, const string_list *lines) {
    struct reader reader = {.suite = suite, .settings = settings, .first_test = suite->tests.count};
    for (size_t i = 0; i < lines->count; i++) {
        if (!read_line(&reader, lines->items[i]) || suite->tests.count > MOST_CASES) {
            module_error(suite, NOWHERE, "the listing of %s is damaged, or has over %d cases",
                         suite->shown, MOST_CASES);
            return;
        }
    }
    suite->program->is_divisible = settings_name_suite(settings, "check_parallel", suite->path) &&
                                   is_divisible(suite->program);
    if (suite->tests.count > reader.first_test) {
        make_ids_distinct(suite->tests.items + reader.first_test,
                          suite->tests.count - reader.first_test);
    }
}
