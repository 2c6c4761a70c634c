/* How a keeper turns what is on the slate into reports for the runner. */
#ifndef RUNTIME_HOST_REPORTING_H
#define RUNTIME_HOST_REPORTING_H

#include "runtime/host/keeper.h"

/* Reports the cases that the worker has left behind it, which passed quietly. Returns false if the
 * slate does not bear that out: it is damaged. */
bool reporting_catch_up(struct keeper *keeper);

/* Whether the worker has started a case that is not reported. */
bool reporting_is_due(const struct keeper *keeper);

/* Reports the current case. `report` brings what the keeper saw of it: flags, status, leftovers. */
void reporting_current(struct keeper *keeper, struct report report);

/* Forgets the current case, which will be run again. */
void reporting_discard(struct keeper *keeper);

void reporting_not_started(struct keeper *keeper, int cause);

void reporting_ask_for_debugger(struct keeper *keeper, pid_t pid);

/* Moves the journal's entries out of the slate. */
void reporting_take_journal(struct keeper *keeper);

/* Returns to the runner the orders that have not been started. */
void reporting_give_back(struct keeper *keeper);

void reporting_flush(struct keeper *keeper);

/* Between two workers: the same for all that is unreported. */
void reporting_give_back_unstarted(struct keeper *keeper);

#endif
