/* The clean-up that is due when this process's case or stage ends. tine_defer() adds to it. */
#ifndef RUNTIME_CASE_SCOPE_H
#define RUNTIME_CASE_SCOPE_H

#include "runtime/support/buffer.h"

#include <stdbool.h>

/* Leaves what was deferred so far to the stages above this process. */
void scope_open(void);

bool scope_is_empty(void);

/* Runs the clean-up, last first. One that fails does not keep the others from running. */
void scope_close(void);

/* It comes after all other clean-up, and only if nothing has gone wrong. */
void scope_defer_exit_handler(void (*release)(void *), void *value);

/* The same for the destructor of a thread-local object, which comes before those. */
void scope_defer_thread_handler(void (*release)(void *), void *value);

/* Leaves those that have been deferred so far undone. */
void scope_drop_exit_handlers(void);

struct clean_up {
    void (*release)(void *);
    void *value;
};

/* In their order, all that are due but Tine's own, free() and the fclose() of a file. The caller
 * owns the list. */
struct buffer scope_list_users_clean_ups(void);

/* Leaves the memory that Tine has given out, such as fixtures' values, to the end of the process. A
 * leak checker then finds what it points to. */
void scope_keep_own_memory(void);

/* The return address of the tine_defer() whose clean-up is running, or NULL. */
void *scope_deferrer(void);

/* Zeroed memory, and text, that last until the scope ends. */
__attribute__((returns_nonnull)) void *scope_alloc(size_t size);
PRINTF_LIKE(1, 2) char *scope_format(const char *format, ...);

#endif
