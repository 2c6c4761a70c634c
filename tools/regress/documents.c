#include "tools/regress/documents.h"

#include <stdlib.h>

enum {
    VALUES_NAMED = 3
};

struct walk {
    const struct rule *rule;
    struct buffer place;
    struct buffer changes;
    size_t count;
};

static void add_value(struct buffer *text, const json_t *value) {
    char *spelled = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    if (json_is_real(value)) {
        buffer_format(text, "%.15g", json_real_value(value));
    } else {
        buffer_format(text, "%.60s", spelled ? spelled : "(none)");
    }
    free(spelled);
}

static void add_change(struct walk *walk, const json_t *before, const json_t *after) {
    if (walk->count++ < VALUES_NAMED) {
        buffer_format(&walk->changes, "%s%s%s", walk->count > 1 ? ", " : "",
                      buffer_string(&walk->place), walk->place.size > 0 ? " " : "");
        add_value(&walk->changes, before);
        buffer_add_string(&walk->changes, "->");
        add_value(&walk->changes, after);
    }
}

static bool numbers_agree(const struct rule *rule, const json_t *before, const json_t *after) {
    double was = json_number_value(before);
    double is = json_number_value(after);
    /* Two large integers, such as hashes, may round to one double. */
    if (was == is && json_is_integer(before) && json_is_integer(after)) {
        return json_equal(before, after);
    }
    return tolerance_allows(rule->tolerance, was, is);
}

static void compare_values(struct walk *walk, json_t *before, json_t *after);

static void compare_member(struct walk *walk, const char *key, json_t *before, json_t *after) {
    size_t outer = walk->place.size;
    if (!string_list_has(walk->rule->ignored, key)) {
        buffer_format(&walk->place, "%s%s", outer > 0 ? "." : "", key);
        compare_values(walk, json_object_get(before, key), json_object_get(after, key));
    }
    walk->place.size = outer;
}

static void compare_objects(struct walk *walk, json_t *before, json_t *after) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(before, key, value) {
        compare_member(walk, key, before, after);
    }
    json_object_foreach(after, key, value) {
        if (!json_object_get(before, key)) {
            compare_member(walk, key, before, after);
        }
    }
}

static void compare_arrays(struct walk *walk, json_t *before, json_t *after) {
    size_t outer = walk->place.size;
    for (size_t i = 0; i < json_array_size(before) || i < json_array_size(after); i++) {
        buffer_format(&walk->place, "[%zu]", i);
        compare_values(walk, json_array_get(before, i), json_array_get(after, i));
        walk->place.size = outer;
    }
}

/* Either is NULL where it is absent. */
static void compare_values(struct walk *walk, json_t *before, json_t *after) {
    if (json_is_object(before) && json_is_object(after)) {
        compare_objects(walk, before, after);
    } else if (json_is_array(before) && json_is_array(after)) {
        compare_arrays(walk, before, after);
    } else if (json_is_number(before) && json_is_number(after)
                   ? !numbers_agree(walk->rule, before, after)
                   : !json_equal(before, after)) {
        add_change(walk, before, after);
    }
}

struct file_diff documents_compare(struct arena *arena, const struct rule *rule, const char *before,
                                   const char *after) {
    const char *(*read)(struct arena *, json_t **, const char *) =
        rule->method == METHOD_JSON_LINES ? input_read_json_lines : input_read_json;
    json_t *was = NULL;
    json_t *is = NULL;
    struct file_diff diff = {.problem = read(arena, &was, before)};
    diff.problem = diff.problem ? diff.problem : read(arena, &is, after);
    struct walk walk = {.rule = rule};
    if (!diff.problem) {
        compare_values(&walk, was, is);
    }
    if (walk.count > VALUES_NAMED) {
        buffer_format(&walk.changes, " and %zu more", walk.count - VALUES_NAMED);
    }
    diff.change = walk.count > 0 ? arena_string(arena, buffer_string(&walk.changes)) : NULL;
    buffer_dispose(&walk.place);
    buffer_dispose(&walk.changes);
    json_decref(was);
    json_decref(is);
    return diff;
}
