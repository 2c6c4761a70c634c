#include "runtime/platform/rewind/settings.h"

#include "runtime/platform/rewind/tape.h"
#include "runtime/support/memory.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>

/* Limits of memory and time would count what rewinding and earlier cases have used. */
static const int resources[] = {RLIMIT_NOFILE, RLIMIT_FSIZE, RLIMIT_CORE};
static const int timers[] = {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF};

static struct settings {
    struct {
        bool umask;
        bool folder;
        bool timers;
        bool limits[COUNT_OF(resources)];
    } is_set;
    long umask;
    char *folder;
    struct stat folder_status;
    struct rlimit limits[COUNT_OF(resources)];
} * settings;

void settings_open(void) {
    settings = tape_take(sizeof *settings);
    settings->folder = tape_take(PATH_MAX);
}

enum ruling settings_umask(struct trap *trap) {
    trap->result = machine_call(&trap->call);
    if (!settings->is_set.umask) {
        settings->is_set.umask = true;
        settings->umask = trap->result;
    }
    return ANSWERED;
}

/* By its path, since the case would notice a descriptor. */
enum ruling settings_folder(struct trap *trap) {
    (void)trap;
    if (!settings->is_set.folder) {
        settings->is_set.folder =
            RAW(getcwd, (uintptr_t)settings->folder, PATH_MAX) > 0 &&
            RAW(stat, (uintptr_t) ".", (uintptr_t)&settings->folder_status) == 0;
    }
    return settings->is_set.folder ? PASSED : REFUSED;
}

enum ruling settings_limit(struct trap *trap) {
    const uintptr_t *arguments = trap->call.arguments;
    if (arguments[2] == 0) {
        return PASSED;
    }
    for (size_t i = 0; (pid_t)arguments[0] == 0 && i < COUNT_OF(resources); i++) {
        if ((int)arguments[1] == resources[i]) {
            bool *is_set = &settings->is_set.limits[i];
            *is_set =
                *is_set || RAW(prlimit64, 0, resources[i], 0, (uintptr_t)&settings->limits[i]) == 0;
            return *is_set ? PASSED : REFUSED;
        }
    }
    return REFUSED;
}

enum ruling settings_timer(struct trap *trap) {
    (void)trap;
    settings->is_set.timers = true;
    return PASSED;
}

static bool return_to_folder(void) {
    struct stat status = {0};
    return RAW(chdir, (uintptr_t)settings->folder) == 0 &&
           RAW(stat, (uintptr_t) ".", (uintptr_t)&status) == 0 &&
           status.st_dev == settings->folder_status.st_dev &&
           status.st_ino == settings->folder_status.st_ino;
}

bool settings_undo(void) {
    static const struct itimerval never;
    bool is_undone = !settings->is_set.folder || return_to_folder();
    if (settings->is_set.umask) {
        RAW(umask, settings->umask);
    }
    /* A new child has none running. */
    for (size_t i = 0; settings->is_set.timers && i < COUNT_OF(timers); i++) {
        is_undone &= RAW(setitimer, timers[i], (uintptr_t)&never) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        is_undone &= !settings->is_set.limits[i] ||
                     RAW(prlimit64, 0, resources[i], (uintptr_t)&settings->limits[i]) == 0;
    }
    machine_clear(&settings->is_set, sizeof settings->is_set);
    return is_undone;
}
