/* Private memory: protected, saved a page at a time before it is first written, and put back. */
#ifndef RUNTIME_PLATFORM_REWIND_PAGES_H
#define RUNTIME_PLATFORM_REWIND_PAGES_H

#include "runtime/platform/rewind/tape.h"

/* `gap` is a part of the stack that is left alone, as the tape is. */
void pages_open(struct range gap);

/* `pinned` is saved at once, and stays writable. */
bool pages_protect(struct range pinned);
bool pages_unprotect(void);

/* After a fault. Returns false if the protection was not its cause, or the page cannot be saved. */
bool pages_track_fault(uintptr_t address);

/* Lifts the protection from a range that the kernel may write to. Memory that was never protected
 * is passed over. Returns false if the pages cannot be saved. */
bool pages_track(uintptr_t address, size_t size);

/* Whether so many are saved that the next few might not be. */
bool pages_are_nearly_full(void);

void pages_restore(void);

#endif
