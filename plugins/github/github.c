/* Annotations for GitHub Actions, printed as workflow commands when the run ends. */
#include "plugins/report/describe.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* GitHub shows ten short annotations of a level for each step. The tenth error counts the rest. */
enum {
    MOST_ANNOTATIONS = 9,
    LONGEST_MESSAGE = 4000
};

struct level {
    const char *name;
    size_t count;
};

static struct level errors = {"error", 0};
static struct level warnings = {"warning", 0};
static struct buffer commands;

static void add_encoded(struct tine_text text, const char *special) {
    struct buffer visible = {0};
    text_add_visible(&visible, text.bytes, MIN(text.size, LONGEST_MESSAGE));
    for (const char *at = buffer_string(&visible); *at; at++) {
        if (strchr(special, *at)) {
            buffer_format(&commands, "%%%02X", *at);
        } else {
            buffer_add_char(&commands, *at);
        }
    }
    buffer_add_string(&commands, text.size > LONGEST_MESSAGE ? " [... the rest is cut]" : "");
    buffer_dispose(&visible);
}

static void add_property(const char *name, const char *value) {
    buffer_format(&commands, "%s=", name);
    add_encoded(style_text(value), "%\n:,");
}

/* GitHub wants a path from the top of the repository. */
static void add_file(const char *file) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char top[PATH_MAX];
    char whole[PATH_MAX];
    if (realpath(workspace ? workspace : ".", top) && realpath(file, whole) &&
        text_starts_with(whole, top) && whole[strlen(top)] == '/') {
        file = whole + strlen(top) + 1;
    }
    add_property("file", file);
}

static void add_command(const char *level, struct tine_place place, const char *title,
                        struct tine_text message) {
    buffer_format(&commands, "\n::%s ", level);
    if (*place.file) {
        add_file(place.file);
        buffer_format(&commands, ",line=%d,", MAX(place.line, 1));
    }
    add_property("title", title);
    buffer_add_string(&commands, "::");
    add_encoded(message, "%\n");
}

static void annotate(struct level *level, struct tine_place place, const char *title,
                     struct tine_text message) {
    if (++level->count <= MOST_ANNOTATIONS) {
        add_command(level->name, place, title, message);
    }
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    (void)run;
    if (describe_has_failure(result)) {
        struct buffer message = {0};
        buffer_format(&message, "%s: ", tine_outcome_name(result->outcome));
        describe_failure(&message, &style_plain, result);
        annotate(result->outcome == TINE_FLAKY ? &warnings : &errors, describe_place(result),
                 result->test->id, (struct tine_text){message.bytes, message.size});
        buffer_dispose(&message);
    }
    return 0;
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    if (notice->kind != TINE_NOTICE_INFO && !run->option("collect-only")) {
        annotate(describe_is_error(notice) ? &errors : &warnings, (struct tine_place){"", 0},
                 *notice->subject ? notice->subject : "tine", style_text(notice->text));
    }
    return 0;
}

static int on_finish(const struct tine_run *run) {
    const char *unfinished = describe_unfinished(run);
    if (unfinished && !run->option("collect-only")) {
        annotate(&errors, (struct tine_place){"", 0}, "tine", style_text(unfinished));
    }
    if (errors.count > MOST_ANNOTATIONS) {
        buffer_format(&commands, "\n::error title=tine::The log has %zu more",
                      errors.count - MOST_ANNOTATIONS);
    }
    buffer_add_string(&commands, commands.size > 0 ? "\n" : "");
    int status = 0;
    if (file_write_all(STDOUT_FILENO, commands.bytes, commands.size) != 0) {
        status = run->fail("cannot write annotations to standard output: %s", strerror(errno));
    }
    buffer_dispose(&commands);
    errors.count = warnings.count = 0;
    return status;
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "github",
    .is_report = true,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
};
