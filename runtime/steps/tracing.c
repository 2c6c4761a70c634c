#include "runtime/steps/tracing.h"

#include "runtime/case/inputs.h"
#include "runtime/platform/got.h"
#include "runtime/program/stand_in.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <tine.h>

/* Each traced function takes at most six integers or pointers, and returns at most one. */
typedef intptr_t word;
typedef word any_function(word, word, word, word, word, word);

static void read_path(word path) {
    /* Coverage counters are read only to be added to. */
    if (path && !text_ends_with((const char *)path, ".gcda")) {
        tine_depends_on((const char *)path);
    }
}

static void read_path_at(word folder, word path) {
    const char *name = (const char *)path;
    if ((int)folder == AT_FDCWD || !name || *name == '/' || !*name) {
        read_path(path);
    } else {
        inputs_add_unknown();
    }
}

static void open_at(word folder, word path, word flags) {
    if ((flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC)) {
        read_path_at(folder, path);
    }
}

static void open_stream(word path, word mode) {
    const char *letters = (const char *)mode;
    if (letters && (*letters == 'r' || (*letters == 'a' && strchr(letters, '+')))) {
        read_path(path);
    }
}

/* Each function, and what its arguments a, b and c tell. */
#define TRACED(X)                                          \
    X(fopen, open_stream(a, b))                            \
    X(fopen64, open_stream(a, b))                          \
    X(freopen, open_stream(a, b))                          \
    X(freopen64, open_stream(a, b))                        \
    X(open, open_at(AT_FDCWD, a, b))                       \
    X(open64, open_at(AT_FDCWD, a, b))                     \
    X(__open_2, open_at(AT_FDCWD, a, b))                   \
    X(__open64_2, open_at(AT_FDCWD, a, b))                 \
    X(openat, open_at(a, b, c))                            \
    X(openat64, open_at(a, b, c))                          \
    X(opendir, read_path(a))                               \
    X(scandir, read_path(a))                               \
    X(scandir64, read_path(a))                             \
    X(access, read_path(a))                                \
    X(stat, read_path(a))                                  \
    X(stat64, read_path(a))                                \
    X(lstat, read_path(a))                                 \
    X(lstat64, read_path(a))                               \
    X(__xstat, read_path(b))                               \
    X(__xstat64, read_path(b))                             \
    X(statvfs, read_path(a))                               \
    X(readlink, read_path(a))                              \
    X(realpath, read_path(a))                              \
    X(__realpath_chk, read_path(a))                        \
    X(chdir, read_path(a))                                 \
    X(faccessat, read_path_at(a, b))                       \
    X(fstatat, read_path_at(a, b))                         \
    X(fstatat64, read_path_at(a, b))                       \
    X(statx, read_path_at(a, b))                           \
    X(getenv, inputs_add_variable((const char *)a))        \
    X(secure_getenv, inputs_add_variable((const char *)a)) \
    X(system, inputs_add_unknown())                        \
    X(popen, inputs_add_unknown())                         \
    X(connect, inputs_add_unknown())

/* The beginnings of the names of other ways to read, less leading underscores. To import one is
 * enough to make a suite's inputs unknown. */
static const char *const untraced[] = {
    "execl",   "execv",       "fexecve",   "posix_spawn", "dlopen",
    "dlmopen", "dlsym",       "dlvsym",    "syscall",     "glob",
    "wordexp", "ftw",         "nftw",      "fts_open",    "fts64_open",
    "openat",  "scandirat",   "readlink",  "lxstat",      "fxstatat",
    "eaccess", "euidaccess",  "getxattr",  "lgetxattr",   "sendto",
    "sendmsg", "getaddrinfo", "gethostby", "shm_open",    "shmget",
    "mq_open", "catopen",     "environ",   "getpw",       "canonicalize_file_name",
};

/* These use the untraced functions for their own ends, such as `syscall` for a futex. */
static const char *const language_libraries[] = {"libstdc++.so", "libc++", "libunwind.so"};

/* The call comes first, since a test may pass a bad pointer on purpose. */
#define DEFINE_TRACER(name, note)                                              \
    static any_function *real_##name;                                          \
    static word trace_##name(word a, word b, word c, word d, word e, word f) { \
        word result = real_##name(a, b, c, d, e, f);                           \
        errno == EFAULT ? inputs_add_unknown() : (note);                       \
        return result;                                                         \
    }
TRACED(DEFINE_TRACER)

struct tracer {
    const char *name;
    any_function *stand_in;
    any_function **real;
};

#define LIST_TRACER(name, note) {#name, trace_##name, &real_##name},
static const struct tracer tracers[] = {TRACED(LIST_TRACER)};

static bool is_tracing;

static bool starts_with_any(const char *name, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (*name == *starts[i] && text_starts_with(name, starts[i])) {
            return true;
        }
    }
    return false;
}

/* A slot may lead elsewhere than to the usual function: to an older version, or to a namesake. */
static void stand_in(const struct got_slot *slot, const struct tracer *tracer) {
    if (!*tracer->real) {
        *tracer->real = (any_function *)dlsym(RTLD_DEFAULT, tracer->name);
    }
    any_function *target = NULL;
    memcpy((void *)&target, (void *)slot->address, sizeof target);
    /* A slot that is not yet bound leads into its own object. So may an executable's address of a
     * library's function, and a call of that would come back here. */
    bool is_usual = target == *tracer->real || object_at((void *)target) == slot->object;
    if (!target || !is_usual || object_at((void *)*tracer->real) == object_first() ||
        got_write(slot->address, (void *)tracer->stand_in) != 0) {
        inputs_add_unknown();
    }
    is_tracing = true;
}

static void cover_slot(const struct got_slot *slot, void *context) {
    (void)context;
    if (slot->symbol->st_shndx != SHN_UNDEF) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(tracers); i++) {
        if (*slot->name == *tracers[i].name && text_equal(slot->name, tracers[i].name)) {
            stand_in(slot, &tracers[i]);
            return;
        }
    }
    if (starts_with_any(slot->name + strspn(slot->name, "_"), untraced, COUNT_OF(untraced)) &&
        !starts_with_any(basename(object_path(slot->object)), language_libraries,
                         COUNT_OF(language_libraries))) {
        inputs_add_unknown();
    }
}

/* Tine tells what it reads, and the others read nothing for a test. */
static bool is_spared(const struct link_map *object) {
    return object_is_support(object) || stand_in_is(object);
}

void tracing_cover(const struct link_map *module) {
    for (const struct link_map *object = module; object; object = object_next(object)) {
        if (!is_spared(object)) {
            got_visit(object, NULL, cover_slot, NULL);
        }
    }
    if (is_tracing) {
        inputs_share(object_path(module));
    }
}

/* The compiler gives every object one constructor of its own. */
static bool may_have_read(const struct link_map *library) {
    bool can_read = false;
    for (size_t i = 0; i < COUNT_OF(tracers) && !can_read; i++) {
        can_read = got_has_slot(library, tracers[i].name);
    }
    return can_read && object_number(library, DT_INIT_ARRAYSZ) > sizeof(void (*)(void));
}

void tracing_cover_program(void) {
    tracing_cover(object_first());
    for (const struct link_map *library = object_next(object_first()); library;
         library = object_next(library)) {
        if (!is_spared(library) &&
            !starts_with_any(basename(object_path(library)), language_libraries,
                             COUNT_OF(language_libraries)) &&
            may_have_read(library)) {
            inputs_add_unknown();
        }
    }
}
