/* How far `main` has come through its series, and its worker through the orders of the batch. */
#ifndef RUNTIME_PROGRAM_PROGRESS_H
#define RUNTIME_PROGRAM_PROGRESS_H

#include "runtime/protocol/messages.h"

#include <tine/adapter.h>

struct progress {
    /* The series that `main` is in, or was last in. */
    const struct tine_series *series;
    uint64_t number; /* from 1 */
    size_t entry;    /* its own in the tally */
    size_t next_entry;
    bool has_begun_cases;
    bool was_skipped;
    bool is_in_case; /* one that the framework calls */

    /* An order stays in hand until the next can start, so its report tells of what follows. */
    bool is_order_done;
};

extern struct progress progress;

/* Lists the series, or makes it the current one and returns true. */
bool progress_enter(const struct tine_series *series);

/* Gives `main` the results, and lets it go on. */
void progress_leave(void);

/* What that order of the batch asks for; series 0 past the end. */
struct program_case progress_case_of(uint32_t order);

/* Whether an order for the current series is in hand, or could be taken. */
bool progress_take_order(void);

/* The order after the last one for the current series. */
uint32_t progress_end_of_series(void);

/* What comes now is done for all the orders up to `end`, and is not tried again for each. */
void progress_work_for(uint32_t end);

/* Before a series's set-up: what `main` has leaked so far is charged to it. */
void progress_conclude_main(void);

/* Skips the orders for the current series that follow the one in hand. */
void progress_skip_cases(void);

/* The keeper starts `main` again for the orders that are left. */
_Noreturn void progress_start_again(void);

/* The same if later cases would inherit a leak; otherwise it returns. */
void progress_start_again_if_spoiled(void);

#endif
