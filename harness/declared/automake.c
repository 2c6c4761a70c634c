/* The tests of `make check`, started and judged as Automake's harness would. */
#include "harness/declared/assignments.h"
#include "harness/declared/listing.h"
#include "harness/declared/makefile.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <unistd.h>

#define UNREADABLE "depends on $(%s), which only make can expand; leave it to `make check`"

/* For a test that ends in ".sh", LOG_COMPILE is SH_LOG_COMPILE, if TEST_EXTENSIONS has that.
 * `owner` is "AM_" or "". */
static const char *value_for(struct makefile *makefile, const char *test, const char *owner,
                             const char *name) {
    const char *ending = strrchr(test, '.');
    string_list endings = makefile_words(makefile, "TEST_EXTENSIONS");
    if (!ending || !string_list_has(endings, ending)) {
        return makefile_value(makefile, arena_format(lasting, "%s%s", owner, name));
    }
    char *prefixed = arena_format(lasting, "%s%s_%s", owner, ending + 1, name);
    for (char *letter = prefixed; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return makefile_value(makefile, prefixed);
}

static void read_variables(struct command *command, struct makefile *makefile) {
    for (size_t i = 0; i < makefile->exported.count; i++) {
        const char *name = makefile->exported.items[i];
        LIST_ADD(lasting, &command->variables,
                 arena_format(lasting, "%s=%s", name, makefile_value(makefile, name)));
    }
    const char *sources = makefile_value(makefile, "srcdir");
    LIST_ADD(lasting, &command->variables, arena_format(lasting, "srcdir=%s", sources));
    LIST_ADD(lasting, &command->variables, arena_format(lasting, "PWD=%s", makefile->folder));
}

/* A driver of the project's own leaves its results in a file. The worst of them is the status. */
#define BEFORE_DRIVER "tine_own=$(mktemp -d) || exit 99; trap 'rm -r \"$tine_own\"' EXIT; "
#define DRIVER_OPTIONS                                                              \
    "--test-name \"$f\" --log-file \"$tine_own/log\" --trs-file \"$tine_own/trs\" " \
    "--color-tests no --enable-hard-errors yes --expect-failure no"
#define AFTER_DRIVER                                                                         \
    " || exit 99; cat \"$tine_own/log\"; "                                                   \
    "has() { grep -Eq \"^[[:blank:]]*:test-result:[[:blank:]]*($1)\" \"$tine_own/trs\"; }; " \
    "has ERROR && exit 99; "
#define WORST_RESULT \
    "has 'FAIL|XPASS' && exit 1; has 'PASS|XFAIL' && exit 0; has SKIP && exit 77; exit 99"
#define WORST_IF_ALL_MUST_FAIL "has PASS && exit 0; " WORST_RESULT

/* The harness offers a test's name as $f, and its path as $tst. */
static void add_names(struct buffer *code, const char *name, const char *path) {
    buffer_add_string(code, "f=");
    text_add_shell_word(code, name);
    buffer_add_string(code, *path == '.' || *path == '/' ? "; tst=" : "; tst=./");
    text_add_shell_word(code, path);
    buffer_add_string(code, "; ");
}

/* Tine does the work of Automake's two drivers itself. Returns any other as a command, or "". */
static const char *read_driver(struct command *command, struct makefile *makefile,
                               const char *name) {
    const char *driver = value_for(makefile, name, "", "LOG_DRIVER");
    const char *own = value_for(makefile, name, "AM_", "LOG_DRIVER_FLAGS");
    const char *users = value_for(makefile, name, "", "LOG_DRIVER_FLAGS");
    bool has_flags = *own || *users;
    if (!has_flags && !command->xfail_reason && text_ends_with(driver, "/tap-driver.sh")) {
        command->tap = TAP_WITH_PLAN;
        command->skip_status = -1;
        return "";
    }
    return !*driver || (!has_flags && text_ends_with(driver, "/test-driver"))
               ? ""
               : arena_format(lasting, "%s " DRIVER_OPTIONS " %s %s --", driver, own, users);
}

/* The test starts by itself if it can, so that it may be run case by case. */
static void read_command(struct declared_test *test, struct makefile *makefile, const char *name) {
    struct command *command = &test->command;
    const char *driver = read_driver(command, makefile, name);
    const char *compiler = value_for(makefile, name, "", "LOG_COMPILE");
    const char *redirection = makefile_value(makefile, "AM_TESTS_FD_REDIRECT");
    struct buffer code = {0};
    buffer_add_string(&code, *driver ? BEFORE_DRIVER : "");
    add_names(&code, name, path_relative(makefile->folder, test->path));
    buffer_format(&code, "%s ", makefile_value(makefile, "AM_TESTS_ENVIRONMENT"));
    buffer_add_string(&code, makefile_value(makefile, "TESTS_ENVIRONMENT"));
    if (!*driver && !*compiler && !*redirection &&
        assignments_apply(command, buffer_string(&code))) {
        LIST_ADD(lasting, &command->words, test->path);
    } else {
        buffer_format(&code, " %s %s \"$tst\" %s", driver, compiler, redirection);
        if (*driver) {
            buffer_format(&code, AFTER_DRIVER "%s",
                          command->xfail_reason ? WORST_IF_ALL_MUST_FAIL : WORST_RESULT);
        }
        LIST_ADD(lasting, &command->words, makefile_value(makefile, "SHELL"));
        LIST_ADD(lasting, &command->words, "-c");
        LIST_ADD(lasting, &command->words, arena_take(lasting, &code));
    }
    buffer_dispose(&code);
}

static void read_test(struct declared_tests *out, struct makefile *makefile, const char *name,
                      bool must_fail) {
    struct declared_test *test = listing_add(out, "main", (string_list){0}, makefile->folder);
    test->command.skip_status = SKIP_STATUS;
    test->command.is_serial = !map_get(&makefile->variables, "TEST_LOGS"); /* serial-tests */
    test->path = path_absolute(makefile->folder, name);
    const char *sources = path_absolute(makefile->folder, makefile_value(makefile, "srcdir"));
    if (access(test->path, F_OK) != 0 && access(path_absolute(sources, name), F_OK) == 0) {
        test->path = path_absolute(sources, name);
    }
    if (must_fail) {
        listing_expect_failure(test, "XFAIL_TESTS");
    }
    makefile->unreadable = NULL;
    read_variables(&test->command, makefile);
    read_command(test, makefile, name);
    listing_find_program(test);
    if (makefile->unreadable) {
        test->problem = arena_format(lasting, UNREADABLE, makefile->unreadable);
    } else if (access(test->path, F_OK) != 0) {
        test->missing = test->path;
        test->problem = "has no file; `make check TESTS=` builds it";
    }
}

static void read_tests(struct declared_tests *out, struct makefile *makefile) {
    string_list names = makefile_words(makefile, "TESTS");
    string_list failing = makefile_words(makefile, "XFAIL_TESTS");
    if (makefile->unreadable) {
        out->problem = arena_format(lasting, "the list of tests in %s/Makefile " UNREADABLE,
                                    makefile->folder, makefile->unreadable);
    }
    for (size_t i = 0; i < names.count; i++) {
        read_test(out, makefile, names.items[i], string_list_has(failing, names.items[i]));
    }
}

/* The rule may build things, so nothing runs beside it. */
static void add_rule(struct declared_tests *out, const char *folder, const char *target) {
    struct declared_test *test = listing_add(out, target, (string_list){0}, folder);
    test->path = path_absolute(folder, "Makefile");
    test->command.is_serial = true;
    LIST_ADD(lasting, &test->command.words, "make");
    LIST_ADD(lasting, &test->command.words, target);
    listing_find_program(test);
}

/* A folder with a Makefile of another kind is left to make. That of gettext checks nothing. */
static void read_tree(struct declared_tests *out, struct makefile *makefile) {
    string_list folders = makefile_words(makefile, "SUBDIRS");
    read_tests(out, makefile);
    if (makefile->own_check) {
        add_rule(out, makefile->folder, makefile->own_check);
    }
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = path_absolute(makefile->folder, folders.items[i]);
        if (text_equal(folder, makefile->folder)) {
            continue;
        }
        struct makefile below;
        if (path_is_within(folder, makefile->folder) && makefile_read(&below, folder)) {
            read_tree(out, &below);
        } else if (!folder_has(folder, "POTFILES")) {
            add_rule(out, folder, "check");
        }
    }
}

bool automake_read(struct declared_tests *out, const char *folder, bool with_folders_below) {
    struct makefile makefile;
    if (!makefile_read(&makefile, folder)) {
        return false;
    }
    out->file = path_absolute(folder, "Makefile");
    out->usual.folder = folder;
    read_variables(&out->usual, &makefile);
    (with_folders_below ? read_tree : read_tests)(out, &makefile);
    return true;
}
