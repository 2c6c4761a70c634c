/* Typed fields of a JSON object, with problems that name their place.
 *
 * The first problem sticks, and later calls return harmless values: read every field, and look at
 * the problem once at the end. Strings point into the document. */
#ifndef TOOLS_REGRESS_FIELDS_H
#define TOOLS_REGRESS_FIELDS_H

#include "tools/regress/input.h"

#include <stdbool.h>

struct fields {
    struct arena *arena;
    const char **problem;
    json_t *object;
    const char *place; /* such as "regression.json: entries[2]." */
};

/* The fields of `object`, which lies under `name` in `outer`. */
struct fields fields_enter(const struct fields *outer, const char *name, json_t *object);

PRINTF_LIKE(3, 4)
void fields_reject(const struct fields *fields, const char *key, const char *format, ...);

/* Rejects any key that is not in `known`, which ends with NULL. */
void fields_allow(const struct fields *fields, const char *const *known);

/* NULL if the key is absent. */
json_t *fields_get(const struct fields *fields, const char *key);

const char *fields_string(const struct fields *fields, const char *key, const char *fallback);
const char *fields_required_string(const struct fields *fields, const char *key);
bool fields_flag(const struct fields *fields, const char *key);

/* Not negative. */
double fields_number(const struct fields *fields, const char *key, double fallback);

/* Empty if the key is absent. */
string_list fields_strings(const struct fields *fields, const char *key);

/* The same of a list that lies deeper; `key` names its place. */
string_list fields_strings_in(const struct fields *fields, const char *key, const json_t *list);

/* Not empty. */
json_t *fields_required_list(const struct fields *fields, const char *key);

#endif
