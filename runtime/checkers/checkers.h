/* What sanitizers and valgrind have in common: their findings, and when leaks are looked for. */
#ifndef RUNTIME_CHECKERS_CHECKERS_H
#define RUNTIME_CHECKERS_CHECKERS_H

#include "runtime/support/ctext.h"

#include <tine/plugin.h>

/* Once, in the host. Returns 0, or -1 with errno set. */
int checkers_install(void);

/* Fails the case with a checker's report. */
void checkers_report(struct span summary, struct span report);

/* Whether this run looks for leaks. */
bool checkers_are_wanted(void);

/* After a teardown, or a stage's setup: reports the errors that are pending, then the leaks.
 * Code that was cut short by an assertion or a skip had no chance to free, and is not charged. */
void checkers_conclude(enum tine_phase phase, bool has_more_cases);

/* The same between the parts of a suite's `main`, and under the current subject. Once a leak has
 * been found, nothing later is charged with it. */
void checkers_conclude_part(bool is_charged);

/* Looks for lost memory now, if this process can, whatever the run's options say. Returns whether
 * there is any; it is a finding only if `is_charged`. */
bool checkers_find_leaks(bool is_charged);

/* Whether what this thread allocates and opens from now on is never a leak. */
void checkers_excuse(bool is_excused);
bool checkers_are_excusing(void);

/* Reports the errors that are pending. Safe in a signal handler. */
void checkers_collect(void);

/* Whether this process would blame its next case for an earlier one's leak, or keep quiet about an
 * error because it has told of it before. */
bool checkers_are_spoiled(void);

#endif
