/* A stand-in for a program is a script of /bin/sh that logs its arguments, in a folder of its own.
 */
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/scope.h"
#include "runtime/files/files.h"
#include "runtime/platform/subprocess.h"
#include "runtime/process/spawn.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tine.h>
#include <unistd.h>

enum {
    MOST_SHOWN = 20
};

struct tine_fake {
    const char *name;
    const char *log; /* for each run, how many arguments and then each, all with a NUL after them */
    uint64_t owner;  /* the serial of the case or stage that made it */
};

/* Adds a line that prints the text, which lies in a file so that its size does not matter. */
static void add_printing(struct buffer *script, const char *path, const char *text, int fd) {
    if (text && *text) {
        buffer_add_string(script, "command -p cat ");
        text_add_shell_word(script, tine_write_file(path, text));
        buffer_format(script, " >&%d\n", fd);
    }
}

static const char *make_script(const struct tine_fake *fake, const char *folder,
                               const struct tine_fake_options *options) {
    struct buffer script = {0};
    buffer_add_string(&script, "#!/bin/sh\nprintf '%s\\000' \"$#\" \"$@\" >>");
    text_add_shell_word(&script, fake->log);
    buffer_add_char(&script, '\n');
    add_printing(&script, scope_format("%s/out", folder), options->out, STDOUT_FILENO);
    add_printing(&script, scope_format("%s/err", folder), options->err, STDERR_FILENO);
    buffer_format(&script, "%s\nexit %d\n", options->script ? options->script : "",
                  options->status);
    return files_keep(&script).start;
}

/* If PATH could not find it or run it, the real program would be run in its place. */
static void install(tine_site site, const char *folder, const char *name, const char *script) {
    const char *path = tine_write_file(scope_format("%s/bin/%s", folder, name), script);
    if (chmod(path, S_IRWXU) != 0 || access(path, X_OK) != 0) {
        site_misuse(site, "cannot make %s a program: %s; TMPDIR chooses the place", path,
                    strerror(errno));
    }
    if (strchr(folder, ':')) {
        site_misuse(site, "PATH cannot hold %s, for its colon; TMPDIR chooses the place", folder);
    }
    const char *rest = getenv("PATH");
    tine_setenv("PATH", scope_format("%s/bin:%s", folder, rest ? rest : DEFAULT_PATH));
}

const struct tine_fake *tine_fake_program(tine_site site, const char *name,
                                          const struct tine_fake_options *options) {
    if (!name || !*name || strchr(name, '/')) {
        site_misuse(site, "it takes a bare name: only a program found through PATH can be faked");
    }
    if (options->status < 0 || options->status > HIGHEST_STATUS) {
        site_misuse(site, "an exit status lies from 0 to %d", HIGHEST_STATUS);
    }
    char *folder = scope_format("%s/.fake-XXXXXX", tine_tmp_path());
    if (!mkdtemp(folder)) {
        site_misuse(site, "cannot make %s: %s", folder, strerror(errno));
    }
    struct tine_fake *fake = scope_alloc(sizeof *fake);
    *fake = (struct tine_fake){scope_format("%s", name),
                               tine_write_file(scope_format("%s/log", folder), ""),
                               current.order.serial};
    install(site, folder, name, make_script(fake, folder, options));
    return fake;
}

static struct span read_log(tine_site site, const struct tine_fake *fake) {
    if (fake->owner != current.order.serial) {
        site_misuse(site,
                    "the fake %s is shared, so its runs are those of other cases too; make "
                    "it in the test or in a function fixture",
                    fake->name);
    }
    return files_read(site, fake->log);
}

static const char *take_word(struct span *log) {
    const char *word = log->start;
    const char *end = memchr(word, '\0', log->size);
    size_t size = end ? (size_t)(end + 1 - word) : log->size;
    *log = (struct span){word + size, log->size - size};
    return end ? word : NULL;
}

/* The next run's argv, or NULL. One that is still being written does not count. */
static const char *const *take_run(const struct tine_fake *fake, struct span *log) {
    const char *number = take_word(log);
    size_t count = number ? strtoul(number, NULL, 10) : SIZE_MAX;
    if (count > log->size) {
        return NULL;
    }
    const char **argv = scope_alloc((count + 2) * sizeof *argv);
    argv[0] = fake->name;
    for (size_t i = 1; i <= count; i++) {
        argv[i] = take_word(log);
    }
    return argv[count] ? argv : NULL;
}

size_t tine_fake_runs(const struct tine_fake *fake) {
    struct span log = read_log(NULL, fake);
    size_t count = 0;
    while (take_run(fake, &log)) {
        count++;
    }
    return count;
}

const char *const *tine_fake_argv(const struct tine_fake *fake, size_t run) {
    struct span log = read_log(NULL, fake);
    size_t count = 0;
    for (const char *const *argv; (argv = take_run(fake, &log)); count++) {
        if (count == run) {
            return argv;
        }
    }
    site_misuse(NULL, "there is no run [%zu] of %s: it has had %zu", run, fake->name, count);
}

static bool are_equal(const char *const *left, const char *const *right) {
    while (*left && *right && text_equal(*left, *right)) {
        left++;
        right++;
    }
    return !*left && !*right;
}

int tine_ran_with(tine_site site, const struct tine_fake *fake, const char *const *arguments) {
    tine_count_assertion();
    struct draft runs;
    draft_begin(&runs);
    struct span log = read_log(site, fake);
    size_t count = 0;
    for (const char *const *argv; (argv = take_run(fake, &log)); count++) {
        if (are_equal(argv + 1, arguments)) {
            return 1;
        }
        if (count < MOST_SHOWN) {
            draft_add(&runs, "\n  ran:    %s", spawn_quote(argv));
        }
    }
    return tine_check(
        site, false, "%s ran %zu time%s, never with these arguments\n  wanted: %s %s%s", fake->name,
        count, text_plural(count), fake->name, spawn_quote(arguments), runs.text);
}
