/* Closeness of numbers, with pytest.approx's defaults. */
#ifndef RUNTIME_ASSERT_NEAR_H
#define RUNTIME_ASSERT_NEAR_H

#include "runtime/assert/operand.h"

#include <tine/assert.h>

/* Stops the case if a tolerance is negative or NaN. */
void near_check_tolerance(tine_site site, const struct tine_tolerance *tolerance);

/* The same with every field set; 0 where it allows nothing. */
struct tine_tolerance near_with_defaults(const struct tine_tolerance *given);

/* The kind whose units in the last place count. */
enum tine_value_kind near_precision(enum tine_value_kind actual, enum tine_value_kind expected);

/* The largest difference allowed from `expected`, by a tolerance that has its defaults. */
long double near_allowance(const struct tine_tolerance *tolerance, long double expected,
                           enum tine_value_kind precision);

/* The absolute value, of a complex number too. */
long double near_size(const struct operand *operand);

/* Begins an explanation with `.message`, unless that is NULL. */
void near_add_message(struct draft *draft, const char *message);

long double near_distance(const struct operand *actual, const struct operand *expected);

/* An infinity is near only itself; NaN is near nothing. */
bool near_holds(const struct operand *actual, const struct operand *expected,
                long double allowance);

#endif
