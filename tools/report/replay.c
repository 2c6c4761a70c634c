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

/* A plugin, and the run as far as it has heard of it. */
struct listener {
    const struct tine_plugin *plugin;
    struct tine_run run;
    size_t notices_heard;
};

typedef LIST(struct listener) listener_list;

/* These return whether every hook succeeded. */
static bool play_notices(struct listener *listener, const struct replay *replay) {
    while (listener->notices_heard < replay->notices.count) {
        const struct tine_notice *notice = &replay->notices.items[listener->notices_heard++];
        listener->run.errors += describe_is_error(notice);
        if (listener->plugin->notice(&listener->run, notice) != 0) {
            return false;
        }
    }
    return true;
}

static bool play_all(struct listener *listener, const struct replay *replay) {
    const struct tine_plugin *plugin = listener->plugin;
    struct tine_run *run = &listener->run;
    bool is_well = (!plugin->configure || plugin->configure(run) == 0) &&
                   play_notices(listener, replay) && (!plugin->start || plugin->start(run) == 0);
    for (size_t i = 0; is_well && i < replay->results.count; i++) {
        run->finished++;
        run->outcomes[replay->results.items[i]->outcome]++;
        is_well = plugin->result(run, replay->results.items[i]) == 0;
    }
    return is_well && plugin->finish(run) == 0;
}

static bool finish_again(struct listener *listener, const struct replay *replay) {
    listener->run.status = replay->run.status;
    return listener->notices_heard == replay->notices.count ||
           (play_notices(listener, replay) && listener->plugin->finish(&listener->run) == 0);
}

static void note_loss(struct replay *replay, const struct tine_plugin *plugin) {
    replay->run.status = TINE_EXIT_INTERNAL;
    LIST_ADD(lasting, &replay->notices,
             {TINE_NOTICE_ERROR, plugin->name, "this report could not be written"});
}

static void play_to(const struct tine_plugin *plugin, struct replay *replay,
                    listener_list *still_listening) {
    struct listener listener = {.plugin = plugin, .run = replay->run};
    if (!play_all(&listener, replay)) {
        note_loss(replay, plugin);
    } else if (plugin->can_finish_again) {
        LIST_ADD(lasting, still_listening, listener);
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
    listener_list listeners = {0};
    for (size_t i = 0; i < COUNT_OF(reporters); i++) {
        if (command_option(reporters[i].option)) {
            play_to(load(reporters[i].plugin), replay, &listeners);
        }
    }
    const char *on_github = getenv("GITHUB_ACTIONS");
    if (on_github && text_equal(on_github, "true")) {
        play_to(load("github"), replay, &listeners);
    }
    play_to(&terminal_plugin, replay, &listeners);
    for (size_t i = 0; i < listeners.count; i++) {
        if (!finish_again(&listeners.items[i], replay)) {
            note_loss(replay, listeners.items[i].plugin);
        }
    }
    return replay->run.status;
}
