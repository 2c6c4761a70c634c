/* The commit that a stored run is filed under. */
#ifndef PLUGINS_REPORT_REVISION_H
#define PLUGINS_REPORT_REVISION_H

#include <stdbool.h>

struct revision {
    char commit[128]; /* "" without git or a repository */
    bool is_dirty;    /* tracked files differ from the commit */
};

/* What git says of the folder. */
struct revision revision_find(const char *folder);

#endif
