/* STUB. Its calls are in <tine/stub.h>. */
#ifndef RUNTIME_MOCK_STUB_H
#define RUNTIME_MOCK_STUB_H

#include "runtime/mock/call_log.h"
#include "runtime/mock/mock.h"

/* The latest mock of the function. Ends the case unless that is a stub. */
struct mock *stub_find(tine_site site, void *function);

/* Has the case fail unless the log has all calls of the function. */
void stub_require_all_calls(tine_site site, struct mock *mock);

const struct callee *stub_callee(const struct mock *mock);

#endif
