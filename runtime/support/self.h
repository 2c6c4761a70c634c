/* How one of Tine's own programs speaks. */
#ifndef RUNTIME_SUPPORT_SELF_H
#define RUNTIME_SUPPORT_SELF_H

#include "runtime/support/arena.h"

#include <stdio.h>

/* Prints with users' text made visible. The caller checks the stream. */
PRINTF_LIKE(2, 0) void self_print(FILE *stream, const char *format, va_list arguments);

/* The same as a line of standard error, "NAME: error: ...", after all that has been printed. */
PRINTF_LIKE(2, 0) void self_complain(const char *name, const char *format, va_list arguments);

#endif
