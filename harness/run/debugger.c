#include "harness/run/debugger.h"

#include "runtime/protocol/messages.h"

#include "runtime/platform/subprocess.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void debugger_check(const struct settings *settings, const struct tine_run *run) {
    if (!settings->gdb || settings->action != ACTION_RUN) {
        return;
    }
    if (settings->valgrind) {
        harness_exit(TINE_EXIT_USAGE, "--gdb and --valgrind cannot be used together");
    }
    if (run->case_count > 1) {
        harness_exit(TINE_EXIT_USAGE,
                     "--gdb takes one case, but %zu are selected; name one, as in %s",
                     run->case_count, run->cases[0]->id);
    }
}

static void run_gdb(const char *const *words) {
    pid_t gdb = 0;
    struct subprocess debugger = {words,
                                  .streams = {SUBPROCESS_OURS, SUBPROCESS_OURS, SUBPROCESS_OURS}};
    int error = subprocess_start(&gdb, &debugger);
    if (error) {
        harness_complain("cannot start gdb: %s; is it installed?", strerror(error));
        return;
    }
    /* The terminal sends Ctrl-C to both of us, and it is meant for gdb. */
    struct sigaction usual;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &usual);
    (void)subprocess_wait(gdb, NULL);
    sigaction(SIGINT, &usual, NULL);
}

/* A program's test need not be named as its function is. */
static const char *location_of(const struct test *test) {
    struct tine_place place = test->origin.place;
    if (test->command) {
        return "main";
    }
    if (test->listed.series && *test->listed.function) {
        return test->listed.function;
    }
    if (test->listed.series) {
        return arena_format(lasting, "'%s':%d", place.file, place.line);
    }
    return test->is_plain ? test->name
                          : arena_format(lasting, TINE_TEST_PREFIX "%s%s", test->name,
                                         test->suffix ? test->suffix : "");
}

void debugger_attach(pid_t pid, const struct test *test) {
    if (pid <= 1) {
        return;
    }
    fflush(stdout);
    char *process = arena_format(lasting, "--pid=%d", (int)pid);
    char *stop = arena_format(lasting, "tbreak -qualified %s", location_of(test));
    const char *follow =
        test->command ? "set follow-fork-mode child" : "set follow-fork-mode parent";
    run_gdb((const char *const[]){"gdb", "--quiet", "-iex", "set print symbol-loading off", process,
                                  "-ex", follow, "-ex", stop, "-ex", "continue", NULL});
    /* A process that is no longer waiting ignores this. */
    (void)kill(pid, SIGNAL_DEBUGGER_GONE);
}
