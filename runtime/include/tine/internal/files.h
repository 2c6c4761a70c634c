/* What the macros of <tine/files.h> expand to. */
#ifndef TINE_INTERNAL_FILES_H
#define TINE_INTERNAL_FILES_H

#include <tine/extend.h>

TINE_API int tine_file_exists(tine_site site, const char *path);
TINE_API int tine_file_not_empty(tine_site site, const char *path);
TINE_API int tine_no_file(tine_site site, const char *path);

#endif
