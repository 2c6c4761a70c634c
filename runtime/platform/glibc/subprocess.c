#include "runtime/platform/subprocess.h"

#include "runtime/platform/process.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ANSWER_SECONDS = 30,
    READ_SIZE = 4096
};

/* /dev/null comes last, since a descriptor that is given may have a stream's number. */
static int arrange_files(posix_spawn_file_actions_t *files, const struct subprocess *subprocess) {
    int error = 0;
    for (int fd = STDIN_FILENO; !error && fd <= STDERR_FILENO; fd++) {
        if (subprocess->streams[fd] >= 0) {
            error = posix_spawn_file_actions_adddup2(files, subprocess->streams[fd], fd);
        }
    }
    if (!error && subprocess->channel != 0) {
        error = posix_spawn_file_actions_adddup2(files, subprocess->channel, SUBPROCESS_CHANNEL);
    }
    if (!error && subprocess->closes_the_rest) {
        int last = subprocess->channel != 0 ? SUBPROCESS_CHANNEL : STDERR_FILENO;
        error = posix_spawn_file_actions_addclosefrom_np(files, last + 1);
    }
    for (int fd = STDIN_FILENO; !error && fd <= STDERR_FILENO; fd++) {
        if (subprocess->streams[fd] == SUBPROCESS_NULL) {
            error = posix_spawn_file_actions_addopen(files, fd, "/dev/null", O_RDWR, 0);
        }
    }
    if (!error && subprocess->folder) {
        error = posix_spawn_file_actions_addchdir_np(files, subprocess->folder);
    }
    return error;
}

static int arrange_signals(posix_spawnattr_t *attributes, enum subprocess_company company) {
    static const short company_flags[] = {
        [SUBPROCESS_IN_OWN_GROUP] = POSIX_SPAWN_SETPGROUP,
        [SUBPROCESS_IN_OWN_SESSION] = POSIX_SPAWN_SETSID,
    };
    sigset_t none;
    sigemptyset(&none);
    sigset_t defaults = none;
    if (company == SUBPROCESS_IN_OUR_GROUP) {
        sigaddset(&defaults, SIGPIPE);
        sigaddset(&defaults, SIGXFSZ);
    } else {
        sigfillset(&defaults);
    }
    int flags = company_flags[company] | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    int error = posix_spawnattr_setflags(attributes, (short)flags);
    error = error ? error : posix_spawnattr_setsigdefault(attributes, &defaults);
    return error ? error : posix_spawnattr_setsigmask(attributes, &none);
}

int subprocess_start(pid_t *pid, const struct subprocess *subprocess) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0 || posix_spawnattr_init(&attributes) != 0) {
        memory_exhausted();
    }
    int error = arrange_files(&files, subprocess);
    error = error ? error : arrange_signals(&attributes, subprocess->company);
    if (!error) {
        const char *program = subprocess->program ? subprocess->program : subprocess->words[0];
        char *const *environment = (char *const *)subprocess->environment;
        error = posix_spawnp(pid, program, &files, &attributes, (char *const *)subprocess->words,
                             environment ? environment : environ);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

int subprocess_wait(pid_t pid, int *status) {
    return TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) < 0 ? errno : 0;
}

bool subprocess_succeeds(pid_t pid) {
    int status = 0;
    return subprocess_wait(pid, &status) == 0 && status == 0;
}

struct question {
    struct awaited awaited;
    struct buffer *answer;
};

static int read_answer(void *context) {
    struct question *question = context;
    struct pollfd *source = &question->awaited.sources[0];
    while (poll(source, 1, 0) > 0 && clock_now() <= question->awaited.deadline) {
        ssize_t got = read(source->fd, buffer_reserve(question->answer, READ_SIZE), READ_SIZE);
        if (got <= 0) {
            source->fd = -1;
            return got < 0 ? errno : 0;
        }
        question->answer->size += (size_t)got;
    }
    return clock_now() > question->awaited.deadline ? ETIMEDOUT : 0;
}

static bool await_answer(struct buffer *answer, pid_t pid, int fd) {
    struct question question = {
        {pid, clock_now() + ANSWER_SECONDS * SECOND, read_answer, &question, {{fd, POLLIN, 0}}},
        answer,
    };
    int trouble = process_await(&question.awaited);
    if (trouble && trouble != ECHILD) {
        process_kill(pid);
    }
    return subprocess_succeeds(pid) && !trouble;
}

bool subprocess_ask(struct buffer *answer, const char *const *words) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    struct subprocess asked = {words, .streams = {SUBPROCESS_NULL, ends[1], SUBPROCESS_NULL}};
    pid_t pid = 0;
    bool has_started = subprocess_start(&pid, &asked) == 0;
    close(ends[1]);
    bool has_answered = has_started && await_answer(answer, pid, ends[0]);
    close(ends[0]);
    return has_answered;
}

static bool is_program(struct arena *arena, const char *folder, const char *path) {
    const char *whole =
        folder && path[0] != '/' ? arena_format(arena, "%s/%s", folder, path) : path;
    struct stat status;
    return stat(whole, &status) == 0 && S_ISREG(status.st_mode) && access(whole, X_OK) == 0;
}

const char *subprocess_find(struct arena *arena, const char *name, const char *search_path,
                            const char *folder) {
    if (strchr(name, '/')) {
        return is_program(arena, folder, name) ? name : NULL;
    }
    char *rest = arena_string(arena, search_path ? search_path : DEFAULT_PATH);
    for (const char *place; (place = strsep(&rest, ":"));) {
        const char *path = arena_format(arena, "%s/%s", *place ? place : ".", name);
        if (is_program(arena, folder, path)) {
            return path;
        }
    }
    return NULL;
}
