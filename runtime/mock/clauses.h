/* The arguments of a STUB or of an assertion on calls, as <tine/internal/stub.h> hands them over.
 */
#ifndef RUNTIME_MOCK_CLAUSES_H
#define RUNTIME_MOCK_CLAUSES_H

#include "runtime/assert/datum.h"

#include <tine.h>

struct clause_value {
    struct datum datum;  /* an array or a function is a pointer here */
    struct span content; /* a copy of an array, or of a text without its NUL; else NULL */
    struct span array;   /* a copy of a whole `char` array, if the text is only a part of that */
};

struct clause {
    enum tine_clause_kind kind;
    LIST(struct clause_value) values;
};

/* It lasts until the scope ends. */
struct tine_clauses {
    tine_site site;
    struct arena arena;
    LIST(struct clause) list;
};

/* Of a datum that is a pointer. */
void *datum_address(struct datum datum);

bool type_is_same(const struct data_type *left, const struct data_type *right);

/* Converts a value as an assignment would, into memory of the scope. One that is of another kind or
 * does not fit ends the case; `role` says what it was given as. */
struct datum clause_convert(tine_site site, struct datum value, const struct data_type *type,
                            const char *role);

#endif
