/* Memory from which a program can reach its blocks. Whatever is visited, LeakSanitizer takes for a
 * root too; it knows of more. */
#ifndef RUNTIME_PLATFORM_ROOTS_H
#define RUNTIME_PLATFORM_ROOTS_H

#include <stdbool.h>
#include <stddef.h>

/* Returns whether to go on. */
typedef bool root_visitor(const void *start, size_t size);

/* Of the stack, only what lies from `frame` on is visited. */
void roots_visit(const void *frame, root_visitor *visit);

/* Whether the process, or one that it was forked from, has ever started a thread. */
bool roots_may_be_in_threads(void);

#endif
