#include "runtime/platform/wakeups.h"

#include "runtime/support/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

void wakeup_sleep_while(atomic_uint *word, unsigned value) {
    syscall(SYS_futex, word, FUTEX_WAIT, value, NULL);
}

void wakeup_sleepers(atomic_uint *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX);
}

int wakeup_open_signals(const sigset_t *signals) {
    return signalfd(-1, signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

int wakeup_open_timer(uint64_t nanoseconds) {
    struct itimerspec once = {
        .it_value = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)}};
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timer >= 0 && timerfd_settime(timer, 0, &once, NULL) != 0) {
        close(timer);
        return -1;
    }
    return timer;
}

size_t wakeup_take_signals(struct received_signal *out, size_t most, int fd) {
    struct signalfd_siginfo pending[most];
    ssize_t size = read(fd, pending, sizeof pending);
    size_t count = size > 0 ? (size_t)size / sizeof *pending : 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = (struct received_signal){(int)pending[i].ssi_signo, (pid_t)pending[i].ssi_pid};
    }
    return count;
}

/* What may have taken a closed pipe's number, such as a file, is mostly ready for writing. */
bool wakeup_count_waiting(int counts[2], const int pipes[2]) {
    struct pollfd ends[] = {{pipes[0], POLLIN | POLLOUT, 0}, {pipes[1], POLLIN | POLLOUT, 0}};
    bool is_known = poll(ends, 2, 0) >= 0;
    for (size_t i = 0; is_known && i < 2; i++) {
        counts[i] = 0;
        is_known = ends[i].revents == 0 ||
                   (ends[i].revents == POLLIN && ioctl(pipes[i], FIONREAD, &counts[i]) == 0);
    }
    return is_known;
}
