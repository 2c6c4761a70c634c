#include "harness/collect/providers.h"

#include "harness/collect/plain.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include "harness/collect/shelf.h"
#include <sys/stat.h>

void providers_nest(struct module *module, struct module *outer) {
    module->outer = outer;
    module->depth = outer ? outer->depth + 1 : 0;
    if (module->depth > MOST_PROVIDERS) {
        module_error(module, NOWHERE, "%s lies under more than %d conftests and plugins",
                     module->shown, MOST_PROVIDERS);
    }
}

static struct module *add_provider(struct providers *providers, const char *path,
                                   struct module *outer) {
    struct module *module = shelf_read(providers->settings, path);
    providers_nest(module, outer);
    LIST_ADD(lasting, &providers->all, module);
    return module;
}

void providers_init(struct providers *providers, const struct settings *settings) {
    *providers = (struct providers){.settings = settings};
    for (size_t i = 0; i < settings->plugins.count; i++) {
        struct module *plugin =
            add_provider(providers, settings->plugins.items[i].path, providers->innermost_plugin);
        if (plugin->fixtures.count > 0) {
            providers->innermost_plugin = plugin;
        }
    }
}

static struct module *add_conftest(struct providers *providers, const char *folder,
                                   struct module *outer) {
    const char *path = shelf_conftest(folder);
    struct stat status;
    if (lstat(path, &status) != 0) {
        return outer;
    }
    struct module *conftest = add_provider(providers, path, outer);
    if (conftest->tests.count > 0) {
        const struct test *test = conftest->tests.items[0];
        module_error(conftest, test->origin.place,
                     "a conftest is not a suite, so '%s' is not run; move it to one%s", test->name,
                     test->is_plain ? "; " NOT_TESTS_HINT : "");
    }
    return conftest;
}

/* Outside the root, the search ends at the first folder that holds the root too. */
static bool is_outermost(const struct settings *settings, const char *folder) {
    return path_is_within(settings->root, folder);
}

struct module *providers_for(struct providers *providers, const char *folder) {
    struct module **known = map_get(&providers->by_folder, folder);
    if (!known) {
        struct module *outer = is_outermost(providers->settings, folder)
                                   ? providers->innermost_plugin
                                   : providers_for(providers, path_parent(folder));
        known = ARENA_NEW(lasting, struct module *);
        *known = add_conftest(providers, folder, outer);
        map_set(lasting, &providers->by_folder, folder, known);
    }
    return *known;
}

void providers_check_globals(struct module *suite) {
    struct arena scratch = {0};
    struct map own = {0};
    for (size_t i = 0; suite->outer && i < suite->variables.count; i++) {
        map_set(&scratch, &own, suite->variables.items[i], suite);
    }
    for (const struct module *outer = suite->outer; outer && own.count > 0; outer = outer->outer) {
        for (size_t i = 0; i < outer->variables.count; i++) {
            if (map_get(&own, outer->variables.items[i])) {
                module_error(
                    suite, NOWHERE,
                    "%s and %s each have their own copy of the global '%s'; build the code "
                    "under test as one shared library, and link both against it",
                    suite->shown, outer->shown, outer->variables.items[i]);
            }
        }
    }
    arena_dispose(&scratch);
}
