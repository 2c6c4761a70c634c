/* The program and the shared objects that this process has loaded. */
#ifndef RUNTIME_PLATFORM_OBJECTS_H
#define RUNTIME_PLATFORM_OBJECTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct link_map; /* one object */

/* In the order of their loading, from the program on. These take no lock and write nothing. */
const struct link_map *object_first(void);
const struct link_map *object_next(const struct link_map *object);
const struct link_map *object_last(void);

/* Loads a library of Tine's own. After NULL, dlerror() says why. */
const struct link_map *object_open(const char *path);

/* "" for the program, unless that has been given a name because it is users' code. */
const char *object_path(const struct link_map *object);
void object_name_program(const char *path);

/* Whether it is a library of Tine's, of the C language's or of a sanitizer's. */
bool object_is_support(const struct link_map *object);

/* What the addresses in its file count from. */
char *object_base(const struct link_map *object);

/* The start of its file, as it lies in memory. */
const void *object_header(const struct link_map *object);

/* NULL if the address lies in no object. */
const struct link_map *object_at(const void *address);

/* The same for a signal handler. `path` is NULL if the address lies in no object. */
struct object_place {
    const char *path;
    uintptr_t base;
    const char *segment; /* that holds the address */
    size_t segment_size;
};

struct object_place object_place_of(uintptr_t address);

/* Entries of the dynamic section; 0 or NULL if there is none. */
uintptr_t object_number(const struct link_map *object, int64_t tag);
const void *object_address(const struct link_map *object, int64_t tag);

/* Quick looks, whose "no" is certain: whether it exports the name, and whether a name that it
 * exports or imports ends so. */
bool object_may_define(const struct link_map *object, const char *name);
bool object_may_use(const struct link_map *object, const char *name);

/* The address of what the object itself exports under that name, or NULL. */
void *object_own_symbol(const struct link_map *object, const char *name);

/* The size of the exported symbol at that address, or 0. */
size_t object_symbol_size(const void *address);

/* Writes to an object's code or data, even where it is read-only. Returns 0, or -1 with errno set.
 */
int object_write(void *address, const void *bytes, size_t size);

#endif
