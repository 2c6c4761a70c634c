#include "harness/collect/own_build.h"

#include "harness/collect/commands.h"
#include "harness/collect/from_build.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <sys/stat.h>

#define FILTER_FLAG "--gtest_filter="
#define DISABLED_FLAG "--gtest_also_run_disabled_tests"

/* The tests that start one program. */
struct uses {
    LIST(struct declared_test *) tests;
    bool is_collected;
};

struct build {
    const char *folder;
    struct declared_tests declared;
    LIST(struct uses *) uses;
    struct map uses_by_inode; /* a build may know its programs by other paths */
};

static LIST(const struct build *) builds;

static struct uses *uses_of(struct build *build, const char *program) {
    struct stat status = {0};
    if (build->declared.tests.count > 0) {
        (void)stat(program, &status); /* the reader has told of one that is missing */
    }
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    struct uses *uses = map_find(&build->uses_by_inode, identity, sizeof identity);
    if (!uses) {
        uses = ARENA_NEW(lasting, struct uses);
        map_add(lasting, &build->uses_by_inode, identity, sizeof identity, uses);
        LIST_ADD(lasting, &build->uses, uses);
    }
    return uses;
}

static struct build *read_build(const char *folder) {
    struct build *build = ARENA_NEW(lasting, struct build);
    *build = (struct build){folder, .declared = from_build_read(folder, false)};
    for (size_t i = 0; i < build->declared.tests.count; i++) {
        struct declared_test *test = build->declared.tests.items[i];
        if (test->command.words.count > 0 && !from_build_is_of_tine(&test->command)) {
            struct uses *uses = uses_of(build, test->command.words.items[0]);
            LIST_ADD(lasting, &uses->tests, test);
        }
    }
    LIST_ADD(lasting, &builds, build);
    return build;
}

/* Automake has a Makefile in each folder that declares tests; the others, one mark at the top. */
static struct build *build_around(const char *folder) {
    static struct map known;
    static struct build none;
    struct build *build = map_get(&known, folder);
    if (build) {
        return build;
    }
    if (folder_has(folder, "CMakeCache.txt") || folder_has(folder, "meson-info") ||
        folder_has(folder, "Makefile")) {
        build = read_build(folder);
    }
    if (!build || !build->declared.file) {
        build = text_equal(folder, "/") ? &none : build_around(path_parent(folder));
    }
    map_set(lasting, &known, folder, build);
    return build;
}

/* It may stand anywhere in the word, as in -DPROGRAM=/b/test_a. */
static bool names_program(const char *word, const char *folder, const char *path) {
    const char *name = strstr(word, path_name(path));
    const char *found = name ? strstr(word, path) : NULL;
    if (found) {
        const char *after = found + strlen(path);
        return !isalnum((unsigned char)*after) && strspn(after, "/._-") == 0;
    }
    return name && text_equal(path_absolute(folder, word), path);
}

/* A test that has some other program run this one, or NULL. */
static struct declared_test *find_indirect(const struct build *build, const char *path) {
    for (size_t i = 0; i < build->declared.tests.count; i++) {
        struct declared_test *test = build->declared.tests.items[i];
        bool is_of_it = test->path && text_equal(test->path, path);
        for (size_t j = 1; !test->path && j < test->command.words.count; j++) {
            is_of_it |= names_program(test->command.words.items[j], test->command.folder, path);
        }
        if (is_of_it) {
            return test;
        }
    }
    return NULL;
}

/* CMake's GoogleTest module declares each test of a program apart, and skips by what it prints.
 * Returns false unless the command is just that. Otherwise it is left as the whole program's. */
static bool widen_googletest(struct command *command) {
    const char *filter = NULL;
    string_list words = {0};
    for (size_t i = 0; i < command->words.count; i++) {
        const char *word = command->words.items[i];
        if (text_starts_with(word, FILTER_FLAG)) {
            filter = word + strlen(FILTER_FLAG);
        } else if (!text_equal(word, DISABLED_FLAG)) {
            LIST_ADD(lasting, &words, word);
        }
    }
    if (!filter || !strchr(filter, '.') || strpbrk(filter, "-:") || text_ends_with(filter, ".*")) {
        return false;
    }
    command->words = words;
    command->is_joined = true;
    command->patterns[PATTERN_SKIP] = NULL;
    command->skip_reason = strstr(filter, "DISABLED_") ? NULL : command->skip_reason;
    return command_is_judged_by_status(command);
}

/* The one command that does the work of them all, or NULL. */
static struct command *join_googletests(const struct found_file *file) {
    struct command *whole = ARENA_NEW(lasting, struct command);
    uint64_t digest = 0;
    for (size_t i = 0; i < file->commands.count; i++) {
        *whole = *file->commands.items[i];
        if (!widen_googletest(whole) || (i > 0 && command_digest(whole) != digest)) {
            return NULL;
        }
        digest = command_digest(whole);
    }
    return whole;
}

/* What holds for any program that is given to the runner still holds. The test is copied, since the
 * program may be met again through a link. */
static void adopt(const struct settings *settings, struct found_file *file,
                  const struct declared_test *declared, size_t word_count) {
    struct declared_test *test = ARENA_NEW(lasting, struct declared_test);
    *test = *declared;
    struct command *command = &test->command;
    command->words = (string_list){0};
    for (size_t i = 0; i < word_count; i++) {
        LIST_ADD(lasting, &command->words, i == 0 ? file->path : declared->command.words.items[i]);
    }
    command->timeout = settings->forced_timeout > 0 ? -1 : command->timeout;
    from_build_add_command(settings, file, test);
    from_build_add_problem(file, test);
}

/* What it prints and how it ends may have been meant of the other program. */
static void adopt_indirect(const struct settings *settings, struct found_file *file,
                           const struct declared_test *declared) {
    const struct command *its = &declared->command;
    struct declared_test bare = {.path = declared->path,
                                 .command = {"main", .variables = its->variables,
                                             .folder = its->folder, .timeout = -1,
                                             .skip_status = SKIP_STATUS}};
    adopt(settings, file, &bare, 1);
    from_build_add_problem(file, declared);
    if (!file->problem) {
        const char *starter =
            declared->path ? "LOG_COMPILER, LOG_DRIVER or TESTS_ENVIRONMENT" : its->words.items[0];
        file->problem = arena_format(
            lasting, "its build runs it through %s, which only --from-build starts", starter);
    }
}

/* It starts as a declared test most likely would. */
static void adopt_undeclared(const struct build *build, struct found_file *file) {
    struct command *command = command_new(file->path);
    const char *folder = path_parent(file->path);
    command->folder =
        folder_has(folder, "CTestTestfile.cmake") ? folder : build->declared.usual.folder;
    LIST_ADD_ALL(lasting, &command->variables, &build->declared.usual.variables);
    command_look_behind_wrapper(command);
    LIST_ADD(lasting, &file->commands, command);
}

void own_build_consult(const struct settings *settings, struct found_file *file) {
    struct build *build = build_around(path_parent(file->path));
    const struct uses *uses = uses_of(build, file->path);
    for (size_t i = 0; i < uses->tests.count; i++) {
        adopt(settings, file, uses->tests.items[i], uses->tests.items[i]->command.words.count);
    }
    const struct declared_test *indirect =
        uses->tests.count > 0 ? NULL : find_indirect(build, file->path);
    if (indirect) {
        adopt_indirect(settings, file, indirect);
    } else if (uses->tests.count == 0) {
        adopt_undeclared(build, file);
    }
    struct command *whole = join_googletests(file);
    if (whole) {
        file->commands.items[0] = whole;
        file->commands.count = 1;
    }
    if (file->commands.count == 1) {
        file->commands.items[0]->name = "main";
    }
    file->problem = build->declared.problem ? build->declared.problem : file->problem;
}

static bool lies_in_any(const struct settings *settings, const string_list *typed,
                        const char *path) {
    for (size_t i = 0; i < typed->count; i++) {
        if (path_is_within(path, path_typed(settings->folder, typed->items[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(const struct settings *settings, const struct declared_test *test,
                      const char *program) {
    return !test->command.skip_reason && !lies_in_any(settings, &settings->ignored, program) &&
           (lies_in_any(settings, &settings->targets, test->command.folder) ||
            lies_in_any(settings, &settings->targets, program));
}

/* The search for programs cannot come across one that is not there. */
static void refuse_unbuilt(const struct settings *settings, const struct build *build) {
    struct map told = {0};
    for (size_t i = 0; i < build->declared.tests.count; i++) {
        const struct declared_test *test = build->declared.tests.items[i];
        const char *path = test->missing;
        if (path && path_is_within(path, build->folder) && is_wanted(settings, test, path) &&
            !map_get(&told, path)) {
            map_set(lasting, &told, path, &told);
            const char *shown = path_relative(settings->folder, path);
            events_notify(TINE_NOTICE_COLLECTION_ERROR, shown,
                          "the build declares %s as a test, but has not built it; build it, or "
                          "--ignore it",
                          shown);
        }
    }
}

static void warn_of_left_out(const struct settings *settings, const struct build *build) {
    const struct declared_test *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < build->uses.count; i++) {
        const struct uses *uses = build->uses.items[i];
        for (size_t j = 0; !uses->is_collected && j < uses->tests.count; j++) {
            const struct declared_test *test = uses->tests.items[j];
            if (is_wanted(settings, test, test->path ? test->path : test->command.words.items[0])) {
                first = first ? first : test;
                count++;
            }
        }
    }
    if (first) {
        events_notify(TINE_NOTICE_WARNING, "",
                      "not run: %zu other test%s that the build declares, such as '%s'; use "
                      "--from-build %s",
                      count, text_plural(count),
                      first->path ? path_name(first->path) : first->command.name,
                      path_relative(settings->folder, build->folder));
    }
}

void own_build_tell_of_others(const struct settings *settings, found_files files) {
    for (size_t i = 0; builds.count > 0 && i < files.count; i++) {
        const char *path = files.items[i]->path;
        if (files.items[i]->is_executable) {
            uses_of(build_around(path_parent(path)), path)->is_collected = true;
        }
    }
    for (size_t i = 0; i < builds.count; i++) {
        refuse_unbuilt(settings, builds.items[i]);
        warn_of_left_out(settings, builds.items[i]);
    }
}
