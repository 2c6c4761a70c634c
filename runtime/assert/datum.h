/* Users' data of any type that debug info describes: to compare, and to show. */
#ifndef RUNTIME_ASSERT_DATUM_H
#define RUNTIME_ASSERT_DATUM_H

#include "runtime/assert/operand.h"
#include "runtime/protocol/types.h"

struct datum {
    const struct data_type *type;
    const char *bytes; /* need not be aligned */
};

/* The type that a probe points to. Without debug info for it, this ends the case. */
const struct data_type *datum_type_at(tine_site site, const void *probe);

bool type_is_integer(const struct data_type *type);
bool type_is_compound(const struct data_type *type); /* a struct or a union */
bool type_is_text(const struct data_type *type);     /* a pointer to plain char */

/* Of a number or a pointer, which is taken for an address. */
struct operand datum_operand(struct datum datum);

/* It follows no pointer. */
void datum_print(struct draft *draft, struct datum datum);

/* Counts the members in which two data of one type differ, by ASSERT_EQ's rules. The first few get
 * a line in the draft, unless that is NULL. A member that cannot be read ends the case. */
size_t datum_compare(tine_site site, struct draft *draft, struct datum actual,
                     struct datum expected);

#endif
