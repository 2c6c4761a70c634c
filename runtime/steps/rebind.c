#include "runtime/steps/rebind.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/modules.h"
#include "runtime/case/run_options.h"
#include "runtime/mock/mock.h"
#include "runtime/platform/got.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* The dynamic linker lists objects in the order of their loading. */
static struct link_map *last_of_host;
static struct link_map *last_before_module; /* NULL unless a module is waiting to be rebound */
static bool is_opening_module;

static struct link_map *last_object(void) {
    struct link_map *object = _r_debug.r_map;
    while (object->l_next) {
        object = object->l_next;
    }
    return object;
}

static const struct link_map *object_at(const void *address) {
    Dl_info info;
    void *object = NULL;
    return address && dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool is_users(const struct link_map *wanted) {
    const struct link_map *object = last_of_host->l_next;
    while (object && object != wanted) {
        object = object->l_next;
    }
    return object != NULL;
}

static void redirect(const struct got_slot *slot, void *definition) {
    if (got_write(slot->address, definition) != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot bind '%s' in %s: %s", slot->name,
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
    if (!got_may_define(module, slot->name) ||
        (slot->is_initialiser && *slot->address != first_value(slot))) {
        return;
    }
    void *definition = dlsym(module, slot->name);
    if (definition != *slot->address && object_at(definition) == module) {
        redirect(slot, definition);
    }
}

static void rebind_waiting_module(void) {
    struct link_map *module = last_before_module ? last_before_module->l_next : NULL;
    last_before_module = NULL;
    if (!module) {
        return;
    }
    for (struct link_map *object = last_of_host->l_next; object != module;
         object = object->l_next) {
        if (!module_is_object(object)) {
            got_visit(object, NULL, prefer_modules_definition, module);
        }
    }
    for (struct link_map *object = module; run_options.is_interposed && object;
         object = object->l_next) {
        got_visit(object, NULL, prefer_users_definition, module);
    }
}

void tine_before_constructors(void) {
    if (is_opening_module) {
        rebind_waiting_module();
    } else {
        mock_cover_new_objects(); /* users' code has called dlopen() */
    }
}

/* RTLD_DEEPBIND does the work for new objects, but it would pass over what is preloaded too. */
void *rebind_open(const char *path) {
    last_before_module = last_object();
    if (!last_of_host) {
        last_of_host = last_before_module;
    }
    is_opening_module = true;
    void *handle =
        dlopen(path, RTLD_NOW | RTLD_LOCAL | (run_options.is_interposed ? 0 : RTLD_DEEPBIND));
    is_opening_module = false;
    rebind_waiting_module(); /* in case none of the objects had start-up code */
    return handle;
}
