/* Lists and selects tests through googletest's own flags. */
#ifndef PLUGINS_GOOGLETEST_FLAGS_H
#define PLUGINS_GOOGLETEST_FLAGS_H

#include "runtime/support/arena.h"

struct test {
    const char *suite;
    const char *name;
    const char *function;
};

typedef LIST(struct test) test_list;

/* UnitTest::Run(), and the object to call it on. */
struct runner {
    int (*run)(void *unit_test);
    void *unit_test;
};

/* The tests that the program's own filter admits, in the order in which they would run. */
test_list flags_list(struct arena *arena, struct runner runner);

/* Has the next run call each of these once, and no others. */
void flags_select(const test_list *tests, const size_t *indexes, size_t count);

#endif
