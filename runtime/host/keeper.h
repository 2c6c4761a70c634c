/* A keeper runs no user code. It forks workers one after another, reads their output, holds them to
 * their deadlines, ends what they leave behind, and reports to the runner.
 *
 * A lane's keeper takes batches of cases. A stage's keeper has one worker, which becomes the stage.
 */
#ifndef RUNTIME_HOST_KEEPER_H
#define RUNTIME_HOST_KEEPER_H

#include "runtime/attempt/attempt.h"
#include "runtime/case/batch.h"
#include "runtime/host/output.h"

#include <signal.h>

struct keeper {
    int socket;
    int host_socket; /* -1, unless the host itself is the keeper */
    int signals;
    bool is_stage;
    bool is_called_off;
    bool is_paused; /* by Ctrl-Z; it stays awake itself, to notice if the runner is killed */
    struct output out;
    struct output err;
    struct buffer outbox;
    struct buffer taken_journal;

    struct batch batch;
    int64_t batch_began;
    int64_t shared_at; /* when the batch began, or the runner last had news of it */
    uint32_t reported;
    bool is_careful; /* shared memory was damaged, so workers must report each case by itself */

    pid_t worker;
    struct attempt_history history;
    int64_t fork_time; /* the shortest so far */

    /* The stage's signal state, which its workers get back. */
    sigset_t mask;
    struct sigaction on_child;
};

/* In a new process. */
_Noreturn void keeper_main(int socket, bool is_stage);

/* Has the host, which must have no thread or child, keep a lane until the runner closes that. */
void keeper_serve_in_host(int socket, int host_socket);

/* Tells the runner that the next order could not be started, and why. */
void keeper_refuse(int socket, int cause);

#endif
