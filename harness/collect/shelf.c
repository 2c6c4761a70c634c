#include "harness/collect/shelf.h"

#include "harness/collect/providers.h"
#include "harness/collect/reading.h"
#include "harness/paths.h"

static struct map modules;

void shelf_put(const char *path, struct module *module) {
    map_set(lasting, &modules, path, module);
}

struct module *shelf_read(const struct settings *settings, const char *path) {
    struct module *module = map_get(&modules, path);
    return module ? module : module_read(settings, path);
}

struct module *shelf_keep(const struct settings *settings, const char *path) {
    struct module *module = shelf_read(settings, path);
    shelf_put(path, module);
    return module;
}

const char *shelf_conftest(const char *folder) {
    const char *binary = path_absolute(folder, CONFTEST);
    const char *source = modules.count > 0 ? path_source_beside(binary) : binary;
    return map_get(&modules, source) ? source : binary;
}
