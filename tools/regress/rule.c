#include "tools/regress/rule.h"

#include "plugins/audio/measurement/difference.h"
#include "runtime/support/text.h"

#include <strings.h>

static const struct {
    const char *name;
    const char *keys[5];
} methods[METHODS] = {
    [METHOD_NONE] = {"none", {"as"}},
    [METHOD_BYTES] = {"bytes", {"as"}},
    [METHOD_JSON] = {"json", {"as", "ignore", "tolerance", "absolute_tolerance"}},
    [METHOD_JSON_LINES] = {"json_lines", {"as", "ignore", "tolerance", "absolute_tolerance"}},
    [METHOD_SOUND] = {"sound", {"as"}},
    [METHOD_SAMPLES] = {"samples", {"as", "difference_db"}},
};

static bool is_sound_name(const char *name) {
    static const char *const endings[] = {
        ".wav", ".w64",  ".rf64", ".aif", ".aiff", ".aifc", ".au",
        ".caf", ".flac", ".ogg",  ".oga", ".opus", ".mp3",
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

struct rule rule_for_name(const char *name) {
    if (text_ends_with(name, ".json")) {
        return (struct rule){.method = METHOD_JSON};
    }
    if (text_ends_with(name, ".jsonl") || text_ends_with(name, ".ndjson")) {
        return (struct rule){.method = METHOD_JSON_LINES};
    }
    return (struct rule){.method = is_sound_name(name) ? METHOD_SOUND : METHOD_BYTES};
}

static enum method parse_method(const struct fields *fields, const char *key) {
    const char *name = fields_required_string(fields, key);
    for (enum method method = 0; method < METHODS; method++) {
        if (text_equal(name, methods[method].name)) {
            return method;
        }
    }
    fields_reject(fields, key, "must be none, bytes, json, json_lines, sound or samples, not '%s'",
                  name);
    return METHOD_BYTES;
}

static double parse_difference(const struct fields *fields) {
    const json_t *value = fields_get(fields, "difference_db");
    if (!value) {
        return NO_DIFFERENCE_DB;
    }
    struct buffer why = {0};
    if (!json_is_number(value)) {
        fields_reject(fields, "difference_db", "must be a number, such as -120");
    } else if (difference_check_limit(json_number_value(value), "the limit", &why) != 0) {
        fields_reject(fields, "difference_db", "%s", buffer_string(&why));
    }
    buffer_dispose(&why);
    return json_number_value(value);
}

struct rule rule_parse(const struct fields *fields, const char *output) {
    json_t *value = fields_get(fields, output);
    if (!json_is_object(value)) {
        return (struct rule){.method = parse_method(fields, output),
                             .difference_db = NO_DIFFERENCE_DB};
    }
    struct fields inner = fields_enter(fields, output, value);
    struct rule rule = {.method = parse_method(&inner, "as")};
    fields_allow(&inner, methods[rule.method].keys);
    rule.ignored = fields_strings(&inner, "ignore");
    rule.tolerance.relative = fields_number(&inner, "tolerance", 0);
    rule.tolerance.absolute = fields_number(&inner, "absolute_tolerance", 0);
    rule.difference_db = parse_difference(&inner);
    return rule;
}
