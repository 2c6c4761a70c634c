#include "harness/run/hosts.h"

#include "harness/run/launch.h"
#include "harness/run/pause.h"
#include "harness/run/tmp.h"

#include "harness/events/events.h"
#include "harness/plan/traits.h"
#include "harness/run/orders.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/subprocess.h"
#include "runtime/platform/wakeups.h"
#include "runtime/support/clock.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define BETWEEN_LOOKS (250 * MILLISECOND)

enum {
    /* So many executables are kept from their listing to their run; the others start twice. */
    MOST_IDLE_EXECUTABLES = 64,
    WARM_FOR_EACH_JOB = 4
};

struct host {
    const struct host_kind *kind;
    pid_t pid;
    struct node *node;
    bool is_starting; /* and users' constructors run before it has started */
    int64_t looks;    /* how often it was found so */
    const char *problem;
};

static const struct settings *settings;
static uint32_t run_flags;
static LIST(struct host *) hosts;
static struct map hosts_in_use; /* by kind */
static size_t executables_in_use;
static struct node *timer;

void hosts_configure(const struct settings *given, const struct tine_run *run) {
    settings = given;
    run_flags = (settings->no_capture ? RUN_NO_CAPTURE : 0) |
                (run->keep_output ? RUN_KEEP_OUTPUT : 0) |
                (run->measure_waits ? RUN_MEASURE_WAITS : 0) |
                (settings->update_refs ? RUN_UPDATE_REFS : 0) | (settings->gdb ? RUN_DEBUGGER : 0);
    run_flags |= settings_option_count("verbose") >= 2 ? RUN_TELL_FORKS : 0;
    if (settings_keep_cases_apart(settings)) {
        run_flags |= RUN_CASES_APART;
    } else if (settings->isolation == ISOLATE_SUITE) {
        run_flags |= RUN_CASES_TOGETHER;
    }
}

/* All that a host ever says is that it has started. */
static bool on_message(void *owner, struct message *message) {
    struct host *host = owner;
    host->is_starting = false;
    return message->type == MESSAGE_REPORT;
}

static void on_end(void *owner) {
    struct host *host = owner;
    host->node = NULL;
    host->problem = host->problem ? host->problem : "the host process has died";
}

static const struct node_handler handler = {.on_message = on_message, .on_end = on_end};

/* A host is reaped only at the end, so at worst it is dead already. */
static void signal_host(const struct host *host, int signal) {
    if (host->pid > 1) {
        (void)kill(-host->pid, signal);
    }
}

static void end_if_starting(struct host *host) {
    if (host->is_starting && host->node &&
        poll(&(struct pollfd){host->node->socket, POLLIN, 0}, 1, 0) == 0) {
        host->problem = "a constructor that runs before its host has started does not end";
        signal_host(host, SIGKILL);
    }
}

static void look_after(struct host *host) {
    int64_t limit = (int64_t)orders_time_limit(traits_default_timeout(settings));
    if (host->is_starting && limit > 0 && host->looks++ * BETWEEN_LOOKS >= limit) {
        end_if_starting(host);
    }
    /* A test may have stopped its parent, and a host that keeps a lane has no one else to wake it.
     */
    siginfo_t change = {0};
    if (waitid(P_PID, (id_t)host->pid, &change, WSTOPPED | WNOHANG) == 0 && change.si_pid != 0) {
        signal_host(host, SIGCONT);
    }
}

static void stop_timer(void) {
    if (timer) {
        node_close(timer);
        timer = NULL;
    }
}

static void look_later(void);

static void on_time_up(void *unused) {
    (void)unused;
    stop_timer();
    for (size_t i = 0; i < hosts.count; i++) {
        if (hosts.items[i]->node) {
            look_after(hosts.items[i]);
            look_later();
        }
    }
}

/* Without a descriptor for the timer, there will be none for a lane either, which is reported. */
static void look_later(void) {
    static const struct node_handler timer_handler = {.on_data = on_time_up, .on_end = on_time_up};
    int descriptor = timer ? -1 : wakeup_open_timer(BETWEEN_LOOKS);
    if (descriptor >= 0) {
        timer = node_adopt(descriptor, &timer_handler, NULL);
    }
}

/* In a session of its own, no test can signal the runner's group or be stopped by its terminal. */
static int spawn(struct host *host, const struct launch *launch, int socket) {
    _Static_assert((int)HOST_SOCKET == SUBPROCESS_CHANNEL, "the host finds its socket there");
    int terminal = settings->no_capture ? SUBPROCESS_OURS : SUBPROCESS_NULL;
    const struct command *command = host->kind->command;
    struct subprocess subprocess = {
        .words = launch->arguments.items,
        .environment = launch->environment.items,
        .streams = {terminal, terminal, command ? terminal : SUBPROCESS_OURS},
        .folder = command ? command->folder : NULL,
        .channel = socket,
        .closes_the_rest = true,
        .company = SUBPROCESS_IN_OWN_SESSION,
    };
    return subprocess_start(&host->pid, &subprocess);
}

static void configure(const struct host *host, const struct launch *launch) {
    struct buffer message = {0};
    size_t begun = wire_begin(&message, MESSAGE_CONFIGURE);
    wire_put_number(&message, run_flags | launch->run_flags);
    wire_put_number(&message,
                    orders_time_limit(settings->gdb ? 0 : traits_default_timeout(settings)));
    wire_put_string(&message, tmp_root(settings));
    wire_put_string(&message, launch->valgrind_log);
    for (size_t i = 0; i < launch->undoings.count; i++) {
        wire_put_string(&message, launch->undoings.items[i]);
    }
    wire_end(&message, begun);
    node_send(host->node, &message);
    buffer_dispose(&message);
}

static void tell_of_limits(void) {
    static bool has_told;
    if (!has_told && !reaper_can_adopt()) {
        events_notify(TINE_NOTICE_INFO, "",
                      "this system lets no process adopt orphans, so one that a case leaves "
                      "running outside its process group is neither found nor ended");
    }
    has_told = true;
}

static void start(struct host *host) {
    tell_of_limits();
    struct launch launch = launch_for(settings, host->kind);
    if (launch.problem) {
        host->problem = launch.problem;
        return;
    }
    int ends[2];
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!error) {
        error = spawn(host, &launch, ends[1]);
        close(ends[1]);
        if (error) {
            close(ends[0]);
        }
    }
    if (error && host->kind->command) {
        host->problem = arena_format(lasting, "it cannot be started: %s", strerror(error));
        return;
    }
    if (error) {
        tmp_finish();
        harness_exit(TINE_EXIT_INTERNAL, "cannot start %s: %s", launch.arguments.items[0],
                     strerror(error));
    }
    if (!settings->gdb) {
        pause_include(host->pid);
    }
    host->node = node_adopt(ends[0], &handler, host);
    configure(host, &launch);
    if (host->kind->command || host->kind->preloaded.count > 0) {
        host->is_starting = true;
        look_later();
    }
}

static struct host *host_of(const struct host_kind *kind) {
    struct host *host = map_find(&hosts_in_use, &kind->index, sizeof kind->index);
    if (!host) {
        host = ARENA_NEW(lasting, struct host);
        host->kind = kind;
        LIST_ADD(lasting, &hosts, host);
        map_add(lasting, &hosts_in_use, &kind->index, sizeof kind->index, host);
        executables_in_use += kind->command != NULL;
        start(host);
    }
    return host;
}

void hosts_warm_up(const struct host_kind *kind) {
    if (executables_in_use <
        MIN(WARM_FOR_EACH_JOB * (size_t)settings->jobs, MOST_IDLE_EXECUTABLES)) {
        host_of(kind);
    }
}

struct node *hosts_node(const char **problem, const struct host_kind *kind) {
    const struct host *host = host_of(kind);
    *problem = host->problem;
    return host->node;
}

void hosts_release(const struct host_kind *kind) {
    struct host *host = map_find(&hosts_in_use, &kind->index, sizeof kind->index);
    if (host && kind->command) {
        map_add(lasting, &hosts_in_use, &kind->index, sizeof kind->index, NULL);
        executables_in_use--;
        if (host->node) {
            node_release(host->node);
        }
    }
}

/* A debugger may be given an address from the listing. */
void hosts_release_if_crowded(const struct host_kind *kind) {
    if (executables_in_use > MOST_IDLE_EXECUTABLES && !settings->gdb) {
        hosts_release(kind);
    }
}

void hosts_end(void) {
    pause_forget_all();
    for (size_t i = 0; i < hosts.count; i++) {
        end_if_starting(hosts.items[i]);
        if (hosts.items[i]->node) {
            node_release(hosts.items[i]->node);
        }
    }
    for (size_t i = 0; i < hosts.count; i++) {
        if (hosts.items[i]->pid > 0) {
            (void)subprocess_wait(hosts.items[i]->pid, NULL);
        }
        if (hosts.items[i]->node) {
            node_close(hosts.items[i]->node);
        }
    }
    hosts.count = 0;
    stop_timer();
}
