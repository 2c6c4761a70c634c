/* The .gcno file in which a compiler describes what one object counts. */
#ifndef PLUGINS_COVERAGE_NOTES_H
#define PLUGINS_COVERAGE_NOTES_H

#include "runtime/support/text.h"

#include <stdint.h>

/* Notes and counts both start with a magic word, a version and a stamp. */
struct notes_header {
    char magic[4];
    char version[4];
    uint32_t stamp;
};

struct notes {
    const char *path;
    struct notes_header header;
    const char *compiled_in; /* where relative source paths start */
    string_list sources;     /* the real paths of the files that hold its functions */
    bool lacks_source;       /* one of those is gone, and is not listed */
};

/* Returns false if the file cannot be read. `root` stands in for a folder that cannot be found. */
bool notes_read(struct notes *out, struct arena *arena, const char *path, const char *root);

/* Whether that .gcda file comes from the same compilation. */
bool notes_fit_counts(const struct notes *notes, const char *counts_path);

/* The command that reads them. */
const char *notes_gcov(struct arena *arena, const struct notes *notes);

#endif
