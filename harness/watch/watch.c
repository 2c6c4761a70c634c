#include "harness/watch/watch.h"

#include "harness/round.h"
#include "harness/watch/changes.h"
#include "runtime/platform/descriptors.h"
#include "runtime/platform/process.h"
#include "runtime/platform/signals.h"
#include "runtime/platform/wakeups.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_LIST = 1 << 28
};

struct watcher {
    const struct settings *settings;
    char **argv;
    uint64_t session;
    sigset_t usual_mask;
    int signals;
    int changes;

    pid_t round; /* 0 between rounds */
    int list;
    int64_t began;
    size_t rounds_ended;
    bool is_ending;
};

static _Noreturn void give_up(const char *deed) {
    harness_exit(TINE_EXIT_INTERNAL, "--watch cannot %s: %s", deed, strerror(errno));
}

static void take_signals(struct watcher *watcher) {
    static const int wanted[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        struct sigaction action;
        if (sigaction(wanted[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals, wanted[i]);
        }
    }
    watcher->signals = wakeup_open_signals(&signals);
    if (watcher->signals < 0 || sigprocmask(SIG_BLOCK, &signals, &watcher->usual_mask) != 0) {
        give_up("handle signals");
    }
}

static void say(const char *before, const char *name, const char *after) {
    struct buffer line = {0};
    buffer_add_string(&line, before);
    text_add_visible_line(&line, name, strlen(name));
    buffer_add_string(&line, after);
    if (file_write_all(STDOUT_FILENO, line.bytes, line.size) != 0) {
        give_up("write to standard output");
    }
    buffer_dispose(&line);
}

/* In a group of its own, it gets each of the terminal's signals once: from the watcher. */
static _Noreturn void become_round(const struct watcher *watcher, pid_t parent) {
    const char *value = arena_format(lasting, "%d %" PRIu64, watcher->list, watcher->session);
    if (process_stand_apart(&watcher->usual_mask) == 0 && getppid() == parent &&
        signal(SIGTTOU, SIG_IGN) != SIG_ERR && setenv(ROUND_VARIABLE, value, 1) == 0 &&
        fcntl(watcher->list, F_SETFD, 0) == 0) {
        execv(harness_installed("bin/runner"), watcher->argv);
    }
    harness_complain("--watch cannot start a run: %s", strerror(errno));
    _exit(TINE_EXIT_INTERNAL);
}

static void start_round(struct watcher *watcher) {
    pid_t parent = getpid();
    watcher->began = clock_wall();
    watcher->list = descriptor_open_memory("inputs");
    watcher->round = watcher->list < 0 ? -1 : fork();
    if (watcher->round < 0) {
        give_up("start a run");
    }
    if (watcher->round == 0) {
        become_round(watcher, parent);
    }
    /* Whichever of the two comes first makes the group. */
    (void)setpgid(watcher->round, watcher->round);
}

static void watch_inputs(const struct watcher *watcher) {
    struct buffer list = {0};
    if (file_read(&list, descriptor_path(watcher->list).text, LONGEST_LIST) != 0) {
        give_up("read what the run depends on");
    }
    const char *start = buffer_string(&list);
    for (const char *input = start; input < start + list.size; input += strlen(input) + 1) {
        changes_add_file(input, watcher->began);
    }
    if (watcher->settings->config_path) {
        changes_add_file(watcher->settings->config_path, watcher->began);
    }
    buffer_dispose(&list);
}

static void end_round(struct watcher *watcher, int status) {
    watcher->round = 0;
    /* A command line that is wrong from the start is not mended by saving a file. */
    if (watcher->rounds_ended++ == 0 && WIFEXITED(status) &&
        WEXITSTATUS(status) == TINE_EXIT_USAGE) {
        exit(TINE_EXIT_USAGE);
    }
    if (WIFSIGNALED(status) && !watcher->is_ending) {
        harness_complain("the run was ended by SIG%s", signal_abbreviation(WTERMSIG(status)));
    }
    watch_inputs(watcher);
    close(watcher->list);
    changes_read();
    if (!watcher->is_ending && changes_due_in() < 0) {
        say("watching for changes; Ctrl-C ends it\n", "", "");
    }
}

static void read_signal(struct watcher *watcher) {
    struct received_signal received;
    if (wakeup_take_signals(&received, 1, watcher->signals) == 0) {
        give_up("read a signal");
    }
    int status = 0;
    if (received.number != SIGCHLD) {
        watcher->is_ending = true;
        if (watcher->round > 1) {
            kill(-watcher->round, received.number);
        }
    } else if (watcher->round > 0 && waitpid(watcher->round, &status, WNOHANG) > 0) {
        end_round(watcher, status);
    }
}

static void attend(struct watcher *watcher) {
    struct pollfd sources[] = {{watcher->signals, POLLIN, 0}, {watcher->changes, POLLIN, 0}};
    if (poll(sources, COUNT_OF(sources), watcher->round ? -1 : changes_due_in()) < 0 &&
        errno != EINTR) {
        give_up("wait");
    }
    changes_read();
    if (sources[0].revents) {
        read_signal(watcher);
    }
    if (!watcher->round && !watcher->is_ending && changes_due_in() == 0) {
        say("\n--- ", changes_take(), " changed\n");
        start_round(watcher);
    }
}

enum tine_exit watch_run(const struct settings *settings, char **argv) {
    if (settings->gdb) {
        harness_exit(TINE_EXIT_USAGE, "--watch and --gdb cannot be used together");
    }
    struct watcher watcher = {settings, argv, .session = (uint64_t)clock_wall()};
    take_signals(&watcher);
    watcher.changes = changes_open(settings);
    start_round(&watcher);
    while (watcher.round || !watcher.is_ending) {
        attend(&watcher);
    }
    return TINE_EXIT_INTERRUPTED;
}
