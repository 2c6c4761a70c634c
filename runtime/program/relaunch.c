#include "runtime/program/relaunch.h"

#include "runtime/case/case.h"
#include "runtime/case/scope.h"
#include "runtime/platform/got.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tine/adapter.h>
#include <unistd.h>

#define SHELL_SIGNS " \t\n;&|()'\""

static struct stat own_file;

static bool is_own_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == own_file.st_dev &&
           status.st_ino == own_file.st_ino;
}

/* Any word may be a command for a shell. */
static void check_word(const char *word) {
    bool is_own = is_own_file(word);
    for (char *rest = scope_format("%s", word); rest && !is_own;) {
        is_own = is_own_file(strsep(&rest, SHELL_SIGNS));
    }
    if (is_own) {
        tine_adapter_give_up("its main starts the program again");
    }
}

/* The first word is only what the program calls itself. */
static void check_words(const char *path, char *const *words) {
    check_word(path);
    for (size_t i = 1; words[0] && words[i]; i++) {
        check_word(words[i]);
    }
}

static int checked_execve(const char *path, char *const *words, char *const *environment) {
    check_words(path, words);
    return execve(path, words, environment);
}

static int checked_execv(const char *path, char *const *words) {
    return checked_execve(path, words, environ);
}

static int checked_execvp(const char *name, char *const *words) {
    check_words(name, words);
    return execvp(name, words);
}

/* Leaves the list after its NULL. */
static char *const *gather(char *first, va_list *rest) {
    struct buffer words = {0};
    for (char *word = first;; word = va_arg(*rest, char *)) {
        buffer_add(&words, (void *)&word, sizeof word);
        if (!word) {
            break;
        }
    }
    void *kept = memcpy(scope_alloc(words.size), words.bytes, words.size);
    buffer_dispose(&words);
    return (char *const *)kept;
}

static int checked_execl(const char *path, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    char *const *words = gather(first, &rest);
    va_end(rest);
    return checked_execv(path, words);
}

static int checked_execlp(const char *name, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    char *const *words = gather(first, &rest);
    va_end(rest);
    return checked_execvp(name, words);
}

static int checked_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const *words,
                         char *const *environment) {
    check_words(path, words);
    return posix_spawn(pid, path, actions, attributes, words, environment);
}

static int checked_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const *words,
                          char *const *environment) {
    check_words(name, words);
    return posix_spawnp(pid, name, actions, attributes, words, environment);
}

static int checked_system(const char *command) {
    check_word(command ? command : "");
    return system(command);
}

static FILE *checked_popen(const char *command, const char *mode) {
    check_word(command);
    return popen(command, mode);
}

/* A stub in one of the program's libraries starts nothing. */
static void fill_slot(const struct got_slot *slot, void *substitute) {
    const struct link_map *owner = object_at(dlsym(RTLD_DEFAULT, slot->name));
    if (owner && object_is_support(owner) && got_write(slot->address, substitute) != 0) {
        case_misuse("cannot redirect %s: %s", slot->name, strerror(errno));
    }
}

void relaunch_forbid(void) {
    static const struct {
        const char *name;
        void *function;
    } substitutes[] = {
        {"execve", (void *)checked_execve},       {"execv", (void *)checked_execv},
        {"execvp", (void *)checked_execvp},       {"execl", (void *)checked_execl},
        {"execlp", (void *)checked_execlp},       {"posix_spawn", (void *)checked_spawn},
        {"posix_spawnp", (void *)checked_spawnp}, {"system", (void *)checked_system},
        {"popen", (void *)checked_popen},
    };
    const struct link_map *own = object_first();
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (object_may_use(own, substitutes[i].name) && stat(object_path(own), &own_file) == 0) {
            got_visit(own, substitutes[i].name, fill_slot, substitutes[i].function);
        }
    }
}
