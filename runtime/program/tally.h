/* How each case of a program went. The tally is shared by every process under the stage that
 * opened it, so `main` reads there what workers and keepers wrote, and loses nothing if it has to
 * be started again. Each series has an entry of its own, and then one for each of its cases. */
#ifndef RUNTIME_PROGRAM_TALLY_H
#define RUNTIME_PROGRAM_TALLY_H

#include "runtime/protocol/messages.h"

#include <tine/adapter.h>

/* Keeps one that is open and large enough. Returns 0, or -1 with errno set. */
int tally_open(size_t entries);

/* From now on, what becomes of this worker goes into that entry. */
void tally_begin(size_t entry);

/* Marks are kept apart for the body and for its fixtures. */
void tally_enter(enum tine_phase phase);
void tally_mark(struct tine_place place);

/* Each of these leaves an earlier failure standing, and does nothing outside a program. */
void tally_fail(struct tine_place place, const char *message);
void tally_conclude(enum tine_fate fate, int status);

/* The last mark of the entry that the slate names; its file is "" if there is none. */
struct tine_place tally_last_mark(void);

/* Nanoseconds since the case of that entry began. */
int64_t tally_elapsed(void);

struct tine_account tally_read(size_t entry);
bool tally_has_failure(void);

#endif
