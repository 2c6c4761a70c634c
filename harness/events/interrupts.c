#include "harness/events/interrupts.h"

#include "harness/events/events.h"
#include "runtime/platform/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;
static bool is_noted;

static void on_ending(int signal) {
    if (received) {
        _exit(TINE_EXIT_INTERRUPTED);
    }
    received = signal;
}

static void handle(int signal, void (*handler)(int)) {
    if (sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
                  NULL)) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot handle signals: %s", strerror(errno));
    }
}

/* Otherwise a socket or a report could take the number of a closed stdout. */
static void fill_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd) {
            _exit(TINE_EXIT_INTERNAL);
        }
    }
}

void interrupts_install(void) {
    fill_standard_descriptors();
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction inherited;
        /* Under nohup, a hang-up is to be ignored. */
        bool is_ignored = endings[i] == SIGHUP && sigaction(SIGHUP, NULL, &inherited) == 0 &&
                          inherited.sa_handler == SIG_IGN;
        handle(endings[i], is_ignored ? SIG_IGN : on_ending);
    }
    /* A closed pipe or a size limit should fail the write, so that we can clean up and say so. */
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    handle(SIGCHLD, SIG_DFL);
}

void interrupts_check(void) {
    if (received && !is_noted) {
        is_noted = true;
        events_stop(arena_format(lasting, "Interrupted by SIG%s", signal_abbreviation(received)),
                    true);
    }
}

int interrupts_poll(struct pollfd *sources, nfds_t count) {
    sigset_t blocked;
    sigset_t usual;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaddset(&blocked, endings[i]);
    }
    if (sigprocmask(SIG_BLOCK, &blocked, &usual) != 0) {
        return -1;
    }
    int ready = received && !is_noted ? 0 : ppoll(sources, count, NULL, &usual);
    int cause = errno;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    interrupts_check();
    errno = cause;
    return ready;
}
