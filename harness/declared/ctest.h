/* CTest's tests, as it lists them or as its files declare them. */
#ifndef HARNESS_DECLARED_CTEST_H
#define HARNESS_DECLARED_CTEST_H

#include "harness/declared/declared.h"
#include "runtime/support/map.h"

#define CTEST_FILE "CTestTestfile.cmake"

/* How the name of a test ends that stands for those of a program which is still to be built. */
#define CTEST_UNBUILT "_NOT_BUILT"

struct ctest_property {
    const char *name;
    string_list values;
};

struct ctest_entry {
    const char *name;
    string_list words;
    const char *folder;
    LIST(struct ctest_property) properties;
};

struct ctest_entries {
    LIST(struct ctest_entry *) all;
    struct map by_name;
};

struct ctest_entry *ctest_add(struct ctest_entries *entries, struct ctest_entry entry);

/* Reads the files that CMake has generated. CTest would run them, and with them any program that
 * they call to discover tests. */
void ctest_read_files(struct ctest_entries *out, const char *folder);

#endif
