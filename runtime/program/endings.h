/* Cases of a program that end their process, as some are meant to. */
#ifndef RUNTIME_PROGRAM_ENDINGS_H
#define RUNTIME_PROGRAM_ENDINGS_H

#include "runtime/protocol/messages.h"

#include <tine/adapter.h>

/* Whether the running case should end its process. */
bool ending_is_expected(void);

/* In the worker, once a case has returned: fails it if it should not have, and enters its fate. */
void ending_check_return(void);

/* In the parent of a case's process, once that has ended: turns the ending that was expected into a
 * pass, and enters any other in the tally. */
void ending_judge(struct report *report);

#endif
