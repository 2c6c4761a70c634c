#include "harness/collect/marks.h"

#include "harness/collect/markers.h"
#include "harness/collect/rows.h"
#include "runtime/support/text.h"

enum {
    DEEPEST_GROUP = 64
};

/* A record's text, taken apart from the front. */
struct mark {
    struct origin origin;
    struct span rest;
};

static struct mark mark_of(struct reading *reading, const struct record *record) {
    return (struct mark){reading_origin(reading, record), span_of(record->fields[0])};
}

static char *take_word(struct reading *reading, struct mark *mark) {
    struct span word = {0};
    ctext_next_item(&word, &mark->rest);
    return arena_copy(&reading->scratch, word.start, word.size);
}

static void take_markers(marker_list *out, struct reading *reading, const struct mark *mark) {
    markers_read(out, reading->module, reading->settings, mark->origin.place, mark->rest);
}

static void complain_of_name(struct reading *reading, struct tine_place place, const char *name) {
    const struct module *module = reading->module;
    struct nearest_name nearest = {.typed = name};
    for (size_t i = 0; !module->is_broken && i < module->tests.count; i++) {
        nearest_name_offer(&nearest, module->tests.items[i]->name);
    }
    for (size_t i = 0; !module->is_broken && i < module->fixtures.count; i++) {
        nearest_name_offer(&nearest, module->fixtures.items[i]->declared.name);
    }
    const char *hint =
        nearest.best ? arena_format(lasting, "; did you mean '%s'?", nearest.best) : "";
    module_error(reading->module, place, "MARK names '%s', which is no test or fixture of %s%s",
                 name, module->shown, hint);
}

static bool is_edge(const struct record *record) {
    return record->header.kind == TINE_RECORD_GROUP || record->header.kind == TINE_RECORD_END_GROUP;
}

/* Whether no group begins or ends between the two. */
static bool are_together(struct reading *reading, const struct origin *a, const struct origin *b) {
    for (size_t i = 0; i < reading->records.count; i++) {
        if (is_edge(&reading->records.items[i])) {
            struct origin edge = reading_origin(reading, &reading->records.items[i]);
            if ((origin_compare(a, &edge) < 0) != (origin_compare(b, &edge) < 0)) {
                return false;
            }
        }
    }
    return text_equal(a->place.file, b->place.file);
}

/* Where several groups have a test of that name, a mark means the one in its own. */
static struct test *find_test(struct reading *reading, const struct mark *mark, const char *name) {
    struct test *first = reading_find_test(reading, name);
    bool is_ambiguous = false;
    for (size_t i = 0; first && reading->has_groups && i < reading->module->tests.count; i++) {
        struct test *test = reading->module->tests.items[i];
        if (text_equal(test->name, name)) {
            if (are_together(reading, &mark->origin, &test->origin)) {
                return test;
            }
            is_ambiguous |= test != first;
        }
    }
    if (is_ambiguous) {
        module_error(reading->module, mark->origin.place,
                     "several groups have a test '%s'; put this mark beside the one that it means",
                     name);
    }
    return first;
}

static void apply_mark(struct reading *reading, struct mark mark) {
    const char *name = take_word(reading, &mark);
    struct test *test = find_test(reading, &mark, name);
    struct fixture *fixture = map_get(&reading->module->fixtures_by_name, name);
    if (!test && !fixture) {
        complain_of_name(reading, mark.origin.place, name);
    } else if (mark.rest.size == 0) {
        module_error(reading->module, mark.origin.place, "MARK(%s) has no markers", name);
    } else {
        take_markers(test ? &test->markers : &fixture->markers, reading, &mark);
    }
}

static void apply_row_mark(struct reading *reading, struct mark mark) {
    const char *name = take_word(reading, &mark);
    const char *typed_id = take_word(reading, &mark);
    const char *key = origin_key(&reading->scratch, mark.origin.unit, name);
    struct table *table = map_get(&reading->module->tables_by_name, key);
    struct test *test = table ? NULL : find_test(reading, &mark, name);
    if (!table && !test) {
        module_error(reading->module, mark.origin.place,
                     "MARK_ROW names '%s', which is no table of this file, and no test", name);
        return;
    }
    char *id = arena_string(lasting, typed_id);
    if (!ctext_unquote(id, span_of(typed_id))) {
        id = arena_string(lasting, typed_id);
    }
    struct row_mark row_mark = {.id = id, .place = mark.origin.place};
    take_markers(&row_mark.markers, reading, &mark);
    if (table) {
        LIST_ADD(lasting, &table->row_marks, row_mark);
    } else {
        LIST_ADD(lasting, &test->row_marks, row_mark);
    }
}

/* A test or a group's edge, for sorting into the order of the source. */
struct landmark {
    struct origin origin;
    struct test *test;
    const struct record *record;
};

struct group {
    struct tine_place place;
    const char *path;
    marker_list markers;
};

struct nesting {
    struct group open[DEEPEST_GROUP + 1]; /* the first stands for no group */
    size_t depth;
};

static int compare_landmarks(const void *left, const void *right) {
    return origin_compare(&((const struct landmark *)left)->origin,
                          &((const struct landmark *)right)->origin);
}

static void open_group(struct reading *reading, struct nesting *nesting, struct mark mark) {
    const char *name = take_word(reading, &mark);
    struct span after_name = span_of(name);
    if (ctext_take_name(&after_name).size == 0 || after_name.size > 0) {
        module_error(reading->module, mark.origin.place, "a GROUP's name must be an identifier");
    } else if (nesting->depth == DEEPEST_GROUP) {
        module_error(reading->module, mark.origin.place, "groups nest at most %d deep",
                     DEEPEST_GROUP);
    } else {
        const struct group *outer = &nesting->open[nesting->depth];
        struct group group = {
            mark.origin.place, arena_format(lasting, "%s%s::", outer->path, name), {0}};
        take_markers(&group.markers, reading, &mark);
        markers_append(&group.markers, &outer->markers);
        nesting->open[++nesting->depth] = group;
    }
}

static void end_file(struct reading *reading, struct nesting *nesting) {
    if (nesting->depth > 0) {
        module_error(reading->module, nesting->open[nesting->depth].place,
                     "this GROUP has no END_GROUP");
    }
    nesting->depth = 0;
}

static void pass_landmark(struct reading *reading, struct nesting *nesting,
                          const struct landmark *landmark) {
    const struct group *group = &nesting->open[nesting->depth];
    if (landmark->test) {
        landmark->test->groups = group->path;
        markers_append(&landmark->test->markers, &group->markers);
    } else if (landmark->record->header.kind == TINE_RECORD_GROUP) {
        open_group(reading, nesting, mark_of(reading, landmark->record));
    } else if (nesting->depth > 0) {
        nesting->depth--;
    } else {
        module_error(reading->module, landmark->origin.place, "this END_GROUP has no GROUP");
    }
}

static void require_places(struct reading *reading, const char *macro) {
    struct module *module = reading->module;
    for (size_t i = 0; i < module->tests.count; i++) {
        if (!*module->tests.items[i]->origin.place.file) {
            module_error(module, NOWHERE,
                         "%s uses %s, but has no debug info to place the plain function '%s'; "
                         "compile with -g and do not strip, or define it with TEST",
                         module->shown, macro, module->tests.items[i]->name);
            return;
        }
    }
}

static void refuse_namesakes(struct reading *reading) {
    struct map seen = {0};
    for (size_t i = 0; i < reading->module->tests.count; i++) {
        struct test *test = reading->module->tests.items[i];
        const char *name = arena_format(&reading->scratch, "%s%s", test->groups, test->name);
        if (map_get(&seen, name)) {
            module_error(reading->module, test->origin.place, "there are two tests named '%s'",
                         name);
        }
        map_set(&reading->scratch, &seen, name, test);
    }
}

static void apply_groups(struct reading *reading) {
    LIST(struct landmark) landmarks = {0};
    for (size_t i = 0; i < reading->records.count; i++) {
        const struct record *record = &reading->records.items[i];
        if (is_edge(record)) {
            LIST_ADD(&reading->scratch, &landmarks,
                     {reading_origin(reading, record), NULL, record});
        }
    }
    if (landmarks.count == 0) {
        return;
    }
    require_places(reading, "GROUP");
    for (size_t i = 0; i < reading->module->tests.count; i++) {
        struct test *test = reading->module->tests.items[i];
        LIST_ADD(&reading->scratch, &landmarks, {test->origin, test, NULL});
    }
    LIST_SORT(&landmarks, compare_landmarks);

    struct nesting nesting = {.open = {{.place = NOWHERE, .path = ""}}};
    for (size_t i = 0; i < landmarks.count; i++) {
        if (!text_equal(landmarks.items[i].origin.place.file,
                        nesting.open[nesting.depth].place.file)) {
            end_file(reading, &nesting);
        }
        pass_landmark(reading, &nesting, &landmarks.items[i]);
    }
    end_file(reading, &nesting);
    refuse_namesakes(reading);
}

/* In a header, or in the file that is compiled, MARK_FILE covers all that is compiled with it. */
static bool covers(const struct origin *mark, const struct origin *test) {
    const char *file = mark->place.file;
    bool is_for_unit =
        file == mark->unit || text_ends_with(file, ".h") || text_ends_with(file, ".hpp");
    return is_for_unit ? test->unit == mark->unit : test->place.file == file;
}

static void apply_file_mark(struct reading *reading, struct mark mark) {
    marker_list markers = {0};
    take_markers(&markers, reading, &mark);
    require_places(reading, "MARK_FILE");
    for (size_t i = 0; i < reading->module->tests.count; i++) {
        struct test *test = reading->module->tests.items[i];
        if (covers(&mark.origin, &test->origin)) {
            markers_append(&test->markers, &markers);
        }
    }
}

static void apply_each(struct reading *reading, enum tine_record_kind kind,
                       void (*apply)(struct reading *, struct mark)) {
    for (size_t i = 0; i < reading->records.count; i++) {
        if (reading->records.items[i].header.kind == kind) {
            apply(reading, mark_of(reading, &reading->records.items[i]));
        }
    }
}

static void refuse_marker(struct module *module, const marker_list *markers, const char *name,
                          const char *why) {
    const struct tine_marker *marker = markers_find(markers, name);
    if (marker) {
        module_error(module, marker->place, "%s marks %s", name, why);
    }
}

static void refuse_misplaced(struct module *module) {
    for (size_t i = 0; i < module->tests.count; i++) {
        const marker_list *markers = &module->tests.items[i]->markers;
        refuse_marker(module, markers, "autouse", "a fixture, not a test");
        refuse_marker(module, markers, "once", "a module or session fixture, not a test");
    }
    for (size_t i = 0; i < module->fixtures.count; i++) {
        if (module->fixtures.items[i]->scope == tine_scope_function) {
            refuse_marker(module, &module->fixtures.items[i]->markers, "once",
                          "a module or session fixture, not a function fixture");
        }
    }
}

void marks_apply(struct reading *reading) {
    struct module *module = reading->module;
    apply_each(reading, TINE_RECORD_MARK, apply_mark);
    apply_each(reading, TINE_RECORD_MARK_ROW, apply_row_mark);
    apply_groups(reading);
    apply_each(reading, TINE_RECORD_MARK_FILE, apply_file_mark);

    for (size_t i = 0; i < module->tables.count; i++) {
        if (!module->tables.items[i]->is_live) {
            rows_finish(module->tables.items[i]);
        }
    }
    refuse_misplaced(module);
}
