/* What differs from one processor to the next. Each has a folder that implements this. */
#ifndef RUNTIME_PLATFORM_PROCESSOR_H
#define RUNTIME_PLATFORM_PROCESSOR_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* Of the code that a signal interrupted. */
uintptr_t processor_stack_pointer(const ucontext_t *context);
uintptr_t processor_instruction(const ucontext_t *context);
uintptr_t processor_result(const ucontext_t *context); /* of a function that has just returned */

/* Takes back the call that was just made, so that the context lies in the caller. */
void processor_undo_call(ucontext_t *context);

/* Whether this thread flushes subnormal numbers to zero, which <fenv.h> has no name for. Restoring
 * leaves the rest of the floating-point environment as it is. */
uint64_t processor_save_flushing(void);
void processor_restore_flushing(uint64_t saved);

/* Zeroes the general and vector registers that a call may change. A leak checker would take an
 * address that is left in one for a pointer to its block. */
void processor_clear_scratch(void);

enum relocation_kind {
    RELOCATION_OTHER,
    RELOCATION_SLOT,   /* an entry of the global offset table */
    RELOCATION_POINTER /* a pointer in the object's data */
};

enum relocation_kind processor_relocation_kind(uint32_t type);

enum {
    LONGEST_JUMP = 16,
    MOST_PRESERVED_REGISTERS = 16
};

/* The general registers that a call leaves as they were, as DWARF numbers them. Ends with -1. */
extern const int processor_preserved_registers[];

/* Writes code that goes on to `target` from any address, with the arguments as they are. Returns
 * its size. */
size_t processor_encode_jump(unsigned char code[LONGEST_JUMP], const void *target);

/* Writes the shortest instruction that raises SIGILL, and returns its size. */
size_t processor_encode_illegal(unsigned char code[LONGEST_JUMP]);

/* Visits ranges of addresses, which take in each static 8-byte word that the code names. */
typedef void range_visitor(uintptr_t begin, uintptr_t end, void *context);
void processor_visit_words(const unsigned char *code, size_t size, range_visitor *visit,
                           void *context);

/* Calls the function from a frame at which debuggers, sanitizers and valgrind end their backtraces.
 * Users see its name there. */
void tine_start(void (*function)(void *), void *argument);

#endif
