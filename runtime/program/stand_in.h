/* Puts an adapter's functions in the place of the framework's functions of the same names. */
#ifndef RUNTIME_PROGRAM_STAND_IN_H
#define RUNTIME_PROGRAM_STAND_IN_H

#include "runtime/case/modules.h"

/* Carries out a STEP_ADAPTER. */
void stand_in_install(const struct module *suite, struct wire *step);

/* Whether that step has installed the object. */
bool stand_in_is(const struct link_map *object);

/* Before an executable's `main` lists its cases. */
void stand_in_prepare_listing(void);

/* After the body of one of Tine's own tests, in which the framework may have found fault. */
void stand_in_conclude_own_test(void);

#endif
