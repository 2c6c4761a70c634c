#include "tools/regress/trial.h"

#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "tools/regress/process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_SIZE = 65536,
    LOG_TAIL = 300,
};

struct outputs trial_outputs(struct arena *arena, const struct config *config,
                             const struct entry *entry, const char *run_folder) {
    const char *folder = arena_format(arena, "%s/outputs/%s", run_folder, entry->name);
    return (struct outputs){config, entry, folder};
}

const char *trial_check_input(struct arena *arena, const struct config *config,
                              const struct entry *entry) {
    const char *path = input_path_from(arena, config->folder, entry->file);
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0) {
        return input_system_problem(arena, path);
    }
    return S_ISREG(file.st_mode) ? NULL : arena_format(arena, "%s: is not a regular file", path);
}

const char *trial_fingerprint(struct arena *arena, const struct config *config,
                              const struct entry *entry) {
    const char *path = input_path_from(arena, config->folder, entry->file);
    FILE *file = trial_check_input(arena, config, entry) ? NULL : fopen(path, "rbe");
    if (!file) {
        return NULL;
    }
    unsigned char block[BLOCK_SIZE];
    unsigned long checksum = 0;
    size_t size = 0;
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0; size += got) {
        checksum = crc32_z(checksum, block, got);
    }
    bool failed = ferror(file);
    fclose(file);
    return failed ? NULL : arena_format(arena, "%zu bytes, crc32 %08lx", size, checksum);
}

static int create_file(const char *path) {
    return folder_make_parent(path) != 0 ? -1
                                         : open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* A failing program's last line is most often the cause. */
static const char *with_last_line(struct arena *arena, const char *problem, int log) {
    char tail[LOG_TAIL + 1] = {0};
    off_t size = lseek(log, 0, SEEK_END);
    ssize_t end = pread(log, tail, LOG_TAIL, size > LOG_TAIL ? size - LOG_TAIL : 0);
    while (end > 0 && strchr("\r\n", tail[end - 1])) {
        tail[--end] = '\0';
    }
    const char *newline = strrchr(tail, '\n');
    return end > 0 ? arena_format(arena, "%s: %s", problem, newline ? newline + 1 : tail) : problem;
}

static const char *const *command_words(struct arena *arena, const struct outputs *outputs) {
    const struct config *config = outputs->config;
    const char **words = arena_alloc(arena, (config->command.count + 1) * sizeof *words);
    for (size_t i = 0; i < config->command.count; i++) {
        words[i] =
            config_expand(arena, config, outputs->entry, outputs->folder, config->command.items[i]);
    }
    return words;
}

static const char *run_command(struct arena *arena, const struct outputs *outputs, int log) {
    const struct config *config = outputs->config;
    struct process process = {
        .words = command_words(arena, outputs),
        .folder = config->folder,
        .stdout_fd = log,
        .stderr_fd = log,
        .timeout = config->timeout,
    };
    if (config->stdout_output) {
        const char *path = outputs_path(arena, outputs, config->stdout_output);
        process.stdout_fd = create_file(path);
        if (process.stdout_fd < 0) {
            return input_system_problem(arena, path);
        }
    }
    const char *problem = process_run(arena, &process);
    if (config->stdout_output) {
        close(process.stdout_fd);
    }
    return problem ? with_last_line(arena, problem, log) : NULL;
}

/* `started` comes from the new log, so it is by the clock that will stamp the outputs. */
static const char *produce(struct arena *arena, struct timespec *started,
                           const struct outputs *outputs, const char *run_folder) {
    if (folder_make(outputs->folder) != 0) {
        return input_system_problem(arena, outputs->folder);
    }
    const char *log_path = arena_format(arena, "%s/logs/%s.log", run_folder, outputs->entry->name);
    int log = create_file(log_path);
    if (log < 0) {
        return input_system_problem(arena, log_path);
    }
    struct stat file = {0};
    const char *problem = fstat(log, &file) == 0 ? run_command(arena, outputs, log)
                                                 : input_system_problem(arena, log_path);
    *started = file.st_mtim;
    close(log);
    return problem;
}

static const char *visible_copy(struct arena *arena, const char *text) {
    struct buffer visible = {0};
    text_add_visible_line(&visible, text, strlen(text));
    return arena_take(arena, &visible);
}

struct trial trial_run(struct arena *arena, const struct config *config, const struct entry *entry,
                       const char *run_folder) {
    struct trial trial = {
        .outputs = trial_outputs(arena, config, entry, run_folder),
        .status = TRIAL_FAILED,
        .fingerprint = process_interrupted() ? NULL : trial_fingerprint(arena, config, entry),
    };
    struct arena scratch = {0};
    struct timespec started = {0};
    int64_t start = clock_now();
    const char *problem = produce(&scratch, &started, &trial.outputs, run_folder);
    trial.seconds = clock_seconds(clock_now() - start);

    struct events events;
    problem = problem ? problem : outputs_read(&scratch, &events, &trial.outputs, started);
    if (!problem) {
        problem = outputs_check_answer(&scratch, entry, &events);
        trial.status = problem ? TRIAL_WRONG : TRIAL_PASSED;
    }
    trial.problem = problem ? visible_copy(arena, problem) : NULL;
    arena_dispose(&scratch);
    return trial;
}
