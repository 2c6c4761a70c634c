#include "harness/collect/cases.h"

#include "harness/collect/rows.h"
#include "runtime/support/text.h"

#include <string.h>

const char *cases_skip_reason(const struct recipe *recipe) {
    for (size_t i = 0; i < recipe->tables.count; i++) {
        if (recipe->tables.items[i]->skip_reason) {
            return recipe->tables.items[i]->skip_reason;
        }
    }
    return NULL;
}

static const struct row *row_of(const struct recipe *recipe, size_t ordinal, size_t table) {
    return &recipe->tables.items[table]->rows.items[recipe_row(recipe, ordinal, table)];
}

marker_list cases_markers(const struct test *test) {
    if (test->recipe->markers.count == 0) {
        return test->markers;
    }
    marker_list markers = {0};
    markers_append(&markers, &test->markers);
    markers_append(&markers, &test->recipe->markers);
    return markers;
}

/* `row_id` is NULL for a test without tables. */
static void add_case(case_list *out, const struct test *test, size_t ordinal, const char *row_id,
                     marker_list markers) {
    const char *suite = test->suite->shown;
    size_t size = strlen(suite) + strlen(test->groups) + strlen(test->name) + sizeof "::[]";
    char *id = arena_alloc(lasting, size + (row_id ? strlen(row_id) : 0));
    char *name = stpcpy(stpcpy(stpcpy(id, suite), "::"), test->groups);
    char *end = stpcpy(name, test->name);
    if (row_id) {
        stpcpy(stpcpy(stpcpy(end, "["), row_id), "]");
    }
    struct test_case *made = ARENA_NEW(lasting, struct test_case);
    *made = (struct test_case){
        .public = {id, suite, name, test->origin.place, markers.items, markers.count},
        .test = test,
        .ordinal = ordinal,
    };
    LIST_ADD(lasting, out, &made->public);
}

/* Returns 0 if there are more than `most`. */
static size_t count_combinations(const struct recipe *recipe, size_t most) {
    size_t count = 1;
    for (size_t i = 0; i < recipe->tables.count && count <= most; i++) {
        count *= recipe->tables.items[i]->rows.count;
    }
    return count <= most ? count : 0;
}

/* Ids that are distinct in each table can still meet when joined: "1-2" "3" and "1" "2-3". */
static const char **joined_ids(struct arena *arena, const struct recipe *recipe, size_t count) {
    const char **ids = arena_alloc(arena, count * sizeof *ids);
    struct buffer id = {0};
    for (size_t ordinal = 0; ordinal < count; ordinal++) {
        id.size = 0;
        for (size_t table = 0; table < recipe->tables.count; table++) {
            buffer_add_string(&id, table > 0 ? "-" : "");
            buffer_add_string(&id, row_of(recipe, ordinal, table)->id);
        }
        ids[ordinal] = arena_copy(arena, id.bytes, id.size);
    }
    buffer_dispose(&id);
    if (recipe->tables.count > 1) {
        ids_make_distinct(ids, count, sizeof *ids);
    }
    return ids;
}

static marker_list with_row_markers(const struct test *test, size_t ordinal, const char *id,
                                    marker_list common) {
    const struct recipe *recipe = test->recipe;
    marker_list markers = {0};
    for (size_t i = 0; i < test->row_marks.count; i++) {
        if (text_equal(test->row_marks.items[i].id, id)) {
            markers_append(&markers, &test->row_marks.items[i].markers);
        }
    }
    for (size_t table = 0; table < recipe->tables.count; table++) {
        markers_append(&markers, &row_of(recipe, ordinal, table)->markers);
    }
    if (markers.count == 0) {
        return common;
    }
    markers_append(&markers, &common);
    return markers;
}

static void check_row_marks(const struct test *test, const char **ids, size_t count) {
    for (size_t i = 0; i < test->row_marks.count; i++) {
        const struct row_mark *mark = &test->row_marks.items[i];
        size_t ordinal = 0;
        while (ordinal < count && !text_equal(ids[ordinal], mark->id)) {
            ordinal++;
        }
        if (ordinal == count) {
            module_error(test->suite, mark->place, "test '%s' has no case [%s]%s%s", test->name,
                         mark->id, count > 0 ? "; its first is " : "", count > 0 ? ids[0] : "");
        }
    }
}

void cases_expand(case_list *out, const struct test *test) {
    const struct recipe *recipe = test->recipe;
    marker_list markers = cases_markers(test);
    if (recipe->tables.count == 0) {
        check_row_marks(test, NULL, 0);
    }
    if (recipe->tables.count == 0 || cases_skip_reason(recipe)) {
        add_case(out, test, 0, NULL, markers);
        return;
    }
    size_t count =
        count_combinations(recipe, out->count < MOST_CASES ? MOST_CASES - out->count : 0);
    if (count == 0) {
        module_error(test->suite, test->origin.place,
                     "the tables of '%s' take the run past %d cases", test->name, MOST_CASES);
        return;
    }
    struct arena scratch = {0};
    const char **ids = joined_ids(&scratch, recipe, count);
    check_row_marks(test, ids, count);
    for (size_t ordinal = 0; ordinal < count; ordinal++) {
        add_case(out, test, ordinal, ids[ordinal],
                 with_row_markers(test, ordinal, ids[ordinal], markers));
    }
    arena_dispose(&scratch);
}
