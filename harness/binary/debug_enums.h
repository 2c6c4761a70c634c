/* Finds the enum that an expression's value belongs to, from the expression's text. */
#ifndef HARNESS_BINARY_DEBUG_ENUMS_H
#define HARNESS_BINARY_DEBUG_ENUMS_H

#include "harness/binary/debug_info.h"
#include "runtime/support/ctext.h"

/* The name of the constant with this value, in the enum of an expression in the code at `address`.
 * That is a constant, a variable or a function, followed by any calls, subscripts and members. For
 * any other, or if there is no such constant, NULL. */
const char *debug_enum_name(struct Dwarf *debug_info, uint64_t address, struct span expression,
                            int64_t value);

#endif
