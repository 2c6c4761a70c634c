/* Types of users' data, as the runner reads them from debug info for the tests that need them. */
#ifndef RUNTIME_PROTOCOL_TYPES_H
#define RUNTIME_PROTOCOL_TYPES_H

#include "runtime/protocol/wire.h"
#include "runtime/support/arena.h"

enum type_kind {
    TYPE_UNKNOWN,
    TYPE_VOID,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION
};

enum type_flags {
    TYPE_IS_CHAR = 1 << 0,
    TYPE_POINTS_TO_CONST = 1 << 1,
    /* Calls pass it by rules that Tine does not follow: a long double, a vector, a C++ class. */
    TYPE_IS_PASSED_ODDLY = 1 << 2
};

/* A member, a function's parameter, or a constant of an enum. */
struct type_member {
    const char *name;             /* "" if it has none */
    const struct data_type *type; /* NULL for a constant */
    uint64_t number;              /* a member's offset in bits, or a constant's value */
    uint64_t width;               /* of a bit-field; else 0 */
};

struct data_type {
    uint64_t number; /* from 1, and above those of the types that it refers to */
    enum type_kind kind;
    unsigned flags;
    const char *name;
    size_t size;
    const struct data_type *target; /* what it points to, holds or returns */
    LIST(struct type_member) members;
};

typedef LIST(const struct data_type *) type_list;

void types_put(struct buffer *out, const type_list *types);

/* The names stay in the wire's memory. */
type_list types_get(struct arena *arena, struct wire *in);

#endif
