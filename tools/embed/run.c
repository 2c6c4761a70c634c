/* <tine/run.h>: options become a command, and the runner's --json stream becomes a report. */
#include "runtime/platform/descriptors.h"
#include "runtime/platform/objects.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "tools/embed/child.h"
#include "tools/report/stream.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tine/run.h>

enum {
    MOST_ERROR_BYTES = 1 << 20
};

struct owned_report {
    struct tine_report report; /* first, so that its address is that of the whole */
    struct arena arena;
};

struct command {
    struct arena *arena;
    LIST(const char *) words;
};

static char prefix[PATH_MAX];

/* At loading, since the library's name may be relative to a folder that the caller then leaves. */
__attribute__((constructor)) static void find_prefix(void) {
    const struct link_map *library = object_at(prefix);
    char path[PATH_MAX];
    if (library && realpath(object_path(library), path)) {
        const char *folder = dirname(dirname(path));
        memcpy(prefix, folder, strlen(folder) + 1);
    }
}

static void add_word(struct command *command, const char *word) {
    LIST_ADD(command->arena, &command->words, word);
}

static void add_text(struct command *command, const char *name, const char *value) {
    if (value) {
        add_word(command, arena_format(command->arena, "--%s=%s", name, value));
    }
}

static void add_number(struct command *command, const char *name, int value) {
    if (value != 0) {
        add_word(command, arena_format(command->arena, "--%s=%d", name, value));
    }
}

static void add_list(struct command *command, const char *const *words) {
    for (; words && *words; words++) {
        add_word(command, *words);
    }
}

static const char *const *make_command(struct arena *arena, const struct tine_run_options *options,
                                       enum stream_kind kind) {
    struct command command = {.arena = arena};
    add_word(&command, arena_format(arena, "%s/bin/runner", prefix));
    add_text(&command, "json-copy", descriptor_path(SUBPROCESS_CHANNEL).text);
    if (kind == STREAM_OF_CASES) {
        add_word(&command, "--collect-only");
    }
    if (options->verbosity != TINE_NORMAL) {
        add_word(&command, options->verbosity == TINE_VERBOSE ? "--verbose" : "--quiet");
    }
    add_text(&command, "markexpr", options->markers);
    add_text(&command, "keyword", options->keywords);
    add_number(&command, "level", options->level);
    add_number(&command, "jobs", options->jobs);
    add_list(&command, options->arguments);
    if (options->targets) {
        add_word(&command, "--");
        add_list(&command, options->targets);
    }
    add_word(&command, NULL);
    return command.words.items;
}

/* What a silent runner wrote on standard error, or NULL. */
static const char *read_complaint(struct arena *arena, const struct child *child) {
    struct buffer text = {0};
    const char *complaint = NULL;
    if (file_read(&text, descriptor_path(child->errors_fd).text, MOST_ERROR_BYTES) == 0 &&
        text.size > 0) {
        complaint = arena_copy(arena, text.bytes, text.size - (text.bytes[text.size - 1] == '\n'));
    }
    buffer_dispose(&text);
    return complaint;
}

static const char *find_problem(const struct stream *stream, const struct child *child) {
    struct arena *arena = stream->arena;
    if (WIFSIGNALED(child->wait_status)) {
        return arena_format(arena, "the runner was killed by signal %d",
                            WTERMSIG(child->wait_status));
    }
    int status = WEXITSTATUS(child->wait_status);
    if (!stream->problem && (int)stream->run.status == status) {
        return NULL;
    }
    const char *complaint = read_complaint(arena, child);
    if (complaint) {
        return complaint;
    }
    return arena_format(arena, "the runner exited with status %d, and its report %s", status,
                        stream->problem ? stream->problem : "gives another");
}

static enum tine_exit find_status(const struct child *child, bool has_problem) {
    int status = WEXITSTATUS(child->wait_status);
    if (!WIFEXITED(child->wait_status) || status > TINE_EXIT_NOTHING_SELECTED) {
        return TINE_EXIT_INTERNAL;
    }
    return has_problem && status == TINE_EXIT_PASSED ? TINE_EXIT_INTERNAL : (enum tine_exit)status;
}

static struct tine_report read_report(struct arena *arena, const struct child *child,
                                      enum stream_kind kind) {
    struct stream stream;
    stream_read(&stream, arena, arena_string(arena, descriptor_path(child->stream_fd).text), kind);
    const char *problem = find_problem(&stream, child);
    struct tine_report report = {
        .status = find_status(child, problem != NULL),
        .problem = problem,
        .cases = stream.cases.items,
        .case_count = stream.cases.count,
        .results = stream.results.items,
        .result_count = stream.results.count,
        .notices = stream.notices.items,
        .notice_count = stream.notices.count,
        .deselected = stream.run.deselected,
        .seconds = stream.run.seconds,
    };
    for (size_t i = 0; i < report.result_count; i++) {
        report.outcomes[report.results[i].outcome]++;
    }
    return report;
}

static struct tine_report *call_runner(const struct tine_run_options *given,
                                       enum stream_kind kind) {
    struct tine_run_options options = given ? *given : (struct tine_run_options){0};
    struct owned_report *owned = memory_new(1, sizeof *owned);
    struct arena *arena = &owned->arena;
    const char *const *argv = make_command(arena, &options, kind);

    struct child child;
    int error = child_run(&child, argv, options.folder, options.verbosity == TINE_SILENT);
    if (error) {
        owned->report.status = TINE_EXIT_INTERNAL;
        owned->report.problem = arena_format(
            arena, "cannot run %s in %s: %s", argv[0], options.folder ? options.folder : ".",
            error == ECHILD ? "its exit status was lost; is SIGCHLD ignored?" : strerror(error));
    } else {
        owned->report = read_report(arena, &child, kind);
    }
    child_dispose(&child);
    return &owned->report;
}

struct tine_report *tine_run_collect(const struct tine_run_options *options) {
    return call_runner(options, STREAM_OF_CASES);
}

struct tine_report *tine_run_tests(const struct tine_run_options *options) {
    return call_runner(options, STREAM_OF_RESULTS);
}

void tine_report_free(struct tine_report *report) {
    if (report) {
        arena_dispose(&((struct owned_report *)report)->arena);
        free(report);
    }
}
