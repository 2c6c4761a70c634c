#include "runtime/platform/reaper.h"

#include "runtime/platform/process.h"
#include "runtime/support/buffer.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FRUITLESS_ROUNDS = 100
};

bool reaper_can_adopt(void) {
    return prctl(PR_GET_CHILD_SUBREAPER, &(int){0}) == 0;
}

int reaper_adopt(void) {
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 || !reaper_can_adopt() ? 0 : -1;
}

static bool has_living_children(void) {
    pid_t pid = 0;
    do {
        pid = process_reap(NULL);
    } while (pid > 0);
    return pid == 0;
}

/* Only we can reap a child of ours, so its pid cannot be reused before the signal lands. */
static uint32_t kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes) {
        return 0;
    }
    struct buffer killed = {0};
    pid_t self = getpid();
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 1 && process_parent_of(pid) == self && kill(pid, SIGKILL) == 0) {
            buffer_add(&killed, &pid, sizeof pid);
        }
    }
    closedir(processes);

    uint32_t count = (uint32_t)(killed.size / sizeof(pid_t));
    for (uint32_t i = 0; i < count; i++) {
        waitpid(((pid_t *)killed.bytes)[i], NULL, __WALL);
    }
    buffer_dispose(&killed);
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
