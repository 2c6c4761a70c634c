#include "plugins/coverage/gcovr.h"

#include "runtime/support/text.h"

#include "runtime/platform/subprocess.h"
#include "runtime/support/files.h"
#include <errno.h>
#include <fcntl.h>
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
    buffer_add_string(&pattern, text_ends_with(folder, "/") ? "" : "/");
    return arena_take(arena, &pattern);
}

static struct command new_command(const struct gathering *gathering, const char *measured) {
    struct command command = {.arena = gathering->arena};
    LIST_ADD(command.arena, &command.words, "gcovr");
    add_option(&command, "root", gathering->root);
    add_option(&command, "filter", folder_pattern(command.arena, measured));
    add_option(&command, "exclude", "/.*/include/tine(/|\\.h$)");
    return command;
}

static void add_reports(struct command *command, const struct reports *reports) {
    add_option(command, "txt", reports->text);
    add_option(command, "html-details", reports->html);
    add_option(command, "xml", reports->xml);
    add_option(command, "json-summary", reports->totals);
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

const char *gcovr_report(const struct gathering *gathering, const char *measured,
                         const struct reports *reports, const char *log) {
    struct command last = new_command(gathering, measured);
    add_reports(&last, reports);
    if (gathering->groups.count == 1) {
        return read_group(&last, &gathering->groups.items[0], log);
    }
    for (size_t i = 0; i < gathering->groups.count; i++) {
        const struct group *group = &gathering->groups.items[i];
        const char *part = arena_format(gathering->arena, "%s.json", group->folder);
        struct command command = new_command(gathering, measured);
        add_option(&command, "json", part);
        const char *problem = read_group(&command, group, log);
        if (problem) {
            return problem;
        }
        add_option(&last, "add-tracefile", part);
    }
    return execute(&last, log);
}
