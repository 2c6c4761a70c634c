#include "harness/build/task.h"

#include "harness/build/record.h"
#include "harness/events/events.h"
#include "harness/events/interrupts.h"
#include "runtime/support/files.h"

#include "runtime/platform/subprocess.h"
#include "runtime/support/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_WORDS = 32 << 10,
    READ_SIZE = 4096
};

struct process {
    struct task *task;
    pid_t pid;
    int64_t began;
    struct buffer words;
};

struct crew {
    const char *folder;
    struct process *processes;
    struct pollfd *outputs; /* one for each process */
    size_t count;
};

const char *task_dependency_file(const char *output) {
    return arena_format(lasting, "%s.d", output);
}

static void fail(struct task *task, const char *words) {
    task->has_failed = true;
    task->words = words;
}

/* Returns 0 or an error number. */
static int spawn(pid_t *pid, string_list command, const char *folder, int output) {
    const char **words = arena_alloc(lasting, (command.count + 1) * sizeof *words);
    memcpy(words, command.items, command.count * sizeof *words);
    struct subprocess compiler = {words, .folder = folder,
                                  .streams = {SUBPROCESS_NULL, output, output}};
    return subprocess_start(pid, &compiler);
}

static void start(struct crew *crew, struct task *task) {
    int ends[2];
    if (folder_make_parent(task->output) != 0 || pipe2(ends, O_CLOEXEC) != 0) {
        fail(task, arena_format(lasting, "cannot make %s: %s", task->output, strerror(errno)));
        return;
    }
    struct process process = {.task = task, .began = clock_wall()};
    int error = spawn(&process.pid, task->command, crew->folder, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        fail(task, arena_format(lasting, "cannot run %s: %s; `cc` in tine.ini names the compiler",
                                task->command.items[0], strerror(error)));
        return;
    }
    crew->processes[crew->count] = process;
    crew->outputs[crew->count++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
}

static void conclude(const struct crew *crew, struct process *process) {
    struct task *task = process->task;
    task->has_failed = !subprocess_succeeds(process->pid);
    if (process->words.size >= MOST_WORDS) {
        buffer_add_string(&process->words, "\n[... the rest is cut]");
    } else if (task->has_failed && process->words.size == 0) {
        buffer_format(&process->words, "%s failed without a word", task->command.items[0]);
    } else if (process->words.size > 0 && process->words.bytes[process->words.size - 1] == '\n') {
        process->words.size--;
    }
    task->words = arena_take(lasting, &process->words);
    if (!task->has_failed && task->draft && rename(task->draft, task->output) != 0) {
        fail(task, arena_format(lasting, "cannot write %s: %s", task->output, strerror(errno)));
    }
    record_write(task, crew->folder, process->began);
}

/* Returns false at the end of the output. */
static bool take_words(struct buffer *words, int fd) {
    ssize_t got = TEMP_FAILURE_RETRY(read(fd, buffer_reserve(words, READ_SIZE), READ_SIZE));
    if (got > 0 && words->size < MOST_WORDS) {
        words->size += (size_t)got;
    }
    return got > 0;
}

static void attend(struct crew *crew) {
    if (interrupts_poll(crew->outputs, crew->count) <= 0) {
        return;
    }
    for (size_t i = crew->count; i-- > 0;) {
        if (crew->outputs[i].revents &&
            !take_words(&crew->processes[i].words, crew->outputs[i].fd)) {
            close(crew->outputs[i].fd);
            conclude(crew, &crew->processes[i]);
            crew->count--;
            crew->processes[i] = crew->processes[crew->count];
            crew->outputs[i] = crew->outputs[crew->count];
        }
    }
}

void tasks_run(const task_list *tasks, const char *folder, int jobs) {
    struct crew crew = {
        .folder = folder,
        .processes = arena_alloc(lasting, (size_t)jobs * sizeof *crew.processes),
        .outputs = arena_alloc(lasting, (size_t)jobs * sizeof *crew.outputs),
    };
    for (size_t i = 0; i < tasks->count; i++) {
        if (record_is_current(tasks->items[i], folder)) {
            continue;
        }
        while (crew.count == (size_t)jobs) {
            attend(&crew);
        }
        if (events_are_stopped()) {
            fail(tasks->items[i], NULL);
        } else {
            start(&crew, tasks->items[i]);
        }
    }
    while (crew.count > 0) {
        attend(&crew);
    }
}
