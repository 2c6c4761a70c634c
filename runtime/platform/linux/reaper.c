#include "runtime/platform/reaper.h"

#include "runtime/support/files.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_STAT = 4096,
    FRUITLESS_ROUNDS = 100
};

int reaper_adopt(void) {
    return prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool has_living_children(void) {
    pid_t pid = 0;
    do {
        pid = waitpid(-1, NULL, WNOHANG | __WALL);
    } while (pid > 0);
    return pid == 0;
}

static pid_t parent_of(struct buffer *stat, pid_t pid) {
    char path[sizeof "/proc/2147483647/stat"];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    stat->size = 0;
    if (file_read(stat, path, LONGEST_STAT) != 0) {
        return 0;
    }
    /* "pid (name) S parent ...", where the name may hold anything. */
    const char *after_name = strrchr(buffer_string(stat), ')');
    return after_name ? (pid_t)strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

/* Only we can reap a child of ours, so its pid cannot be reused before the signal lands. */
static uint32_t kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes) {
        return 0;
    }
    struct buffer stat = {0};
    struct buffer killed = {0};
    pid_t self = getpid();
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 1 && parent_of(&stat, pid) == self && kill(pid, SIGKILL) == 0) {
            buffer_add(&killed, &pid, sizeof pid);
        }
    }
    closedir(processes);

    uint32_t count = (uint32_t)(killed.size / sizeof(pid_t));
    for (uint32_t i = 0; i < count; i++) {
        waitpid(((pid_t *)killed.bytes)[i], NULL, __WALL);
    }
    buffer_dispose(&killed);
    buffer_dispose(&stat);
    return count;
}

uint32_t reaper_end_all(int grace_ms) {
    uint32_t total = 0;
    /* Each round brings the next generation to us. One that we may not signal is left in the end.
     */
    for (int fruitless = 0; fruitless < FRUITLESS_ROUNDS && has_living_children();) {
        if (grace_ms-- > 0) {
            usleep(1000);
            continue;
        }
        uint32_t killed = kill_children();
        total += killed;
        fruitless += killed == 0;
    }
    return total;
}
