#include "runtime/platform/placement.h"

#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* One fork in this many is left to the scheduler, so that it can part two busy lanes. */
    FORKS_IN_A_STAY = 16
};

int placement_release(const struct placement *placement) {
    if (!placement->is_pinned) {
        return 0;
    }
    return (int)syscall(SYS_sched_setaffinity, 0, sizeof placement->usual, &placement->usual);
}

/* This is only for speed, so whatever fails leaves things as they are. */
static bool pin(struct placement *placement) {
    int processor = sched_getcpu();
    if (processor < 0 || sched_getaffinity(0, sizeof placement->usual, &placement->usual) != 0) {
        return false;
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(processor, &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

void placement_settle(struct placement *placement, bool is_for_one_case) {
    bool should_pin = is_for_one_case && placement->forks++ % FORKS_IN_A_STAY != 0;
    if (should_pin && !placement->is_pinned) {
        placement->is_pinned = pin(placement);
    } else if (!should_pin && placement_release(placement) == 0) {
        placement->is_pinned = false;
    }
}
