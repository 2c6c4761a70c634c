/* The one table of the system calls that a case may make and still be rewound. */
#ifndef RUNTIME_PLATFORM_REWIND_CALLS_H
#define RUNTIME_PLATFORM_REWIND_CALLS_H

#include "runtime/platform/rewind/trap.h"

/* Applies the call's rule. A call that has none is refused. */
enum ruling calls_rule_on(struct trap *trap);

/* Whether it is a write to stdout or stderr. */
bool calls_is_print(const struct call *call);

/* NULL if the table lacks it. */
const char *calls_name(long number);

#endif
