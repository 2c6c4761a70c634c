#include "tools/report/replay.h"

#include "plugins/report/describe.h"
#include "plugins/terminal/terminal.h"
#include "runtime/platform/process.h"
#include "runtime/support/text.h"
#include "tools/report/command.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

static const struct tine_plugin *load(const char *name) {
    const char *prefix = process_installation(lasting);
    if (!prefix) {
        command_exit("cannot learn where Tine is installed: %s", strerror(errno));
    }
    const char *path = arena_format(lasting, "%s/lib/tine/plugins/%s.so", prefix, name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct tine_plugin *plugin = library ? dlsym(library, "tine_plugin") : NULL;
    if (!plugin) {
        command_exit("cannot load the plugin %s: %s", name, dlerror());
    }
    return plugin;
}

static void ignore_stop(const char *reason) {
    (void)reason;
}

/* Returns whether every hook succeeded. */
static bool play_to(const struct tine_plugin *plugin, const struct replay *replay) {
    struct tine_run run = replay->run;
    bool is_well = !plugin->configure || plugin->configure(&run) == 0;
    for (size_t i = 0; is_well && i < replay->notices.count; i++) {
        run.errors += describe_is_error(&replay->notices.items[i]);
        is_well = plugin->notice(&run, &replay->notices.items[i]) == 0;
    }
    is_well = is_well && (!plugin->start || plugin->start(&run) == 0);
    for (size_t i = 0; is_well && i < replay->results.count; i++) {
        run.finished++;
        run.outcomes[replay->results.items[i]->outcome]++;
        is_well = plugin->result(&run, replay->results.items[i]) == 0;
    }
    return is_well && plugin->finish(&run) == 0;
}

static void play_and_check(const struct tine_plugin *plugin, struct replay *replay) {
    if (!play_to(plugin, replay)) {
        replay->run.status = TINE_EXIT_INTERNAL;
        LIST_ADD(lasting, &replay->notices,
                 {TINE_NOTICE_ERROR, plugin->name, "this report could not be written"});
    }
}

enum tine_exit replay_play(struct replay *replay) {
    static const struct {
        const char *option;
        const char *plugin;
    } reporters[] = {{"history", "history"},
                     {"html", "html"},
                     {"junit-xml", "junit"},
                     {"tap", "tap"},
                     {"json", "json"}};
    replay->run.option = command_option;
    replay->run.option_count = command_option_count;
    replay->run.fail = command_fail;
    replay->run.stop = ignore_stop;
    for (size_t i = 0; i < COUNT_OF(reporters); i++) {
        if (command_option(reporters[i].option)) {
            play_and_check(load(reporters[i].plugin), replay);
        }
    }
    const char *on_github = getenv("GITHUB_ACTIONS");
    if (on_github && text_equal(on_github, "true")) {
        play_and_check(load("github"), replay);
    }
    play_and_check(&terminal_plugin, replay);
    return replay->run.status;
}
