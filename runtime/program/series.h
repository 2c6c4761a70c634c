/* Takes `main` through its series, to the cases that the runner wants. */
#ifndef RUNTIME_PROGRAM_SERIES_H
#define RUNTIME_PROGRAM_SERIES_H

/* Carries out a STEP_PROGRAM_CASE, and those of the later orders too. */
void series_run_main(void);

#endif
