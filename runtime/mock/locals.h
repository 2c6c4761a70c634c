/* Static and hidden functions. No table leads to them, so a mock diverts them at their entry.
 * Also what else the runner has read of calls that no table leads. */
#ifndef RUNTIME_MOCK_LOCALS_H
#define RUNTIME_MOCK_LOCALS_H

#include "runtime/case/modules.h"
#include "runtime/mock/mock.h"

/* Takes those that a module's mocks name off a STEP_DEBUG_INFO. */
void locals_read(const struct module *module, struct wire *step);

/* If the function is one, sends all its calls to its thunk for good, and sets `original`. Where a
 * call might get past, this ends the case. */
void locals_divert(tine_site site, struct mocked *function);

/* Why calls may go past its mock, with the cure; or NULL. */
const char *locals_find_bypass(const struct mocked *function);

/* The same, of the reasons that are sure enough to refuse a count of the calls that did come. */
const char *locals_find_miscount(const struct mocked *function);

#endif
