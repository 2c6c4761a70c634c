/* While a process is armed, rewinding's one handler stands in front of every other, on a stack of
 * its own. A case sees and sets the actions that lie behind it. */
#ifndef RUNTIME_PLATFORM_REWIND_INTERCEPTION_H
#define RUNTIME_PLATFORM_REWIND_INTERCEPTION_H

#include "runtime/platform/rewind/trap.h"

/* Returns false, and changes nothing, if SIGSEGV or SIGSYS could not be handled. */
bool interception_begin(signal_handler *handler);

/* Gives the signals back. `context` is that of the running handler, or NULL outside of it. */
bool interception_end(ucontext_t *context);

/* After that: has the handler's signal come again once the handler has returned. */
bool interception_repeat(const siginfo_t *info);

rule_function interception_action;
rule_function interception_mask;
rule_function interception_stack;

/* Whether the case has left no signal waiting behind the mask. */
bool interception_is_quiet(void);

bool interception_undo(void);

#endif
