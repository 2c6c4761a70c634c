#include "runtime/process/spawn.h"

#include "runtime/case/inputs.h"
#include "runtime/files/files.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <unistd.h>

const char *spawn_quote(const char *const *words) {
    struct buffer text = {0};
    text_add_shell_command(&text, words);
    return files_keep(&text).start;
}

static bool is_changed(const char *variable, const char *const *changes) {
    size_t size = strcspn(variable, "=");
    for (; changes && *changes; changes++) {
        if (strcspn(*changes, "=") == size && strncmp(*changes, variable, size) == 0) {
            return true;
        }
    }
    return false;
}

const char **spawn_environment(struct arena *arena, const char *const *changes) {
    LIST(const char *) variables = {0};
    for (char **variable = environ; variable && *variable; variable++) {
        if (!is_changed(*variable, changes)) {
            LIST_ADD(arena, &variables, *variable);
        }
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '=') && !is_changed(*changes, changes + 1)) {
            LIST_ADD(arena, &variables, *changes);
        }
    }
    LIST_ADD(arena, &variables, NULL);
    return variables.items;
}

/* It is looked for on its own PATH, not ours. A path is left for exec to judge, which says why. */
static const char *find_program(struct arena *arena, const char *name,
                                const char *const *environment, const char *folder) {
    while (*environment && !text_starts_with(*environment, "PATH=")) {
        environment++;
    }
    const char *search_path = *environment ? *environment + strlen("PATH=") : NULL;
    return strchr(name, '/') ? name : subprocess_find(arena, name, search_path, folder);
}

int spawn_program(struct child *child, const char *const *argv,
                  const struct tine_program_options *options) {
    struct arena arena = {0};
    const char **environment = spawn_environment(&arena, options->env);
    struct subprocess subprocess = {
        .words = argv,
        .program = find_program(&arena, argv[0], environment, options->folder),
        .environment = environment,
        .folder = options->folder,
        .streams = {child->theirs[0], child->theirs[1], child->theirs[2]},
        .company = SUBPROCESS_IN_OWN_GROUP,
    };
    tine_depends_on(subprocess.program); /* for --watch */
    inputs_add_unknown();
    int error = subprocess.program ? subprocess_start(&child->pid, &subprocess) : ENOENT;
    arena_dispose(&arena);
    return error;
}
