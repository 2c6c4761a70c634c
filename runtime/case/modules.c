#include "runtime/case/modules.h"

#include "runtime/case/case.h"
#include "runtime/case/flushing.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/mock.h"
#include "runtime/steps/rebind.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

static struct module *latest;

static const struct module *find_module(uint64_t key) {
    const struct module *module = latest;
    while (module && module->key != key) {
        module = module->earlier;
    }
    return module;
}

const struct module *module_by_key(uint64_t key) {
    const struct module *module = find_module(key);
    if (!module) {
        case_misuse("a file that '%s' needs was not loaded", current.order.name);
    }
    return module;
}

const struct module *module_at(const void *address) {
    Dl_info info;
    void *map = NULL;
    if (dladdr1(address, &info, &map, RTLD_DL_LINKMAP)) {
        for (const struct module *module = latest; module; module = module->earlier) {
            if (module->map == map) {
                return module;
            }
        }
    }
    return latest;
}

bool module_is_object(const struct link_map *object) {
    const struct module *module = latest;
    while (module && module->map != object) {
        module = module->earlier;
    }
    return module != NULL;
}

/* assert(), err() and error() begin their messages with the program's name. */
static void take_name(const char *shown) {
    const char *slash = strrchr(shown, '/');
    program_invocation_name = (char *)shown;
    program_invocation_short_name = (char *)(slash ? slash + 1 : shown);
}

void module_load(uint64_t key, struct wire *step) {
    if (find_module(key)) {
        return;
    }
    const char *path = wire_string(step);
    const char *shown = wire_string(step);
    case_enter(TINE_LOADING, shown);
    take_name(shown);
    /* -ffast-math may link in a constructor that turns flushing on, for other files' code too. */
    uint64_t flushing = flushing_save();
    void *handle = rebind_open(path);
    flushing_restore(flushing);

    /* The runner's addresses are good only for the file that it read. */
    struct stat status;
    if (stat(path, &status) != 0 || file_identity(&status) != wire_number(step)) {
        case_misuse("%s changed after it was collected; run again", shown);
    }
    struct link_map *map = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) {
        case_misuse("cannot load %s: %s", shown, dlerror());
    }
    struct module *module = memory_new(1, sizeof *module);
    const char *moved_from = wire_string(step);
    const char *moved_to = wire_string(step);
    *module =
        (struct module){key, handle, map, (char *)map->l_addr, moved_from, moved_to, *step, latest};
    latest = module;
    coverage_survey();
    mock_cover_new_objects();
}
