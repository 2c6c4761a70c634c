/* Runners that Unity generated before 2.5 have no function that runs a test: a macro spells out
 * each in `main`. There a test begins at its first setjmp(), and ends at UnityConcludeTest(). */
#ifndef PLUGINS_UNITY_INLINE_RUNNER_H
#define PLUGINS_UNITY_INLINE_RUNNER_H

void inline_runner_watch(void);

/* A test has come through a function, so that later calls of setjmp() begin none. */
void inline_runner_rule_out(void);

/* Gives up if a test has gone unseen. */
void inline_runner_check_end(void);

#endif
