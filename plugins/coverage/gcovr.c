#include "plugins/coverage/gcovr.h"

#include "runtime/support/text.h"

#include "runtime/platform/subprocess.h"
#include "runtime/support/files.h"
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    LARGEST_LOG = 1 << 26
};

struct command {
    struct arena *arena;
    LIST(const char *) words;
};

static void add_option(struct command *command, const char *name, const char *value) {
    if (value) {
        LIST_ADD(command->arena, &command->words,
                 arena_format(command->arena, "--%s=%s", name, value));
    }
}

static const char *folder_pattern(struct arena *arena, const char *folder) {
    struct buffer pattern = {0};
    text_add_escaped(&pattern, folder, ".^$*+?{}[]|()\\");
    return arena_take(arena, &pattern);
}

static struct command new_command(const struct gathering *gathering) {
    struct command command = {.arena = gathering->arena};
    LIST_ADD(command.arena, &command.words, "gcovr");
    add_option(&command, "root", gathering->root);
    add_option(&command, "filter", folder_pattern(command.arena, gathering->measured));
    add_option(&command, "exclude", "/.*/include/tine(/|\\.h$)");
    return command;
}

static void add_reports(struct command *command, const struct reports *reports) {
    add_option(command, "txt", reports->text);
    add_option(command, "html-details", reports->html);
    add_option(command, "xml", reports->xml);
    add_option(command, "json-summary", reports->totals);
    add_option(command, "json", reports->trace);
    if (reports->of_branches) {
        LIST_ADD(command->arena, &command->words, "--branches");
    }
}

static const char *execute(struct command *command, const char *log) {
    LIST_ADD(command->arena, &command->words, NULL);
    command->words.count--; /* more may follow */
    int output = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (output < 0) {
        return arena_format(command->arena, "cannot write %s: %s", log, strerror(errno));
    }
    struct subprocess gcovr = {command->words.items, .streams = {SUBPROCESS_NULL, output, output}};
    pid_t pid = 0;
    int error = subprocess_start(&pid, &gcovr);
    close(output);
    if (error) {
        return arena_format(command->arena, "cannot run gcovr: %s; is it installed?",
                            strerror(error));
    }
    return subprocess_succeeds(pid) ? NULL : "gcovr failed";
}

/* Since version 8, gcovr fails at a count of 2^32. Older versions refuse the option that cures it,
 * and to ask for the version would cost as much as a report. */
static const char *execute_with_any_counts(struct command *command, const char *log) {
    static const char option[] = "gcov-suspicious-hits-threshold";
    const char *problem = execute(command, log);
    struct buffer words = {0};
    if (problem && file_read(&words, log, LARGEST_LOG) == 0 &&
        strstr(buffer_string(&words), option) && truncate(log, 0) == 0) {
        add_option(command, option, "0");
        problem = execute(command, log);
    }
    buffer_dispose(&words);
    return problem;
}

/* gcov writes files of fixed names where it runs, so two runs must take turns there. */
static const char *read_group(struct command *command, const struct group *group, const char *log) {
    add_option(command, "gcov-executable", group->gcov);
    add_option(command, "object-directory", group->compiled_in);
    LIST_ADD(command->arena, &command->words, group->folder);
    int lock = open(group->compiled_in, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || access(group->compiled_in, W_OK) != 0) {
        const char *problem = arena_format(command->arena, "gcov cannot work in %s: %s",
                                           group->compiled_in, strerror(errno));
        if (lock >= 0) {
            close(lock);
        }
        return problem;
    }
    /* Where there are no locks, it is no worse than gcovr on its own. */
    (void)TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    const char *problem = execute_with_any_counts(command, log);
    close(lock);
    return problem;
}

const char *gcovr_report(const struct gathering *gathering, const struct reports *reports,
                         const char *log) {
    struct command last = new_command(gathering);
    add_reports(&last, reports);
    if (gathering->groups.count == 1) {
        return read_group(&last, &gathering->groups.items[0], log);
    }
    for (size_t i = 0; i < gathering->groups.count; i++) {
        const struct group *group = &gathering->groups.items[i];
        const char *part = arena_format(gathering->arena, "%s.json", group->folder);
        struct command command = new_command(gathering);
        add_option(&command, "json", part);
        const char *problem = read_group(&command, group, log);
        if (problem) {
            return problem;
        }
        add_option(&last, "add-tracefile", part);
    }
    return execute(&last, log);
}

/* Keeps the trace's version, which gcovr insists on. */
static bool replace_files(const char *trace_path, string_list sources) {
    json_t *trace = json_load_file(trace_path, 0, NULL);
    json_t *files = json_object_get(trace, "files");
    bool is_made = json_array_clear(files) == 0;
    for (size_t i = 0; is_made && i < sources.count; i++) {
        json_t *file = json_pack("{sss[]s[]}", "file", sources.items[i], "lines", "functions");
        is_made = json_array_append_new(files, file) == 0;
    }
    is_made = is_made && json_dump_file(trace, trace_path, 0) == 0;
    json_decref(trace);
    return is_made;
}

const char *gcovr_filter(string_list *sources, const struct gathering *gathering, const char *trace,
                         const char *log) {
    if (!replace_files(trace, *sources)) {
        return "cannot rewrite gcovr's trace";
    }
    const char *kept_path = arena_format(gathering->arena, "%s/kept.json", gathering->scratch);
    struct command command = new_command(gathering);
    add_option(&command, "add-tracefile", trace);
    add_option(&command, "json", kept_path);
    const char *problem = execute(&command, log);
    json_t *kept = json_load_file(kept_path, 0, NULL);
    const json_t *files = json_object_get(kept, "files");
    *sources = (string_list){0};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(files, i), "file"));
        LIST_ADD(gathering->arena, sources, arena_string(gathering->arena, name ? name : "?"));
    }
    json_decref(kept);
    return problem || files ? problem : "cannot read gcovr's trace";
}
