/* How an output that holds no events is checked and compared. */
#ifndef TOOLS_REGRESS_RULE_H
#define TOOLS_REGRESS_RULE_H

#include "tools/regress/fields.h"
#include "tools/regress/tolerance.h"

enum method {
    METHOD_NONE,
    METHOD_BYTES,
    METHOD_JSON,
    METHOD_JSON_LINES,
    METHOD_SOUND,
    METHOD_SAMPLES,
    METHODS,
};

struct rule {
    enum method method;
    string_list ignored; /* keys of JSON */
    struct tolerance tolerance;
    double difference_db; /* that samples may have */
};

/* What comparing two files found. Any may be NULL. */
struct file_diff {
    const char *problem;
    const char *change;
    const char *note; /* a difference that counts as no change */
};

/* The rule for a file of which the config says nothing. */
struct rule rule_for_name(const char *name);

/* The rule under the key `output`. */
struct rule rule_parse(const struct fields *fields, const char *output);

#endif
