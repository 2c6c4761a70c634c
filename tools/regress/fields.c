#include "tools/regress/fields.h"

#include "runtime/support/text.h"

void fields_reject(const struct fields *fields, const char *key, const char *format, ...) {
    if (*fields->problem) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vformat(fields->arena, format, arguments);
    va_end(arguments);
    *fields->problem = arena_format(fields->arena, "%s%s: %s", fields->place, key, fault);
}

struct fields fields_enter(const struct fields *outer, const char *name, json_t *object) {
    if (!json_is_object(object)) {
        fields_reject(outer, name, "must be an object, in { }");
    }
    struct fields inner = *outer;
    inner.object = object;
    inner.place = arena_format(outer->arena, "%s%s.", outer->place, name);
    return inner;
}

static void allow_key(const struct fields *fields, const char *key, const char *const *known) {
    for (const char *const *name = known; *name; name++) {
        if (text_equal(key, *name)) {
            return;
        }
    }
    struct nearest_name nearest = {.typed = key};
    for (const char *const *name = known; *name; name++) {
        nearest_name_offer(&nearest, *name);
    }
    fields_reject(fields, key, "unknown key; the nearest known one is \"%s\"", nearest.best);
}

void fields_allow(const struct fields *fields, const char *const *known) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(fields->object, key, value) {
        allow_key(fields, key, known);
    }
}

json_t *fields_get(const struct fields *fields, const char *key) {
    json_t *value = json_object_get(fields->object, key);
    return json_is_null(value) ? NULL : value;
}

const char *fields_string(const struct fields *fields, const char *key, const char *fallback) {
    const json_t *value = fields_get(fields, key);
    if (json_string_length(value) > 0) {
        return json_string_value(value);
    }
    if (value) {
        fields_reject(fields, key, "must be a string that is not empty");
    }
    return fallback;
}

const char *fields_required_string(const struct fields *fields, const char *key) {
    if (!fields_get(fields, key)) {
        fields_reject(fields, key, "is missing");
    }
    return fields_string(fields, key, "");
}

bool fields_flag(const struct fields *fields, const char *key) {
    const json_t *value = fields_get(fields, key);
    if (value && !json_is_boolean(value)) {
        fields_reject(fields, key, "must be true or false");
    }
    return json_is_true(value);
}

double fields_number(const struct fields *fields, const char *key, double fallback) {
    const json_t *value = fields_get(fields, key);
    if (json_is_number(value) && json_number_value(value) >= 0) {
        return json_number_value(value);
    }
    if (value) {
        fields_reject(fields, key, "must be a number, 0 or more");
    }
    return fallback;
}

string_list fields_strings(const struct fields *fields, const char *key) {
    return fields_strings_in(fields, key, fields_get(fields, key));
}

string_list fields_strings_in(const struct fields *fields, const char *key, const json_t *list) {
    string_list strings = {0};
    if (list && !json_is_array(list)) {
        fields_reject(fields, key, "must be a list of strings, such as [\"one\", \"two\"]");
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (text) {
            LIST_ADD(fields->arena, &strings, text);
        } else {
            fields_reject(fields, arena_format(fields->arena, "%s[%zu]", key, i),
                          "must be a string, in quotes");
        }
    }
    return strings;
}

json_t *fields_required_list(const struct fields *fields, const char *key) {
    json_t *list = fields_get(fields, key);
    if (json_array_size(list) == 0) {
        fields_reject(fields, key, "%s", list ? "must be a list that is not empty" : "is missing");
    }
    return list;
}
