/* A count of calls, or that there was none, means nothing if calls can go past the mock. The signs
 * of that are mostly in files, so a case tells the runner what it has relied on, and in which
 * objects to look (harness/collect/bypasses.h). */
#ifndef RUNTIME_MOCK_RELIANCE_H
#define RUNTIME_MOCK_RELIANCE_H

#include "runtime/mock/mock.h"

/* Remembers users' own objects, since one may be closed again before a count is read. */
void reliance_note_objects(void);

/* Has the case fail if calls can go past the mock. `site` is where it relies on their number, or
 * NULL if it relies on there having been none. */
void reliance_report(struct mock *mock, tine_site site);

#endif
