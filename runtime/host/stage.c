#include "runtime/host/stage.h"

#include "runtime/case/case.h"
#include "runtime/host/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROUND_MS = 250 /* between looks at the keepers */
};

/* Waited for by pid, since a fixture may have children of its own here. */
static struct buffer keepers;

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

void stage_await_keepers(void) {
    reap_keepers(0);
}

static void start_keeper(int own_socket, int its_socket, bool is_stage) {
    pid_t pid = case_fork();
    if (pid == 0) {
        close(own_socket);
        keepers.size = 0;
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
    while (keepers.size > 0 && TEMP_FAILURE_RETRY(poll(&source, 1, ROUND_MS)) == 0) {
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

struct goal stage_serve(int socket) {
    fill_closed_streams();
    static struct buffer storage;
    struct message message;
    int fd = -1;
    while (await_request(&message, &fd, &storage, socket)) {
        if (message.type == MESSAGE_PROCEED) {
            return goal_get(&message.body);
        }
        /* A descriptor that found no room here is closed, and the runner sees that. */
        if (fd >= 0) {
            start_keeper(socket, fd, message.type == MESSAGE_START_STAGE);
        }
        reap_keepers(WNOHANG);
    }
    return (struct goal){ROUND_NO_MORE, 0};
}
