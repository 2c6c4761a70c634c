#include "runtime/case/modules.h"

#include "runtime/case/case.h"

static struct module *latest;

const struct module *module_find(uint64_t key) {
    const struct module *module = latest;
    while (module && module->key != key) {
        module = module->earlier;
    }
    return module;
}

const struct module *module_by_key(uint64_t key) {
    const struct module *module = module_find(key);
    if (!module) {
        case_misuse("a file that '%s' needs was not loaded", current.order.name);
    }
    return module;
}

const struct module *module_at(const void *address) {
    const struct link_map *object = object_at(address);
    for (const struct module *module = latest; module; module = module->earlier) {
        if (module->object == object) {
            return module;
        }
    }
    return latest;
}

const struct link_map *module_first_object(void) {
    const struct module *module = latest;
    while (module && module->earlier) {
        module = module->earlier;
    }
    return module ? module->object : NULL;
}

void module_add(struct module *module) {
    module->earlier = latest;
    latest = module;
}
