/* LeakSanitizer's heap, where it stands alone, is poorer than both libc's and ASan's: it takes a
 * second free() in silence, and one of a block's middle, exits at any other that is invalid, hands
 * a freed block out again at once, calls no hook in realloc(), and cannot see past strdup(). This
 * makes up for that. */
#ifndef RUNTIME_CHECKERS_HEAP_H
#define RUNTIME_CHECKERS_HEAP_H

#include <stddef.h>
#include <tine/internal/macros.h>

/* The host program passes on each allocation of a sanitizer's, from the first. */
TINE_API void tine_heap_add(const void *block, size_t size);
TINE_API void tine_heap_remove(const void *block);

/* Before the checker exits. If it was asked about an address outside its heap, this aborts. */
void heap_explain_exit(void);

/* In the host, and whenever objects have been loaded. Returns 0, or -1 with errno set. */
int heap_cover_new_objects(void);

#endif
