#include "harness/settings/plugins.h"

#include "harness/binary/elf.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#define INSTALLED "lib/tine/plugins"

static _Noreturn void refuse_name(const char *name) {
    const char *folder = harness_installed(INSTALLED);
    struct nearest_name search = {.typed = name};
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (text_ends_with(entry->d_name, ".so")) {
            size_t size = strlen(entry->d_name) - strlen(".so");
            nearest_name_offer(&search, arena_copy(lasting, entry->d_name, size));
        }
    }
    if (listing) {
        closedir(listing);
    }
    if (nearest_name_is_close(&search)) {
        harness_exit(TINE_EXIT_USAGE, "no plugin is named '%s'; did you mean '%s'?", name,
                     search.best);
    }
    harness_exit(TINE_EXIT_USAGE, "no plugin is named '%s' in %s; give your own by its path", name,
                 folder);
}

static const char *locate(const char *folder, const char *given) {
    bool is_path = strchr(given, '/') || text_ends_with(given, ".so");
    const char *path = is_path
                           ? path_absolute(folder, given)
                           : harness_installed(arena_format(lasting, INSTALLED "/%s.so", given));
    char real[PATH_MAX];
    if (realpath(path, real)) {
        return arena_string(lasting, real);
    }
    if (!is_path) {
        refuse_name(given);
    }
    harness_exit(TINE_EXIT_USAGE, "cannot load the plugin %s: %s", given, strerror(errno));
}

/* Fixtures are test code, so a plugin that has nothing else stays out of the runner. */
static bool has_hooks(const char *path) {
    struct elf_file file;
    const char *problem = elf_file_open_shared(&file, path);
    if (problem) {
        harness_exit(TINE_EXIT_USAGE, "the plugin %s %s", path, problem);
    }
    bool found = elf_file_exports(&file, "tine_plugin");
    elf_file_close(&file);
    return found;
}

static const struct tine_plugin *open_hooks(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct tine_plugin *hooks = library ? dlsym(library, "tine_plugin") : NULL;
    if (!hooks) {
        harness_exit(TINE_EXIT_USAGE, "cannot load the plugin %s: %s", path, dlerror());
    }
    if (hooks->version != TINE_PLUGIN_VERSION) {
        harness_exit(TINE_EXIT_USAGE,
                     "the plugin %s is for version %d of <tine/plugin.h>, not %d; rebuild it with "
                     ".version = TINE_PLUGIN_VERSION",
                     path, hooks->version, TINE_PLUGIN_VERSION);
    }
    if (!hooks->name) {
        harness_exit(TINE_EXIT_USAGE, "the plugin %s has no name; set its .name", path);
    }
    return hooks;
}

static void add_options(option_list *options, const struct tine_plugin *hooks) {
    const char *heading = arena_format(lasting, "From the plugin %s", hooks->name);
    for (const struct tine_option *option = hooks->options; option && option->name; option++) {
        const struct option_spec *taken = options_find(options, option->name);
        if (taken) {
            harness_exit(TINE_EXIT_USAGE, "the plugin %s adds --%s, which exists already",
                         hooks->name, option->name);
        }
        struct option_spec *spec = ARENA_NEW(lasting, struct option_spec);
        *spec = (struct option_spec){option->name, option->value, option->help ? option->help : "",
                                     .heading = option == hooks->options ? heading : NULL};
        LIST_ADD(lasting, options, spec);
    }
}

static void add_markers(struct settings *settings, const struct tine_plugin *hooks) {
    for (const struct tine_marker_help *marker = hooks->markers; marker && marker->name; marker++) {
        LIST_ADD(lasting, &settings->markers, {marker->name, marker->help ? marker->help : ""});
    }
}

void plugins_load(struct settings *settings, option_list *options, const char *folder,
                  const char *given) {
    const char *path = locate(folder, given);
    for (size_t i = 0; i < settings->plugins.count; i++) {
        if (text_equal(settings->plugins.items[i].path, path)) {
            return;
        }
    }
    const struct tine_plugin *hooks = has_hooks(path) ? open_hooks(path) : NULL;
    LIST_ADD(lasting, &settings->plugins, {path, hooks});
    if (hooks) {
        add_options(options, hooks);
        add_markers(settings, hooks);
    }
}
