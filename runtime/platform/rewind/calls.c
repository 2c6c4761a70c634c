#include "runtime/platform/rewind/calls.h"

#include "runtime/platform/rewind/interception.h"
#include "runtime/platform/rewind/mappings.h"
#include "runtime/platform/rewind/own_descriptors.h"
#include "runtime/platform/rewind/pages.h"
#include "runtime/platform/rewind/regions.h"
#include "runtime/platform/rewind/settings.h"
#include "runtime/support/memory.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <termios.h>
#include <unistd.h>

/* Memory that the kernel may write to: at argument `at`, `size` bytes, or that many for each of a
 * count that argument `count_at` gives. Arguments are numbered from 1. */
struct output {
    uint8_t at;
    uint8_t count_at;
    uint16_t size;
};

enum {
    MAKES = 1 << 0, /* a descriptor */
    USES = 1 << 1,  /* the descriptor in its first argument, which must be the case's own */
    ENDS = 1 << 2   /* it is listed only for its name */
};

struct rule {
    uint16_t number;
    char name[18];
    uint8_t traits;
    struct output outputs[4];
    rule_function *decide; /* has the last word, if there is more to check or to do */
};

static enum ruling passed_if(bool condition) {
    return condition ? PASSED : REFUSED;
}

/* The other operations hand over locks and waiters. */
static enum ruling wait_or_wake(struct trap *trap) {
    int operation = (int)trap->call.arguments[1] & FUTEX_CMD_MASK;
    return passed_if(operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET ||
                     operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET);
}

/* A mask for the time of the wait might hold a signal that rewinding needs. */
static enum ruling poll_without_mask(struct trap *trap) {
    return passed_if(trap->call.arguments[3] == 0);
}

static enum ruling select_without_mask(struct trap *trap) {
    uintptr_t holder = trap->call.arguments[5];
    uintptr_t mask = 0;
    return passed_if((unsigned)trap->call.arguments[0] <= FD_SETSIZE &&
                     (holder == 0 || (regions_peek(&mask, holder, sizeof mask) && mask == 0)));
}

/* /proc/self tells the process id. Reading a link changes nothing, so it can be made twice. */
static enum ruling link_without_pid(struct trap *trap) {
    const char *target =
        (const char *)trap->call.arguments[trap->call.number == SYS_readlink ? 1 : 2];
    trap->result = machine_call(&trap->call);
    return trap->result > 0 && *target >= '1' && *target <= '9' ? REFUSED : ANSWERED;
}

static bool track_vectors(uintptr_t address, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct iovec vector = {0};
        if (i == UIO_MAXIOV || !regions_peek(&vector, address + i * sizeof vector, sizeof vector) ||
            !pages_track((uintptr_t)vector.iov_base, vector.iov_len)) {
            return false;
        }
    }
    return true;
}

static enum ruling read_vectors(struct trap *trap) {
    return passed_if(track_vectors(trap->call.arguments[1], trap->call.arguments[2]));
}

/* Control data can carry an inherited descriptor, or the process id. */
static bool peek_plain_message(struct msghdr *message, const struct trap *trap) {
    return regions_peek(message, trap->call.arguments[1], sizeof *message) &&
           message->msg_controllen == 0;
}

static enum ruling send_message(struct trap *trap) {
    return passed_if(peek_plain_message(&(struct msghdr){0}, trap));
}

static enum ruling receive_message(struct trap *trap) {
    struct msghdr message = {0};
    return passed_if(peek_plain_message(&message, trap) &&
                     pages_track((uintptr_t)message.msg_name, message.msg_namelen) &&
                     track_vectors((uintptr_t)message.msg_iov, message.msg_iovlen));
}

/* Longer values include the peer's process id. */
static enum ruling get_small_option(struct trap *trap) {
    socklen_t size = 0;
    return passed_if(regions_peek(&size, trap->call.arguments[4], sizeof size) &&
                     size <= sizeof(int));
}

/* Printing changes only the keeper's pipes, and the keeper empties those before the next case. */
static enum ruling print_or_write(struct trap *trap) {
    return passed_if(calls_is_print(&trap->call) || own_may_use((int)trap->call.arguments[0]));
}

static enum ruling control_file(struct trap *trap) {
    int fd = (int)trap->call.arguments[0];
    switch ((int)trap->call.arguments[1]) {
    case F_GETFD:
    case F_GETFL:
        return PASSED;
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
    case F_SETFD:
    case F_SETFL:
    case F_SETLK:
    case F_SETLKW:
    case F_OFD_SETLK:
    case F_OFD_SETLKW:
        return passed_if(own_may_use(fd));
    case F_GETLK:
    case F_OFD_GETLK:
        return passed_if(pages_track(trap->call.arguments[2], sizeof(struct flock)));
    default:
        return REFUSED;
    }
}

static enum ruling ask_device(struct trap *trap) {
    unsigned request = (unsigned)trap->call.arguments[1];
    return passed_if((request == TCGETS || request == TIOCGWINSZ || request == FIONREAD) &&
                     pages_track(trap->call.arguments[2], sizeof(struct termios)));
}

#define CALL(call) .number = SYS_##call, .name = #call

/* clang-format off */
#define ONE(at, type) {at, 0, sizeof(type)}
#define MANY(at, count_at, type) {at, count_at, sizeof(type)}
#define ADDRESS(at) ONE(at, struct sockaddr_storage), ONE((at) + 1, socklen_t)
/* clang-format on */

static const struct rule rules[] = {
    /* Makes or uses the case's own descriptor. */
    {CALL(read), .traits = USES, .outputs = {MANY(2, 3, char)}},
    {CALL(write), .decide = print_or_write},
    {CALL(openat), .traits = MAKES},
    {CALL(close), .decide = own_close},
    {CALL(lseek), .traits = USES},
    {CALL(open), .traits = MAKES},
    {CALL(creat), .traits = MAKES},
    {CALL(pread64), .traits = USES, .outputs = {MANY(2, 3, char)}},
    {CALL(pwrite64), .traits = USES},
    {CALL(readv), .traits = USES, .decide = read_vectors},
    {CALL(writev), .decide = print_or_write},
    {CALL(getdents64), .traits = USES, .outputs = {MANY(2, 3, char)}},
    {CALL(ftruncate), .traits = USES},
    {CALL(fallocate), .traits = USES},
    {CALL(fadvise64), .traits = USES},
    {CALL(fsync), .traits = USES},
    {CALL(fdatasync), .traits = USES},
    {CALL(fchmod), .traits = USES},
    {CALL(flock), .traits = USES},
    {CALL(fcntl), .decide = control_file},
    {CALL(dup), .traits = MAKES | USES},
    {CALL(dup2), .traits = MAKES | USES, .decide = own_duplicate_onto},
    {CALL(dup3), .traits = MAKES | USES, .decide = own_duplicate_onto},
    {CALL(pipe), .traits = MAKES, .outputs = {ONE(1, int[2])}},
    {CALL(pipe2), .traits = MAKES, .outputs = {ONE(1, int[2])}},
    {CALL(memfd_create), .traits = MAKES},
    {CALL(eventfd2), .traits = MAKES},
    {CALL(epoll_create1), .traits = MAKES},
    {CALL(epoll_ctl), .traits = USES},
    {CALL(epoll_wait), .traits = USES, .outputs = {MANY(2, 3, struct epoll_event)}},
    {CALL(socket), .traits = MAKES},
    {CALL(socketpair), .traits = MAKES, .outputs = {ONE(4, int[2])}},
    {CALL(bind), .traits = USES},
    {CALL(listen), .traits = USES},
    {CALL(connect), .traits = USES},
    {CALL(accept), .traits = MAKES | USES, .outputs = {ADDRESS(2)}},
    {CALL(accept4), .traits = MAKES | USES, .outputs = {ADDRESS(2)}},
    {CALL(shutdown), .traits = USES},
    {CALL(sendto), .traits = USES},
    {CALL(recvfrom), .traits = USES, .outputs = {MANY(2, 3, char), ADDRESS(5)}},
    {CALL(sendmsg), .traits = USES, .decide = send_message},
    {CALL(recvmsg), .traits = USES, .outputs = {ONE(2, struct msghdr)}, receive_message},
    {CALL(getsockname), .traits = USES, .outputs = {ADDRESS(2)}},
    {CALL(getpeername), .traits = USES, .outputs = {ADDRESS(2)}},
    {CALL(setsockopt), .traits = USES},
    {CALL(getsockopt), .traits = USES, .outputs = {ONE(4, int), ONE(5, socklen_t)},
     get_small_option},

    /* Maps the case's own memory. */
    {CALL(mmap), .decide = mappings_map},
    {CALL(munmap), .decide = mappings_change},
    {CALL(mprotect), .decide = mappings_change},
    {CALL(mremap), .decide = mappings_remap},
    {CALL(madvise), .decide = mappings_advise},
    {CALL(brk), .decide = mappings_brk},

    /* Leaves the process as it is. The kernel wants a futex's word writable, and only reads it. */
    {CALL(newfstatat), .outputs = {ONE(3, struct stat)}},
    {CALL(futex), .outputs = {ONE(1, int)}, wait_or_wake},
    {CALL(getrandom), .outputs = {MANY(1, 2, char)}},
    {CALL(fstat), .outputs = {ONE(2, struct stat)}},
    {CALL(stat), .outputs = {ONE(2, struct stat)}},
    {CALL(lstat), .outputs = {ONE(2, struct stat)}},
    {CALL(statx), .outputs = {ONE(5, struct statx)}},
    {CALL(statfs), .outputs = {ONE(2, struct statfs)}},
    {CALL(fstatfs), .outputs = {ONE(2, struct statfs)}},
    {CALL(getcwd), .outputs = {MANY(1, 2, char)}},
    {CALL(readlink), .outputs = {MANY(2, 3, char)}, link_without_pid},
    {CALL(readlinkat), .outputs = {MANY(3, 4, char)}, link_without_pid},
    {CALL(ioctl), .decide = ask_device},
    {CALL(access)},
    {CALL(faccessat)},
    {CALL(faccessat2)},
    {CALL(mkdir)},
    {CALL(mkdirat)},
    {CALL(mknodat)},
    {CALL(rmdir)},
    {CALL(unlink)},
    {CALL(unlinkat)},
    {CALL(rename)},
    {CALL(renameat)},
    {CALL(renameat2)},
    {CALL(link)},
    {CALL(linkat)},
    {CALL(symlink)},
    {CALL(symlinkat)},
    {CALL(chmod)},
    {CALL(fchmodat)},
    {CALL(truncate)},
    {CALL(utimensat)},
    {CALL(msync)},
    {CALL(poll), .outputs = {MANY(1, 2, struct pollfd)}},
    {CALL(ppoll), .outputs = {MANY(1, 2, struct pollfd), ONE(3, struct timespec)},
     poll_without_mask},
    {CALL(pselect6),
     .outputs = {ONE(2, fd_set), ONE(3, fd_set), ONE(4, fd_set), ONE(5, struct timespec)},
     select_without_mask},
    {CALL(nanosleep), .outputs = {ONE(2, struct timespec)}},
    {CALL(clock_nanosleep), .outputs = {ONE(4, struct timespec)}},
    {CALL(sched_yield)},
    {CALL(sched_getaffinity), .outputs = {MANY(3, 2, char)}},
    {CALL(clock_gettime), .outputs = {ONE(2, struct timespec)}},
    {CALL(clock_getres), .outputs = {ONE(2, struct timespec)}},
    {CALL(gettimeofday), .outputs = {ONE(1, struct timeval), ONE(2, struct timezone)}},
    {CALL(getrusage), .outputs = {ONE(2, struct rusage)}},
    {CALL(times), .outputs = {ONE(1, struct tms)}},
    {CALL(uname), .outputs = {ONE(1, struct utsname)}},
    {CALL(sysinfo), .outputs = {ONE(1, struct sysinfo)}},
    {CALL(getppid)},
    {CALL(getuid)},
    {CALL(geteuid)},
    {CALL(getgid)},
    {CALL(getegid)},
    {CALL(getitimer), .outputs = {ONE(2, struct itimerval)}},
    {CALL(rt_sigpending), .outputs = {ONE(1, uint64_t)}},
    {CALL(sigaltstack), .outputs = {ONE(2, stack_t)}, interception_stack},

    /* Sets something small. */
    {CALL(rt_sigaction), .outputs = {ONE(3, struct sigaction)}, interception_action},
    {CALL(rt_sigprocmask), .outputs = {ONE(3, uint64_t)}, interception_mask},
    {CALL(umask), .decide = settings_umask},
    {CALL(chdir), .decide = settings_folder},
    {CALL(fchdir), .decide = settings_folder},
    {CALL(prlimit64), .outputs = {ONE(4, struct rlimit)}, settings_limit},
    {CALL(alarm), .decide = settings_timer},
    {CALL(setitimer), .outputs = {ONE(3, struct itimerval)}, settings_timer},

    /* Ends the process by itself, so that there is no protection to lift. */
    {CALL(exit_group)},

    /* The commonest of the rest. */
    {CALL(getpid), .traits = ENDS},
    {CALL(gettid), .traits = ENDS},
    {CALL(clone), .traits = ENDS},
    {CALL(clone3), .traits = ENDS},
    {CALL(vfork), .traits = ENDS},
    {CALL(execve), .traits = ENDS},
    {CALL(wait4), .traits = ENDS},
    {CALL(kill), .traits = ENDS},
    {CALL(tgkill), .traits = ENDS},
    {CALL(prctl), .traits = ENDS},
    {CALL(timer_create), .traits = ENDS},
};

static const struct rule *find_rule(long number) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].number == number) {
            return &rules[i];
        }
    }
    return NULL;
}

/* The kernel does not fault on a protected page; it fails the call, perhaps half way. */
static bool track_output(struct output output, const struct call *call) {
    size_t count = output.count_at ? call->arguments[output.count_at - 1] : 1;
    return count <= UINT32_MAX && pages_track(call->arguments[output.at - 1], count * output.size);
}

enum ruling calls_rule_on(struct trap *trap) {
    const struct rule *rule = find_rule(trap->call.number);
    if (!rule || rule->traits & ENDS || (rule->traits & MAKES && !own_may_make()) ||
        (rule->traits & USES && !own_may_use((int)trap->call.arguments[0]))) {
        return REFUSED;
    }
    for (size_t i = 0; i < COUNT_OF(rule->outputs) && rule->outputs[i].at != 0; i++) {
        if (!track_output(rule->outputs[i], &trap->call)) {
            return REFUSED;
        }
    }
    return rule->decide ? rule->decide(trap) : PASSED;
}

bool calls_is_print(const struct call *call) {
    int fd = (int)call->arguments[0];
    return (call->number == SYS_write || call->number == SYS_writev) &&
           (fd == STDOUT_FILENO || fd == STDERR_FILENO);
}

const char *calls_name(long number) {
    const struct rule *rule = find_rule(number);
    return rule ? rule->name : NULL;
}
