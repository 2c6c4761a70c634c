/* Calls that go through the procedure linkage table, as the machine code has them. */
#ifndef HARNESS_BINARY_PLT_H
#define HARNESS_BINARY_PLT_H

#include "harness/binary/elf.h"

/* How many the one function makes of the other; 0 if the file does not tell. */
size_t plt_count_calls(const struct elf_file *file, const char *caller, const char *callee);

#endif
