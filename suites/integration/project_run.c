/* Running programs in a project, and judging what they did. */
#include "suites/integration/project.h"

#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include "runtime/platform/subprocess.h"
#include "suites/integration/emulation.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct arena arena;

static const char *read_capture(int fd) {
    struct buffer bytes = {0};
    char path[sizeof "/proc/self/fd/2147483647"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    int status = file_read(&bytes, path, INT_MAX);
    const char *text = arena_copy(&arena, buffer_string(&bytes), bytes.size);
    buffer_dispose(&bytes);
    if (status < 0) {
        FAIL("cannot read a program's output");
    }
    return text;
}

static void read_output(struct run *run) {
    run->out = read_capture(run->out_fd);
    run->err = read_capture(run->err_fd);
    run->output = formatted("%s%s", run->out, run->err);
}

static void check(tine_site site, const struct run *run, bool holds, const char *complaint) {
    tine_check(site, holds, "%s\n$ %s\n%s[%s]", complaint, run->command, run->output,
               run->pid ? "still running" : formatted("exit status %d", run->status));
}

static void dispose(void *value) {
    struct run *run = value;
    if (run->pid > 1) {
        kill(-run->pid, SIGKILL);
        waitpid(run->pid, NULL, 0);
    }
    close(run->out_fd);
    close(run->err_fd);
}

static int open_capture(void) {
    int fd = memfd_create("output", MFD_CLOEXEC);
    if (fd < 0 || fcntl(fd, F_SETFL, O_APPEND) < 0) {
        FAIL("cannot make a file for a program's output: %s", strerror(errno));
    }
    return fd;
}

static const char *command_text(const char *const *argv) {
    struct buffer text = {0};
    text_add_shell_command(&text, argv);
    const char *command = arena_string(&arena, buffer_string(&text));
    buffer_dispose(&text);
    return command;
}

/* This process's PATH lacks the build's programs. */
static const char *find_program(const char *name) {
    const char *built = built_path(formatted("bin/%s", name));
    return !strchr(name, '/') && access(built, X_OK) == 0 ? built : name;
}

/* Returns 0 or an error number. */
static int spawn(struct run *run, const struct project *project, const char *const *argv) {
    size_t count = project->environment.count;
    const char **environment = arena_alloc(&arena, (count + 1) * sizeof *environment);
    memcpy(environment, project->environment.items, count * sizeof *environment);
    struct subprocess subprocess = {
        .words = argv,
        .program = find_program(argv[0]),
        .environment = environment,
        .folder = project->folder,
        .streams = {SUBPROCESS_NULL, run->out_fd, run->err_fd},
        .company = SUBPROCESS_IN_OWN_SESSION,
    };
    return subprocess_start(&run->pid, &subprocess);
}

/* These need more of the kernel than qemu-user offers. */
static void skip_what_cannot_be_emulated(const char *command) {
    static const char *const words[] = {"-fsanitize=", "--valgrind", "--gdb"};
    for (size_t i = 0; is_emulated() && i < COUNT_OF(words); i++) {
        if (strstr(command, words[i])) {
            SKIP("%s cannot work under qemu-user", words[i]);
        }
    }
}

struct run *project_start(const struct project *project, const char *const *argv) {
    struct run *run = ARENA_NEW(&arena, struct run);
    *run = (struct run){.command = command_text(argv),
                        .out = "",
                        .err = "",
                        .output = "",
                        .out_fd = open_capture(),
                        .err_fd = open_capture(),
                        .deadline = clock_now() + (int64_t)(project->deadline * (double)SECOND)};
    tine_defer(dispose, run);
    skip_what_cannot_be_emulated(run->command);
    int error = spawn(run, project, argv);
    if (error) {
        FAIL("cannot start %s: %s", run->command, strerror(error));
    }
    return run;
}

static bool has_ended(struct run *run) {
    int status = 0;
    pid_t ended = run->pid > 0 ? waitpid(run->pid, &status, WNOHANG) : 0;
    if (ended < 0) {
        FAIL("cannot wait for %s: %s", run->command, strerror(errno));
    }
    if (ended > 0) {
        run->pid = 0;
        run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return run->pid == 0;
}

static void wait_a_little(struct run *run, const char *awaited) {
    if (run->pid == 0 || clock_now() > run->deadline) {
        read_output(run);
        check(TINE_SITE(TINE_ASSERTS, "wait", ""), run, false,
              formatted("waited in vain for %s", awaited));
    }
    nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
}

const struct run *run_wait(struct run *run) {
    while (!has_ended(run)) {
        wait_a_little(run, "the end");
    }
    read_output(run);
    return run;
}

void run_wait_for_output(struct run *run, const char *text) {
    for (;;) {
        has_ended(run);
        read_output(run);
        if (strstr(run->output, text)) {
            return;
        }
        wait_a_little(run, text);
    }
}

void run_wait_for_file(struct run *run, const char *path) {
    for (;;) {
        has_ended(run);
        if (access(path, F_OK) == 0) {
            return;
        }
        wait_a_little(run, path);
    }
}

static void send_signal(const struct run *run, pid_t target, int signal) {
    if (run->pid <= 1 || kill(target, signal) < 0) {
        FAIL("cannot signal %s: it has ended", run->command);
    }
}

void run_signal(const struct run *run, int signal) {
    send_signal(run, run->pid, signal);
}

void run_signal_group(const struct run *run, int signal) {
    send_signal(run, -run->pid, signal);
}

size_t run_count(const struct run *run, const char *text) {
    size_t count = 0;
    for (const char *at = run->output; *text && (at = strstr(at, text)); at += strlen(text)) {
        count++;
    }
    return count;
}

void run_check_status(tine_site site, const struct run *run, int status) {
    check(site, run, run->pid == 0 && run->status == status,
          formatted("expected exit status %d", status));
}

void run_check_output(tine_site site, const struct run *run, const char *text, bool is_wanted) {
    check(site, run, (strstr(run->output, text) != NULL) == is_wanted,
          formatted("the output %s: %s", is_wanted ? "lacks" : "holds", text));
}

void run_check_match(tine_site site, const struct run *run, const char *regex) {
    regex_t compiled;
    if (regcomp(&compiled, regex, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) {
        FAIL("not a regular expression: %s", regex);
    }
    bool matches = regexec(&compiled, run->output, 0, NULL, 0) == 0;
    regfree(&compiled);
    check(site, run, matches, formatted("the output does not match: %s", regex));
}

void run_check_verdict(tine_site site, const struct run *run, const char *id, const char *verdict) {
    const char *start = formatted("\n%s %s", id, verdict);
    check(site, run, strstr(formatted("\n%s", run->out), start) != NULL,
          formatted("no line starts with: %s", start + 1));
}

void run_check_summary(tine_site site, const struct run *run, const char *counts) {
    size_t size = strlen(run->out);
    const char *newline = memrchr(run->out, '\n', size > 0 ? size - 1 : 0);
    const char *last = newline ? newline + 1 : run->out;
    check(site, run, text_starts_with(last + strspn(last, "= "), formatted("%s in ", counts)),
          formatted("the last line does not say: %s", counts));
}
