#include "runtime/program/command.h"

#include "runtime/attempt/body.h"
#include "runtime/case/case.h"
#include "runtime/case/inputs.h"
#include "runtime/case/journal.h"
#include "runtime/case/modules.h"
#include "runtime/case/scope.h"
#include "runtime/platform/executable.h"
#include "runtime/platform/signals.h"
#include "runtime/platform/streams.h"
#include "runtime/platform/subprocess.h"
#include "runtime/process/spawn.h"
#include "runtime/program/tap_stream.h"
#include "runtime/support/files.h"
#include "runtime/support/regex.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
#include <unistd.h>

enum {
    PIECE_SIZE = 16 << 10,
    GLANCE_MS = 50
};

struct command {
    main_function *main; /* of a shared object; else NULL */
    const char *folder;  /* or "" */
    int skip_status;
    const char *patterns[PATTERN_COUNT]; /* each "" if there is none */
    enum tap_kind tap;
    char **words;
    char **variables;
    int pipe[2]; /* for what it prints, if that counts; else SUBPROCESS_OURS */
    struct buffer output;
    int status;
};

static char **read_strings(struct wire *step) {
    size_t count = wire_number(step);
    char **strings = scope_alloc((count + 1) * sizeof *strings);
    for (size_t i = 0; i < count; i++) {
        strings[i] = scope_format("%s", wire_string(step));
    }
    strings[count] = NULL;
    return strings;
}

static int count_of(char *const *words) {
    int count = 0;
    while (words[count]) {
        count++;
    }
    return count;
}

static int start_main(pid_t *pid, const struct command *command) {
    streams_flush();
    *pid = fork();
    if (*pid == 0) {
        errno = 0;
        exit(command->main(count_of(command->words), command->words, environ));
    }
    return *pid < 0 ? errno : 0;
}

static int start_executable(pid_t *pid, const struct command *command) {
    inputs_add_unknown();
    struct arena arena = {0};
    struct subprocess subprocess = {
        .words = (const char *const *)command->words,
        .environment = spawn_environment(&arena, (const char *const *)command->variables),
        .folder = *command->folder ? command->folder : NULL,
        .streams = {SUBPROCESS_OURS, command->pipe[1],
                    command->tap != TAP_NONE ? SUBPROCESS_OURS : command->pipe[1]},
        .closes_the_rest = true,
    };
    int error = subprocess_start(pid, &subprocess);
    arena_dispose(&arena);
    return error;
}

static bool is_found(const char *pattern, struct tine_text output) {
    regex_t regex;
    int error = *pattern ? regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) : 0;
    if (error) {
        case_misuse("cannot read \"%s\" as a regular expression", pattern);
    }
    bool is_there = *pattern && regex_finds(&regex, output.bytes, output.size);
    if (*pattern) {
        regfree(&regex);
    }
    return is_there;
}

/* Until all who hold the pipe are done, as its own runner would. A file would not do, since a
 * script that writes to /dev/stderr empties it. Returns 0 or an error number. */
static int gather_output(struct command *command) {
    struct pollfd source = {command->pipe[0], .events = POLLIN};
    char piece[PIECE_SIZE];
    close(command->pipe[1]);
    while (!atomic_load(&slate->is_overdue)) {
        if (poll(&source, 1, GLANCE_MS) <= 0) {
            continue;
        }
        ssize_t size = read(source.fd, piece, sizeof piece);
        if (size == 0) {
            break;
        }
        if (size < 0 || file_write_all(STDOUT_FILENO, piece, (size_t)size) != 0) {
            return errno;
        }
        if (command->output.size + (size_t)size > INT_MAX) {
            return EFBIG;
        }
        buffer_add(&command->output, piece, (size_t)size);
    }
    return 0;
}

static void judge(struct command *command) {
    struct tine_text output = {buffer_string(&command->output), command->output.size};
    const char *const *patterns = command->patterns;
    int status = WEXITSTATUS(command->status);
    struct entry failure = {.kind = TINE_ASSERTION};
    struct entry skip = {.kind = TINE_SKIP_REASON};
    if (WIFSIGNALED(command->status)) {
        char name[SIGNAL_NAME_SIZE];
        signal_describe(name, WTERMSIG(command->status));
        journal_add(&(struct entry){.kind = TINE_CRASH}, "crashed with %s", name);
    } else if (status == command->skip_status) {
        journal_add(&skip, "ended with status %d", status);
    } else if (is_found(patterns[PATTERN_SKIP], output)) {
        journal_add(&skip, "printed what matches \"%s\"", patterns[PATTERN_SKIP]);
    } else if (is_found(patterns[PATTERN_FAIL], output)) {
        journal_add(&failure, "printed what matches \"%s\"", patterns[PATTERN_FAIL]);
    } else if (*patterns[PATTERN_PASS] && !is_found(patterns[PATTERN_PASS], output)) {
        journal_add(&failure, "printed nothing that matches \"%s\"", patterns[PATTERN_PASS]);
    } else if (!*patterns[PATTERN_PASS] && status != 0) {
        journal_add(&failure, "ended with status %d", status);
    } else if (command->tap != TAP_NONE) {
        tap_stream_judge(output, command->tap);
    }
}

/* At the deadline the keeper ends the program, and not us. */
static int await_end(struct command *command, pid_t pid) {
    atomic_store(&slate->attempt, pid);
    int error = 0;
    if (command->pipe[0] != SUBPROCESS_OURS) {
        error = gather_output(command);
        close(command->pipe[0]);
    }
    error = error ? error : subprocess_wait(pid, &command->status);
    atomic_store(&slate->attempt, 0);
    slate_limit_time(ORDERS_LIMIT);
    return error;
}

static void run_to_end(void *context) {
    struct command *command = context;
    pid_t pid = 0;
    int error = command->main ? start_main(&pid, command) : start_executable(&pid, command);
    error = error ? error : await_end(command, pid);
    if (error) {
        case_misuse("cannot run %s%s%s: %s", command->words[0], *command->folder ? " in " : "",
                    command->folder, strerror(error));
    }
    if (atomic_exchange(&slate->is_overdue, false)) {
        case_flag(REPORT_FAILED);
        journal_add(&(struct entry){.kind = ENTRY_END}, "%u %d", REPORT_TIMED_OUT, command->status);
    } else {
        judge(command);
    }
}

void command_run(uint64_t key, struct wire *step) {
    struct command command = {.pipe = {SUBPROCESS_OURS, SUBPROCESS_OURS}};
    uint64_t main_address = wire_number(step);
    if (main_address != 0) {
        command.main = (main_function *)(module_by_key(key)->base + main_address);
    }
    command.folder = wire_string(step);
    command.skip_status = (int)wire_number(step) - 1;
    bool has_patterns = false;
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        command.patterns[i] = wire_string(step);
        has_patterns |= *command.patterns[i] != '\0';
    }
    command.tap = (enum tap_kind)wire_number(step);
    command.words = read_strings(step);
    command.variables = read_strings(step);
    if ((has_patterns || command.tap != TAP_NONE) && pipe2(command.pipe, O_CLOEXEC) != 0) {
        case_misuse("cannot gather what it prints: %s", strerror(errno));
    }
    body_call(run_to_end, &command);
    buffer_dispose(&command.output);
}
