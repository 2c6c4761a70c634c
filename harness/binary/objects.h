/* Object files, alone or in static archives. */
#ifndef HARNESS_BINARY_OBJECTS_H
#define HARNESS_BINARY_OBJECTS_H

#include "harness/binary/elf.h"

struct object {
    const char *path; /* of the file, or of its archive */
    const char *name;
    size_t offset; /* in its archive; otherwise 0 */
};

typedef LIST(struct object) object_list;

/* None for a thin archive, whose members are files of their own. */
object_list archive_members(const char *path);

/* Visits the names in an archive's index; none if the file is no archive. */
void archive_symbols(const char *path, elf_name_visitor *visit, void *context);

/* Its `elf` is NULL if it cannot be read, and may be of any kind. */
struct elf_file object_read(const struct object *object);

/* Whether a string in it, as of its debug info, is the name of that file. */
bool object_names_file(const struct object *object, const char *path);

#endif
