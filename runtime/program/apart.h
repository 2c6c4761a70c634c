/* Runs the cases of a program as attempts, from inside its `main`. */
#ifndef RUNTIME_PROGRAM_APART_H
#define RUNTIME_PROGRAM_APART_H

#include <stdint.h>

/* Has a child carry out the order in hand through `run`, and as many of those up to `end` as it
 * can. Afterwards the last that it began is in hand, with all that became of it. */
void apart_run(void (*run)(void), uint32_t end);

/* Before `main` goes on. */
void apart_finish(void);

#endif
