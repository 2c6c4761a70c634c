#include "runtime/platform/loader.h"

#include "runtime/platform/got.h"
#include "runtime/platform/thunks.h"
#include "runtime/platform/undefined.h"
#include "runtime/support/arena.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* The dynamic linker lists objects in the order of their loading. */
static const struct link_map *last_of_host;
static const struct link_map *last_before_module; /* NULL unless a module waits to be rebound */
static struct arena memory;
static LIST(const struct link_map *) modules;
static bool is_host_interposed;
static const char *failure;

static bool is_users(const struct link_map *wanted) {
    const struct link_map *object = last_of_host->l_next;
    while (object && object != wanted) {
        object = object->l_next;
    }
    return object != NULL;
}

static bool is_module(const struct link_map *object) {
    for (size_t i = 0; i < modules.count; i++) {
        if (modules.items[i] == object) {
            return true;
        }
    }
    return false;
}

static void redirect(const struct got_slot *slot, void *definition) {
    if (got_write(slot->address, definition) != 0) {
        failure = arena_format(&memory, "cannot bind '%s' in %s: %s", slot->name,
                               slot->object->l_name, strerror(errno));
    }
}

/* Two addresses in one object are two versions of a symbol, and the slot has the right one. */
static void prefer_users_definition(const struct got_slot *slot, void *module) {
    void *definition = dlsym(module, slot->name);
    if (definition && definition != *slot->address) {
        const struct link_map *owner = object_at(definition);
        if (is_users(owner) && owner != object_at(*slot->address)) {
            redirect(slot, definition);
        }
    }
}

/* A library that came in as a dependency is no handle for dlsym() until it is opened by name. */
static void *first_value(const struct got_slot *slot) {
    void *handle = dlopen(slot->object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    return handle ? dlsym(handle, slot->name) : NULL;
}

/* This library has run already, so a pointer in its data may have been given another value. */
static void prefer_modules_definition(const struct got_slot *slot, void *module) {
    if (!object_may_define(module, slot->name)) {
        return;
    }
    const struct thunk *thunk = thunk_find(*slot->address);
    if (slot->is_initialiser && (thunk ? thunk->target : *slot->address) != first_value(slot)) {
        return;
    }
    void *definition = dlsym(module, slot->name);
    if (definition != *slot->address && object_at(definition) == module) {
        redirect(slot, definition);
    }
}

void loader_rebind(void) {
    struct link_map *module = last_before_module ? last_before_module->l_next : NULL;
    if (module && undefined_are_in(module)) {
        module = module->l_next;
    }
    last_before_module = NULL;
    if (!module) {
        return;
    }
    for (struct link_map *object = last_of_host->l_next; object != module;
         object = object->l_next) {
        if (!is_module(object)) {
            got_visit(object, NULL, prefer_modules_definition, module);
        }
    }
    for (struct link_map *object = module; is_host_interposed && object; object = object->l_next) {
        got_visit(object, NULL, prefer_users_definition, module);
    }
}

/* RTLD_DEEPBIND does the work for new objects, but it would pass over what is preloaded too. */
const struct link_map *loader_open(const char **problem, const char *path, bool is_interposed) {
    last_before_module = object_last();
    if (!last_of_host) {
        last_of_host = last_before_module;
    }
    is_host_interposed = is_interposed;
    failure = NULL;
    void *handle =
        undefined_open(problem, path, RTLD_NOW | RTLD_LOCAL | (is_interposed ? 0 : RTLD_DEEPBIND));
    loader_rebind(); /* in case none of the objects had start-up code */
    struct link_map *module = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &module) != 0) {
        failure = handle ? dlerror() : *problem;
    }
    *problem = failure;
    if (!failure) {
        LIST_ADD(&memory, &modules, module);
    }
    return failure ? NULL : module;
}

bool loader_publish(const struct link_map *object) {
    return dlopen(object->l_name, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL) != NULL;
}

void loader_set_program_name(const char *path) {
    program_invocation_name = (char *)path;
    program_invocation_short_name = basename(path);
}

/* The compiler's own destructor runs the object's exit handlers. */
void loader_run_destructors(const struct link_map *object) {
    void (*const *destructors)(void) = object_address(object, DT_FINI_ARRAY);
    for (size_t i = object_number(object, DT_FINI_ARRAYSZ) / sizeof *destructors; i-- > 0;) {
        destructors[i]();
    }
}
