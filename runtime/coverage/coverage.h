/* Exact counts for code that is built with --coverage, in processes that fork and end by _exit:
 * a child starts from zero, and each process writes what it has counted itself, once. */
#ifndef RUNTIME_COVERAGE_COVERAGE_H
#define RUNTIME_COVERAGE_COVERAGE_H

#include <stdbool.h>

/* Once, before the host forks. It has none of the user's code yet, unless it is a test executable.
 */
void coverage_start(bool is_executable);

/* Looks for counters in what has been loaded since the last call, and returns whether the process
 * has any. While nothing new is loaded, it only reads a few words. */
bool coverage_survey(void);

/* For those of a test executable, which run after the survey that has found it. */
void coverage_after_constructors(void);

/* Whether that exit handler is the compiler's, and must not run before the counts are written. */
bool coverage_owns_handler(const void *function);

/* Whether a child can clear all the counters that the last survey found. */
bool coverage_can_reset(void);

/* Writes the counts; the process must end soon after. Later calls do nothing. */
void coverage_write(void);

/* Before the user's functions on this thread's stack are left unfinished. Counts that would then
 * mislead are dropped. */
void coverage_abandon(void);

/* What _exit() does in a process that counts. */
_Noreturn void coverage_exit(int status);

/* Has that called before the counts are written. It must be safe in a signal handler. */
void coverage_before_writing(void (*prepare)(void));

/* Says that exit() has run the destructors, which write the counts, and must not run again. */
void coverage_note_exit(void);

/* Before a process that rewinds is forked. Returns false if rewinding would lose counts. */
bool coverage_begin_rewinding(void);

/* In that process, after a case: puts its counts where they are not rewound. Returns false if they
 * have to be written instead. */
bool coverage_set_aside(void);

/* Once that process has ended: writes what it has set aside and has not lived to write. */
void coverage_end_rewinding(void);

#endif
