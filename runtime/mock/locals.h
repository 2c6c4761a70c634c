/* Static and hidden functions. No table leads to them, so a mock diverts them at their entry. */
#ifndef RUNTIME_MOCK_LOCALS_H
#define RUNTIME_MOCK_LOCALS_H

#include "runtime/case/modules.h"
#include "runtime/mock/mock.h"

/* Takes those that a module's mocks name off a STEP_DEBUG_INFO. */
void locals_read(const struct module *module, struct wire *step);

/* If the function is one, sends all its calls to its thunk for good, and sets `original`. Where a
 * call might get past, this ends the case. */
void locals_divert(tine_site site, struct mocked *function);

/* Whether a function that seems undefined may be a static one that has left no trace. */
bool locals_may_hide(const struct mocked *function);

/* Whether the function is diverted, and the object at `path` can have no copy that is not. */
bool locals_has_all_copies(const struct mocked *function, const char *path);

#endif
