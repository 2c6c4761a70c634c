/* The global offset table: the slots through which an object reaches functions and data by name. */
#ifndef RUNTIME_PLATFORM_GOT_H
#define RUNTIME_PLATFORM_GOT_H

#include "runtime/platform/objects.h"

#include <link.h>
#include <stdbool.h>

struct got_slot {
    const struct link_map *object;
    const char *name;
    const Elf64_Sym *symbol; /* as the object itself declares or defines it */
    void **address;
    bool is_in_plt; /* it serves only calls, and gives out no address */
    bool
        is_initialiser; /* no table slot, but a pointer in the object's data that began as `name` */
};

typedef void got_visitor(const struct got_slot *slot, void *context);

/* Visits the object's slots for the symbol `name`, or all of them if that is NULL. In an object
 * that is bound lazily, a slot may still lead to the dynamic linker. */
void got_visit(const struct link_map *object, const char *name, got_visitor *visitor,
               void *context);

bool got_has_slot(const struct link_map *object, const char *name);

/* Writes a slot, even one that is read-only since relocation. Returns 0, or -1 with errno set. */
int got_write(void **address, void *value);

struct got_change {
    void *from;
    void *to;
    const char *name; /* by which a slot that is not yet bound is known; or NULL */
};

#define GOT_CHANGE(function, replacement) \
    { (void *)(function), (void *)(replacement), #function }

/* Changes the slots that are bound to one of those functions. Returns how many it wrote, or -1 with
 * errno set. */
int got_replace(const struct link_map *object, const struct got_change *changes, size_t count);

/* The same in this object and the later ones, but for Tine's own and the library of C++. */
int got_replace_from(const struct link_map *first, const struct got_change *changes, size_t count);

#endif
