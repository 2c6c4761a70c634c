/* The runtime's own use of <tine/files.h>. */
#ifndef RUNTIME_FILES_FILES_H
#define RUNTIME_FILES_FILES_H

#include "runtime/support/buffer.h"
#include "runtime/support/ctext.h"

#include <tine/extend.h>

/* Hands the buffer's bytes, with a NUL after them, to the scope. The buffer is left empty. */
struct span files_keep(struct buffer *buffer);

/* The whole file, kept likewise. Ends the case if it cannot be read; the site may be NULL. */
struct span files_read(tine_site site, const char *path);

#endif
