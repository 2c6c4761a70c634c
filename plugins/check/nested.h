/* A runner that a test or a fixture starts, to look at its results: that is how a suite tests its
 * own assertions. Those are data for the test and no verdicts, so Tine hears nothing of them. */
#ifndef PLUGINS_CHECK_NESTED_H
#define PLUGINS_CHECK_NESTED_H

#include <tine/adapter.h>

void nested_run(const struct tine_series *series);

/* Where the next mark goes; NULL unless one is running. */
extern struct tine_place *nested_mark;

/* While one is running, these do the work of their namesakes in <tine/adapter.h>. */
bool nested_call(enum tine_phase phase, void (*function)(void *), void *argument);
void nested_expect(const struct tine_ending *ending);
_Noreturn void nested_fail(struct tine_place place, const char *message);

#endif
