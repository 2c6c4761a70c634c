/* Takes `main` through its series, to the cases that the runner wants. */
#ifndef RUNTIME_PROGRAM_SERIES_H
#define RUNTIME_PROGRAM_SERIES_H

#include <stdint.h>

/* Carries out a STEP_PROGRAM_CASE, and those of the later orders too. */
void series_run_main(void);

/* Has `run` called for the order in hand, and for those after it up to `end`. */
void series_run_cases(uint32_t end);

/* After a case in the process of `main`: it is checked for leaks before `main` goes on, and is not
 * charged with those of `main`. */
void series_conclude_in_place(void);

/* The case in hand is over. What fails from here on is the suite's. */
void series_enter_teardown(void);

#endif
