/* Ways for one process to wake another, or to learn that something waits for it. */
#ifndef RUNTIME_PLATFORM_WAKEUPS_H
#define RUNTIME_PLATFORM_WAKEUPS_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a word in shared memory. A sleep may end early. */
void wakeup_sleep_while(atomic_uint *word, unsigned value);
void wakeup_sleepers(atomic_uint *word);

/* Returns a descriptor that is ready while one of those blocked signals is pending, or -1. */
int wakeup_open_signals(const sigset_t *signals);

/* Returns a descriptor that can be read once that time has passed, or -1. */
int wakeup_open_timer(uint64_t nanoseconds);

struct received_signal {
    int number;
    pid_t sender;
};

/* Takes the pending signals from such a descriptor, with no wait. Returns how many. */
size_t wakeup_take_signals(struct received_signal *out, size_t most, int fd);

/* How many bytes wait in each of two pipes, given their ends for reading, which may be -1. Returns
 * false if one is no such end any more. */
bool wakeup_count_waiting(int counts[2], const int pipes[2]);

#endif
