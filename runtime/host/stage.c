#include "runtime/host/stage.h"

#include "runtime/attempt/held_output.h"
#include "runtime/attempt/inherited_files.h"
#include "runtime/attempt/inherited_streams.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/modules.h"
#include "runtime/case/scope.h"
#include "runtime/checkers/checkers.h"
#include "runtime/host/keeper.h"
#include "runtime/platform/held_locks.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/steps/steps.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_MS = 250 /* between looks at the keepers */
};

/* Waited for by pid, since a fixture may have children of its own here. */
static struct buffer keepers;

static int connection;

/* The keepers are no children of users' code, so its handler must not hear of their ends. */
static struct sigaction users_on_child;

/* A test may have stopped its parent, which is the keeper; nothing else would wake that. */
static bool has_ended(pid_t keeper, int options) {
    int status = 0;
    pid_t changed = 0;
    while ((changed = TEMP_FAILURE_RETRY(waitpid(keeper, &status, options | WUNTRACED))) > 0 &&
           WIFSTOPPED(status)) {
        (void)kill(changed, SIGCONT);
    }
    return changed != 0;
}

static void reap_keepers(int options) {
    pid_t *pids = (pid_t *)keepers.bytes;
    size_t living = 0;
    for (size_t i = 0; i < keepers.size / sizeof *pids; i++) {
        if (!has_ended(pids[i], options)) {
            pids[living++] = pids[i];
        }
    }
    keepers.size = living * sizeof *pids;
}

static void suspend_child_handler(void) {
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &users_on_child);
}

static void resume_child_handler(void) {
    sigaction(SIGCHLD, &users_on_child, NULL);
}

static void start_keeper(int own_socket, int its_socket, bool is_stage) {
    pid_t pid = case_fork();
    if (pid == 0) {
        close(own_socket);
        keepers.size = 0;
        resume_child_handler();
        keeper_main(its_socket, is_stage);
    }
    if (pid < 0) {
        keeper_refuse(its_socket, errno);
    } else {
        buffer_add(&keepers, &pid, sizeof pid);
    }
    close(its_socket);
}

static bool await_request(struct message *message, int *fd, struct buffer *storage, int socket) {
    struct pollfd source = {socket, POLLIN, 0};
    while (keepers.size > 0 && TEMP_FAILURE_RETRY(poll(&source, 1, LOOK_MS)) == 0) {
        reap_keepers(WNOHANG);
    }
    return wire_receive(message, fd, storage, socket);
}

/* A keeper's socket would take the place of a stream that users' code has closed. */
static void fill_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            /* It gets the lowest free number. If this fails, the runner reports the lost keeper. */
            (void)open("/dev/null", O_RDWR);
        }
    }
}

void stage_serve(int socket) {
    fill_closed_streams();
    suspend_child_handler();
    static struct buffer storage;
    struct message message;
    int fd = -1;
    while (await_request(&message, &fd, &storage, socket)) {
        /* A descriptor that found no room here is closed, and the runner sees that. */
        if (fd >= 0 && message.type == MESSAGE_BECOME_LANE && reaper_begin_adopting()) {
            resume_child_handler();
            keeper_serve_in_host(fd, socket);
            suspend_child_handler();
            close(fd);
        } else if (fd >= 0) {
            start_keeper(socket, fd, message.type == MESSAGE_START_STAGE);
        }
        reap_keepers(WNOHANG);
    }
    reap_keepers(0);
    resume_child_handler();
    siginfo_t ended = {0};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0) {
        (void)raise(SIGCHLD); /* for a child of its own, which has ended in the meantime */
    }
}

void stage_adopt(int socket) {
    connection = socket;
}

static ino_t inode_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

static int require_watch(int result) {
    if (result < 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot watch over its locks: %s",
                    strerror(errno));
    }
    return result;
}

/* Returns what cannot be shared with cases, or NULL. */
static const char *watch_files(void) {
    const char *unshareable = inherited_files_note(connection);
    if (unshareable) {
        return unshareable;
    }
    /* Destructors would find nothing here of what the cases did, and may not expect that. But those
     * that finish a file are its teardown. */
    if (current.phase == TINE_LOADING && !inherited_files_outputs().has_new) {
        scope_drop_exit_handlers();
    }
    return held_output_note() ? NULL : "an output whose teardown cannot be rehearsed";
}

/* The same, given the threads and the socket that the stage began with. */
static const char *watch_process(size_t threads, ino_t socket) {
    if (process_has_more_threads_than(threads)) {
        return "a thread running";
    }
    if (inode_of(connection) != socket) {
        return "a descriptor of Tine's closed";
    }
    return process_has_timers() ? "a timer running" : watch_files();
}

static bool set_up(void) {
    size_t threads = process_count_threads();
    ino_t socket = inode_of(connection);
    inherited_streams_expect();
    require_watch(held_locks_watch(module_first_object()));
    bool is_built = steps_run();
    bool holds_lock = require_watch(held_locks_unwatch()) > 0;
    if (!is_built) {
        return false;
    }
    const char *unshareable = holds_lock ? "a lock held" : watch_process(threads, socket);
    if (unshareable) {
        journal_add(&(struct entry){.kind = ENTRY_UNSHAREABLE}, "%s", unshareable);
        atomic_fetch_or(&slate->flags, REPORT_UNSHAREABLE);
        return false;
    }
    checkers_conclude(current.phase, false);
    return !case_has_failed();
}

/* Its set-up and its teardown count as two orders. */
void stage_main(void) {
    bool is_ready = set_up();
    if (is_ready) {
        checkers_collect();
        worker_seal();
        worker_claim_next(true);
        worker_begin(1);
        case_enter(TINE_TEARDOWN, current.order.name);
        stage_serve(connection);
        inherited_files_catch_up();
    }
    inherited_streams_release();
    /* What the fixture holds and never frees is no leak, but what its teardown loses is. */
    bool may_lose = is_ready && !scope_is_empty() && checkers_are_wanted();
    if (may_lose) {
        scope_keep_own_memory();
    }
    case_tear_down();
    held_output_check();
    if (may_lose) {
        checkers_conclude(TINE_TEARDOWN, false);
    }
    checkers_collect();
    worker_seal();
    worker_exit();
}
