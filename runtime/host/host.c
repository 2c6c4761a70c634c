#include "runtime/host/host.h"

#include "runtime/attempt/crash.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/checkers/sanitizer.h"
#include "runtime/coverage/coverage.h"
#include "runtime/host/stage.h"
#include "runtime/platform/cxx_streams.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/streams.h"
#include "runtime/program/program.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/blocks.h"
#include "runtime/support/files.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DESCRIPTORS_TRIED = 8
};

/* The runner knows of the suites' sanitizers, but not of what the user has preloaded. */
static void allow_for_interposers(void) {
    run_options.is_interposed = getenv("LD_PRELOAD") || sanitizer_is_present();
    if (run_options.is_interposed) {
        run_options.flags &= ~RUN_IS_PLAIN;
    }
}

static int configure(void) {
    static struct buffer storage;
    struct message message;
    int fd = -1;
    if (!wire_receive(&message, &fd, &storage, HOST_SOCKET) || message.type != MESSAGE_CONFIGURE) {
        return -1;
    }
    run_options.flags = (uint32_t)wire_number(&message.body);
    run_options.default_timeout = (int64_t)wire_number(&message.body);
    run_options.tmp_root = wire_string(&message.body);
    run_options.valgrind_log = wire_string(&message.body);
    run_options.runner = getppid();
    allow_for_interposers();
    while (message.body.next < message.body.end) {
        if (putenv((char *)wire_string(&message.body)) != 0) {
            return -1;
        }
    }
    return fcntl(HOST_SOCKET, F_SETFD, FD_CLOEXEC);
}

/* A runner that ends in good order closes only its half of the socket, and waits for us. */
static void tidy_up_if_abandoned(void) {
    struct pollfd runner = {HOST_SOCKET, 0, 0};
    if (poll(&runner, 1, 0) > 0 && runner.revents & POLLHUP) {
        /* There is no one left to tell if this fails. */
        (void)tree_remove(run_options.tmp_root);
    }
}

/* With an empty report. The runner has a deadline for the constructors that came before us. */
static void tell_of_start(void) {
    struct buffer message = {0};
    wire_end(&message, wire_begin(&message, MESSAGE_REPORT));
    (void)wire_send(HOST_SOCKET, &message, -1); /* if the runner is gone, the next read shows it */
    buffer_dispose(&message);
}

/* The runner has closed all above our socket, and new ones get the lowest numbers. A device such
 * as /dev/urandom is the same to every reader. */
static bool holds_files(void) {
    for (int fd = HOST_SOCKET + 1; fd <= HOST_SOCKET + DESCRIPTORS_TRIED; fd++) {
        struct stat status;
        if (fstat(fd, &status) == 0 && !S_ISCHR(status.st_mode)) {
            return true;
        }
    }
    return false;
}

int tine_host_main(void) {
    /* Elsewhere it pays to use the heap at once, or each case would have to set it up. */
    if (!program_is_executable() || !sanitizer_is_present()) {
        blocks_close_reserve();
    }
    if (configure() != 0) {
        fputs("This program is a part of Tine; start `runner` instead.\n", stderr);
        return TINE_EXIT_USAGE;
    }
    /* Unbuffered, what a case has printed survives any way of dying. */
    if (setvbuf(stdout, NULL, _IONBF, 0) != 0 || checkers_install() != 0 || crash_install() != 0 ||
        cxx_streams_watch_for_good() != 0 || reaper_adopt() != 0) {
        perror("tine: cannot set up the host");
        return TINE_EXIT_INTERNAL;
    }
    if (run_options.flags & RUN_HOLDS_USERS_CODE) {
        run_options.lacks_background = process_fork_loses_threads() || process_has_timers();
        run_options.holds_files = holds_files();
    }
    coverage_start(program_is_executable());
    streams_flush(); /* what a preloaded file's constructors wrote; each fork would write it again
                      */
    tell_of_start();
    stage_serve(HOST_SOCKET);
    /* Keepers end by themselves once the runner hangs up; searching for strays is slow. */
    reaper_end_all(0);
    tidy_up_if_abandoned();
    _exit(0);
}
