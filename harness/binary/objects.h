/* Object files, alone or in static archives. */
#ifndef HARNESS_BINARY_OBJECTS_H
#define HARNESS_BINARY_OBJECTS_H

#include "harness/binary/elf.h"

/* Visits the names in an archive's index; none if the file is no archive. */
void archive_symbols(const char *path, elf_name_visitor *visit, void *context);

/* By their names: ring.c gives ring.o, ring.c.o or libring_a-ring.o. */
bool object_is_made_of(const char *object, const char *source);

/* Whether the binary holds, byte for byte, what the compiler made of the source: as the object file
 * at `path` has it, or the member named after the source if that is an archive. */
bool object_is_linked(const char *path, const char *source, const char *binary);

#endif
