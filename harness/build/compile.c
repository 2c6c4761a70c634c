#include "harness/build/compile.h"

#include "harness/build/commands.h"
#include "harness/build/database.h"
#include "harness/cache/cache.h"
#include "harness/cache/folder.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "harness/run/tmp.h"
#include "harness/stamp.h"
#include "runtime/platform/cores.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION "2"

struct workshop {
    const struct settings *settings;
    const char *folder;
    const char *library; /* of the extra sources, or NULL */
    bool is_temporary;
};

static void run_tasks(const struct workshop *shop, const task_list *tasks) {
    const struct settings *settings = shop->settings;
    bool is_held_to_one = settings->no_capture || settings->gdb;
    tasks_run(tasks, settings->root, is_held_to_one ? cores_usable() : settings->jobs);
}

/* It keeps the source's name, which backtraces and debuggers show. */
static const char *output_of(const struct workshop *shop, const char *source, const char *suffix) {
    const char *name = path_name(source);
    const char *dot = strrchr(name, '.');
    return arena_format(lasting, "%s/%016" PRIx64 "/%.*s%s", shop->folder, hash_string(0, source),
                        (int)(dot ? (size_t)(dot - name) : strlen(name)), name, suffix);
}

static struct task *compile_task(const struct workshop *shop, const char *source) {
    return command_to_compile(shop->settings, output_of(shop, source, ".o"), source);
}

/* The first line is all that a summary shows. */
static const char *describe_failure(const char *words, const char *shown) {
    const char *error = strstr(words, "error: ");
    if (!error) {
        return arena_format(lasting, "cannot build %s: %s", shown, words);
    }
    error += strlen("error: ");
    return arena_format(lasting, "cannot build %s: %.*s\n%s", shown, (int)strcspn(error, "\n"),
                        error, words);
}

/* Passes on the compiler's warnings, and returns its errors or NULL. */
static const char *problem_of(const struct task *task, const char *shown) {
    if (!task->words || !*task->words) {
        return NULL;
    }
    if (task->has_failed) {
        return describe_failure(task->words, shown);
    }
    events_notify(TINE_NOTICE_WARNING, shown, "%s", task->words);
    return NULL;
}

static bool check_extra_task(const struct workshop *shop, const struct task *task,
                             const char *subject) {
    const char *shown = path_relative(shop->settings->folder, subject);
    const char *problem = problem_of(task, task->source ? shown : "extra_sources");
    cache_note_file(subject, false);
    if (problem) {
        events_notify(TINE_NOTICE_COLLECTION_ERROR, shown, "%s", problem);
    }
    return !task->has_failed;
}

static bool link_library(const struct workshop *shop, const task_list *objects) {
    bool is_compiled = true;
    for (size_t i = 0; i < objects->count; i++) {
        const struct task *object = objects->items[i];
        is_compiled &=
            check_extra_task(shop, object, path_absolute(shop->settings->root, object->source));
    }
    if (!is_compiled) {
        return false;
    }
    struct task *link = command_to_link(shop->settings, shop->library, objects, NULL);
    run_tasks(shop, &(task_list){&link, 1});
    return check_extra_task(shop, link, shop->settings->config_path);
}

static void check_task(const struct workshop *shop, struct product *product,
                       const struct task *task) {
    product->problem = problem_of(task, path_relative(shop->settings->folder, product->source));
}

static void link_products(const struct workshop *shop, product_list *products,
                          struct task **objects) {
    task_list links = {0};
    for (size_t i = 0; i < products->count; i++) {
        if (!objects[i]->has_failed) {
            const char *binary = output_of(shop, products->items[i].source, ".so");
            LIST_ADD(lasting, &links,
                     command_to_link(shop->settings, binary, &(task_list){&objects[i], 1},
                                     shop->library));
        }
    }
    run_tasks(shop, &links);
    for (size_t i = 0, linked = 0; i < products->count && linked < links.count; i++) {
        if (!objects[i]->has_failed) {
            const struct task *link = links.items[linked++];
            check_task(shop, &products->items[i], link);
            products->items[i].binary = link->has_failed ? NULL : link->output;
        }
    }
}

static void build(const struct workshop *shop, product_list *products, const string_list *extra) {
    task_list objects = {0};
    for (size_t i = 0; i < products->count; i++) {
        LIST_ADD(lasting, &objects, compile_task(shop, products->items[i].source));
    }
    for (size_t i = 0; i < extra->count; i++) {
        LIST_ADD(lasting, &objects, compile_task(shop, extra->items[i]));
    }
    if (!shop->is_temporary) {
        database_update(shop->settings, &objects);
    }
    run_tasks(shop, &objects);
    for (size_t i = 0; i < products->count; i++) {
        check_task(shop, &products->items[i], objects.items[i]);
    }
    if (!shop->library ||
        link_library(shop, &(task_list){objects.items + products->count, extra->count})) {
        link_products(shop, products, objects.items);
    }
}

static const char *temporary_folder(const struct settings *settings) {
    const char *root = tmp_root(settings);
    if (mkdir(root, S_IRWXU) != 0 && errno != EEXIST) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot make %s to build in: %s", root, strerror(errno));
    }
    return path_absolute(root, "build");
}

void compile_products(const struct settings *settings, product_list *products,
                      const string_list *extra) {
    const char *name =
        arena_format(lasting, "build-" VERSION "/%016" PRIx64, commands_identity(settings));
    struct workshop shop = {.settings = settings, .folder = cache_path(settings, name)};
    int lock = cache_lock(settings, shop.folder);
    if (lock < 0) {
        shop.folder = temporary_folder(settings);
        shop.is_temporary = true;
    }
    if (extra->count > 0) {
        shop.library = path_absolute(shop.folder, "libextra_sources.so");
    }
    build(&shop, products, extra);
    if (lock >= 0) {
        close(lock);
    }
}
