/* NOTE_LATEST. These notes stay with their thread, and reach the journal only with a failure. */
#ifndef RUNTIME_CASE_LATEST_NOTES_H
#define RUNTIME_CASE_LATEST_NOTES_H

#include "runtime/support/memory.h"

#include <stdarg.h>

/* Replaces this thread's note under that key. */
PRINTF_LIKE(2, 0) void latest_notes_set(const void *key, const char *format, va_list arguments);

/* Adds those that no earlier failure has shown. Safe in a signal handler. */
void latest_notes_publish(void);

#endif
