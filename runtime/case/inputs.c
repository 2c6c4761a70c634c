#include "runtime/case/inputs.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/support/map.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <tine.h>
#include <unistd.h>

enum {
    REMEMBERED = 256,
    LONGEST_PATH = 1024,
    /* What an entry takes besides its path, about; and the share of the journal for them all. */
    ENTRY_OVERHEAD = 64,
    ROOM = JOURNAL_CAPACITY / 4
};

static _Atomic uint64_t *told_by_any; /* REMEMBERED hashes in shared memory, or NULL */
static uint64_t latest_module;

void inputs_share(const char *module) {
    latest_module = hash_string(0, module);
    if (!told_by_any) {
        told_by_any = memory_map(REMEMBERED * sizeof *told_by_any, MAP_SHARED);
    }
}

/* A loop may read one file a million times, and so may a table's rows. Only in a body is the
 * latest module sure to be the suite that the runner will credit. */
static bool is_repeat(const char *input) {
    static _Atomic uint64_t told_here[REMEMBERED];
    bool is_shared = told_by_any && current.phase == TINE_BODY;
    _Atomic uint64_t *told = is_shared ? told_by_any : told_here;
    uint64_t hash = hash_string(is_shared ? latest_module : current.order.serial, input);
    uint64_t mark = hash | 1U; /* 0 is an empty place */
    return atomic_exchange(&told[hash % REMEMBERED], mark) == mark;
}

/* A device or a pipe is not data that a save could change. */
static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static void tell(const char *input) {
    int saved_errno = errno;
    if (!is_repeat(input) && !(*input == '/' && is_special(input))) {
        size_t size = strlen(input) + ENTRY_OVERHEAD;
        size_t used = atomic_fetch_add(&current.inputs_size, size);
        if (used <= ROOM) {
            journal_add(&(struct entry){.kind = ENTRY_INPUT, .subject = ""}, "%s",
                        used + size <= ROOM ? input : INPUTS_UNKNOWN);
        }
    }
    errno = saved_errno;
}

void inputs_add_unknown(void) {
    if (slate) {
        tell(INPUTS_UNKNOWN);
    }
}

void inputs_add_variable(const char *name) {
    char input[NAME_MAX + 1] = {INPUT_VARIABLE};
    if (!name || strlen(name) >= NAME_MAX) {
        inputs_add_unknown();
    } else if (slate) {
        stpcpy(input + 1, name);
        tell(input);
    }
}

/* The buffer is small, since the caller may be a thread with little stack. */
static void depend_on_relative(const char *path) {
    char absolute[LONGEST_PATH];
    int saved_errno = errno;
    size_t size = strlen(path) + strlen("/");
    if (size < sizeof absolute && getcwd(absolute, sizeof absolute - size) && *absolute == '/') {
        stpcpy(stpcpy(absolute + strlen(absolute), "/"), path);
        tine_depends_on(absolute);
    } else {
        inputs_add_unknown();
    }
    errno = saved_errno;
}

void tine_depends_on(const char *path) {
    if (!slate || !path || !*path) {
        return;
    }
    if (*path != '/') {
        depend_on_relative(path);
    } else if (!tine_is_temporary(path)) {
        tell(path);
    }
}
