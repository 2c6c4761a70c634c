/* Unity keeps its counts in one struct, whose layout varies with its version and its options. */
#ifndef PLUGINS_UNITY_STORAGE_H
#define PLUGINS_UNITY_STORAGE_H

#include <stdbool.h>

enum storage_verdict {
    STORAGE_UNREADABLE,
    STORAGE_LEFT_OUT, /* by Unity's own filter */
    STORAGE_PASSED,
    STORAGE_FAILED,
    STORAGE_IGNORED
};

/* Returns false if the program has no such struct in sight. */
bool storage_find(void);

const char *storage_file(void);

/* NULL until Unity has been given a test. */
const char *storage_test_name(void);

/* Whether it has room for one, as it has unless Unity is built without setjmp(). */
bool storage_has_jump_buffer(void);

bool storage_holds(const void *address);

/* Before a test, and after it. `line` is the one that Unity was given for it. */
void storage_remember(void);
enum storage_verdict storage_compare(int line);

/* storage_remember() for a test that Unity has counted already. Returns its line, or 0 if the
 * counts cannot be read. */
int storage_remember_counted(void);

/* Whether a flag has been raised since storage_remember(). */
bool storage_has_new_flag(void);

#endif
