/* Tine may build a wide fixture more than once. If that opens a file anew for writing, each build
 * destroys what the cases of the one before it have written. That is an error of the suite, since
 * it depends on which cases are run. */
#ifndef RUNTIME_STEPS_OVERWRITES_H
#define RUNTIME_STEPS_OVERWRITES_H

#include <stdint.h>

/* Just before the fixture is built, and just after. Its builds have the same key. */
void overwrites_expect(void);
void overwrites_watch(uint64_t key);

/* A file that is loaded is like a fixture, but its destructors are the teardown. */
void overwrites_watch_loaded(uint64_t key);

#endif
