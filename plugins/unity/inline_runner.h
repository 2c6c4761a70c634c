/* Runners that Unity generated before 2.5 have no function that runs a test: a macro spells out
 * each in `main`. There a test begins at its first setjmp(), and ends at UnityConcludeTest(). */
#ifndef PLUGINS_UNITY_INLINE_RUNNER_H
#define PLUGINS_UNITY_INLINE_RUNNER_H

#include <stdbool.h>

void inline_runner_watch(void);

/* Around a test that has come through a function, in which setjmp() begins none. */
void inline_runner_pause(void);
void inline_runner_resume(void);

/* Gives up if `main` may run tests that nothing can hold back. `has_function` says whether the
 * program calls one that runs a test. */
void inline_runner_check_start(bool has_function);

/* Gives up if a test has gone unseen. */
void inline_runner_check_end(void);

#endif
