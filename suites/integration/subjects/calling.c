/* A subject of test_rewinding.c. Each case checks that the kernel holds nothing of an earlier one,
 * and then does some deeds, which leave all that they can behind. With a seed in the environment
 * those are drawn from all; without one, a case does one deed of those that can be put back. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>

#define PAGE ((size_t)4096)
#define FAR_AWAY ((char *)0x200000000000)
#define LARGE ((size_t)16 << 20)

enum {
    CASES = 240,
    HIGH_FD = 200,
    READ_WRITE = PROT_READ | PROT_WRITE,
    ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS
};

static struct {
    int fd;
    char *own;
    char *reserve;
    char *hidden;
    uintptr_t heap_end;
    char folder[4096];
    struct rlimit files;
} wide;

static _Alignas(PAGE) char untouched[128 * PAGE];
static size_t pages_used;
static volatile sig_atomic_t signals_seen;

static void count_signal(int signal) {
    (void)signal;
    signals_seen++;
}

static char *new_page(int protection) {
    char *page = mmap(NULL, PAGE, READ_WRITE, ANONYMOUS, -1, 0);
    ASSERT_NE(page, MAP_FAILED);
    *page = 'w';
    ASSERT_EQ(mprotect(page, PAGE, protection), 0);
    return page;
}

FIXTURE(int, process, module) {
    wide.fd = open("data.txt", O_RDONLY);
    ASSERT_GE(wide.fd, 0);
    wide.own = new_page(READ_WRITE);
    wide.hidden = new_page(PROT_NONE);
    wide.reserve = mmap(NULL, 16 * PAGE, PROT_NONE, ANONYMOUS | MAP_NORESERVE, -1, 0);
    wide.heap_end = (uintptr_t)syscall(SYS_brk, 0);
    ASSERT(getcwd(wide.folder, sizeof wide.folder));
    ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &wide.files), 0);
    ASSERT_NE(signal(SIGUSR2, count_signal), SIG_ERR);
    umask(022);
    return 0;
}

/* Room for the kernel to write to, across the edge of two pages that nothing has touched. */
static void *fresh(void) {
    pages_used = (pages_used + 2) % (sizeof untouched / PAGE);
    return untouched + pages_used * PAGE + PAGE - sizeof(long);
}

static int open_data(void) {
    char path[sizeof wide.folder + sizeof "/data.txt"];
    snprintf(path, sizeof path, "%s/data.txt", wide.folder);
    int fd = open(path, O_RDWR);
    ASSERT_GE(fd, 0);
    return fd;
}

static void check_descriptors(void) {
    int fd = open_data();
    printf("the first free descriptor is %d\n", fd);
    EXPECT_EQ(fcntl(HIGH_FD, F_GETFD), -1);
    EXPECT_EQ(fcntl(wide.fd, F_GETFD), 0);
    EXPECT_EQ(flock(fd, LOCK_EX | LOCK_NB), 0);
    EXPECT_EQ(fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    close(fd);
}

static bool is_readable(const void *address) {
    return syscall(SYS_access, address, F_OK) == 0 || errno != EFAULT;
}

static void check_memory(void) {
    EXPECT(!is_readable(FAR_AWAY));
    EXPECT(!is_readable(wide.reserve));
    EXPECT(!is_readable(wide.hidden));
    EXPECT(is_readable(wide.own) && *wide.own == 'w');
    EXPECT_LT((uintptr_t)syscall(SYS_brk, 0) - wide.heap_end, LARGE);
    for (size_t at = PAGE; at < sizeof untouched; at += PAGE) {
        EXPECT_EQ(untouched[at - sizeof(long)] | untouched[at], 0);
    }
}

static void *handler_of(int signal) {
    struct sigaction action;
    ASSERT_EQ(sigaction(signal, NULL, &action), 0);
    return (void *)action.sa_handler;
}

static void check_settings(void) {
    EXPECT_EQ(handler_of(SIGUSR1), (void *)SIG_DFL);
    EXPECT_EQ(handler_of(SIGUSR2), (void *)count_signal);
    EXPECT_NE(handler_of(SIGSEGV), (void *)count_signal);
    sigset_t set;
    EXPECT(sigprocmask(SIG_BLOCK, NULL, &set) == 0 && !sigismember(&set, SIGPIPE));
    EXPECT(sigpending(&set) == 0 && !sigismember(&set, SIGPIPE));
    struct itimerval timer;
    EXPECT(getitimer(ITIMER_REAL, &timer) == 0 && timer.it_value.tv_sec == 0);
    EXPECT(getitimer(ITIMER_PROF, &timer) == 0 && timer.it_value.tv_sec == 0);
    char folder[sizeof wide.folder];
    EXPECT_EQ(getcwd(folder, sizeof folder), wide.folder);
    EXPECT_EQ(umask(022), 022);
    struct rlimit files;
    EXPECT(getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur == wide.files.rlim_cur);
}

/* These deeds can be put back. */

static void read_a_file(void) {
    int fd = open_data();
    char *text = fresh();
    ASSERT_EQ(read(fd, text, 10), 10);
    ASSERT_EQ(text, "0123456789");
    ASSERT_EQ(pread(fd, fresh(), 10, 2), 10);
    ASSERT_EQ(lseek(fd, 1, SEEK_SET), 1);
    ASSERT_EQ(readv(fd, (struct iovec[]){{fresh(), 9}, {fresh(), 9}}, 2), 18);
    ASSERT_EQ(ioctl(fd, FIONREAD, fresh()), 0);
    ASSERT_EQ(read(HIGH_FD - 1, fresh(), 1), -1);
}

static void list_a_folder(void) {
    int fd = open(wide.folder, O_RDONLY | O_DIRECTORY);
    ASSERT_GT(getdents64(fd, fresh(), 512), 0);
    ASSERT_EQ(fstatfs(fd, fresh()), 0);
    ASSERT_EQ(fchdir(fd), 0);
}

static void write_files(void) {
    ASSERT_EQ(chdir(tine_tmp_path()), 0);
    ASSERT_EQ(mkdir("folder", 0700), 0);
    int fd = creat("folder/a", 0600);
    ASSERT_EQ(write(fd, "abc", 3), 3);
    ASSERT_EQ(pwrite(fd, "d", 1, 3), 1);
    ASSERT_EQ(writev(fd, &(struct iovec){"ef", 2}, 1), 2);
    ASSERT(ftruncate(fd, 4) == 0 && fchmod(fd, 0644) == 0 && posix_fallocate(fd, 0, 1) == 0);
    ASSERT(rename("folder/a", "b") == 0 && link("b", "c") == 0 && symlink("a/long/name", "d") == 0);
    ASSERT_EQ(readlink("d", fresh(), 64), 11);
    ASSERT(chmod("b", 0600) == 0 && truncate("b", 1) == 0 && utimes("b", NULL) == 0);
    ASSERT(unlink("b") == 0 && unlink("c") == 0 && unlink("d") == 0 && rmdir("folder") == 0);
}

static void duplicate(void) {
    int fd = open_data();
    ASSERT_GT(dup(fd), fd);
    ASSERT_EQ(dup2(fd, HIGH_FD), HIGH_FD);
    ASSERT_GT(fcntl(fd, F_DUPFD_CLOEXEC, HIGH_FD), HIGH_FD);
}

static void lock(void) {
    int fd = open_data();
    printf("flock %d\n", flock(fd, LOCK_EX | LOCK_NB));
    printf("record lock %d\n", fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}));
    ASSERT_EQ(fcntl(fd, F_GETLK, fresh()), 0);
}

/* The mapping keeps the open file, and so its lock. */
static void map_a_locked_file(void) {
    int fd = open_data();
    printf("flock %d\n", flock(fd, LOCK_EX | LOCK_NB));
    const char *text = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0);
    ASSERT(text != MAP_FAILED && *text == '0');
    close(fd);
}

static void use_a_pipe(void) {
    int *ends = (int *)fresh() + 1;
    ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
    ASSERT_EQ(write(ends[1], "x", 1), 1);
    struct pollfd wanted = {ends[0], POLLIN, 0};
    ASSERT_EQ(poll(&wanted, 1, 0), 1);
    ASSERT_EQ(ppoll(&wanted, 1, fresh(), NULL), 1);
    ASSERT_EQ(select(1, fresh(), fresh(), fresh(), fresh()), 0);
    int watch = epoll_create1(0);
    ASSERT_EQ(epoll_ctl(watch, EPOLL_CTL_ADD, ends[0], &(struct epoll_event){.events = EPOLLIN}),
              0);
    ASSERT_EQ(epoll_wait(watch, fresh(), 4, 0), 1);
    ASSERT(eventfd(0, 0) >= 0 && memfd_create("memory", 0) >= 0);
}

static void use_a_socket_pair(void) {
    int *ends = (int *)fresh() + 1;
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    struct msghdr message = {.msg_iov = &(struct iovec){"0123456789", 10}, .msg_iovlen = 1};
    ASSERT_EQ(sendmsg(ends[0], &message, 0), 10);
    message.msg_iov->iov_base = fresh();
    ASSERT_EQ(recvmsg(ends[1], &message, 0), 10);
    ASSERT_EQ(send(ends[0], "0123456789", 10, 0), 10);
    ASSERT_EQ(recv(ends[1], fresh(), 10, 0), 10);
    ASSERT_EQ(getsockopt(ends[0], SOL_SOCKET, SO_TYPE, fresh(), &(socklen_t){sizeof(int)}), 0);
    ASSERT_EQ(shutdown(ends[0], SHUT_WR), 0);
}

/* Given no name, the kernel makes one up. */
static void listen_and_accept(void) {
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    const struct sockaddr unnamed = {.sa_family = AF_UNIX};
    ASSERT(bind(server, &unnamed, sizeof(sa_family_t)) == 0 && listen(server, 1) == 0);
    struct sockaddr *name = fresh();
    socklen_t size = sizeof(struct sockaddr_un);
    ASSERT_EQ(getsockname(server, name, &size), 0);
    int client = socket(AF_UNIX, SOCK_STREAM, 0);
    ASSERT_EQ(connect(client, name, size), 0);
    ASSERT_EQ(getpeername(client, (struct sockaddr *)fresh(), &size), 0);
    ASSERT_GE(accept(server, (struct sockaddr *)fresh(), &size), 0);
}

static void ask_questions(void) {
    ASSERT(stat("/", fresh()) == 0 && fstat(wide.fd, fresh()) == 0 && statfs("/", fresh()) == 0);
    ASSERT_EQ(statx(AT_FDCWD, "/", 0, STATX_ALL, fresh()), 0);
    ASSERT(getcwd(fresh(), PAGE) && uname(fresh()) == 0 && sysinfo(fresh()) == 0);
    /* From glibc 2.41, the first getrandom() blocks every signal, which ends rewinding. */
    ASSERT_EQ(syscall(SYS_getrandom, fresh(), 32, 0), 32);
    ASSERT(getrusage(RUSAGE_SELF, fresh()) == 0 && times(fresh()) != -1);
    ASSERT_EQ(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, fresh()), 0);
    ASSERT_EQ(sched_getaffinity(0, sizeof(cpu_set_t), fresh()), 0);
    ASSERT(getrlimit(RLIMIT_STACK, fresh()) == 0 && getitimer(ITIMER_REAL, fresh()) == 0);
    ASSERT_EQ(sigprocmask(SIG_BLOCK, NULL, fresh()), 0);
    stack_t *stack = fresh();
    ASSERT_EQ(sigaltstack(NULL, stack), 0);
    printf("signal stack %zu, flags %d; user %d\n", stack->ss_size, stack->ss_flags, getuid());
    ASSERT_EQ(usleep(1), 0);
}

static void initialise(void) {
    puts("initialised");
}

static void set_up_lazily(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ASSERT_EQ(pthread_once(&once, initialise), 0);
    ASSERT_EQ(localtime(&(time_t){200 * 86400L})->tm_year, 70);
}

static void map_change_and_remove(void) {
    char *pages = mmap(FAR_AWAY, 4 * PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0);
    ASSERT_EQ(pages, (void *)FAR_AWAY);
    memset(pages, 1, 4 * PAGE);
    ASSERT(mprotect(pages, PAGE, PROT_READ) == 0 && munmap(pages + PAGE, PAGE) == 0);
    ASSERT(madvise(pages + 2 * PAGE, PAGE, MADV_DONTNEED) == 0 && pages[2 * PAGE] == 0);
    char *moved = mremap(pages + 3 * PAGE, PAGE, 64 * PAGE, MREMAP_MAYMOVE);
    ASSERT(moved != MAP_FAILED && *moved == 1);
}

static void map_over_a_reserve(void) {
    char *page = mmap(wide.reserve, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0);
    ASSERT(page == wide.reserve && *page == 0);
    *page = 1;
}

static void zero_the_fixtures_page(void) {
    ASSERT(madvise(wide.own, PAGE, MADV_DONTNEED) == 0 && *wide.own == 0);
    *wide.own = 1;
    ASSERT(mmap(wide.own, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) && *wide.own == 0);
}

static void grow_the_heap(void) {
    char *more = sbrk((intptr_t)LARGE);
    ASSERT(more != (void *)-1 && more[LARGE / 2] == 0);
    more[LARGE / 2] = 1;
    char *volatile block = malloc(1 << 20);
    ASSERT(block);
    block[1 << 19] = 1;
    free(block);
}

static void set_handlers(void) {
    struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_RESETHAND};
    sigfillset(&action.sa_mask);
    struct sigaction *old = fresh();
    ASSERT(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGUSR1, NULL, old) == 0);
    printf("flags %x, holds SIGKILL %d\n", old->sa_flags, sigismember(&old->sa_mask, SIGKILL));
    ASSERT_EQ(sigaction(SIGSEGV, &action, old), 0);
    printf("flags of SIGSEGV %x\n", old->sa_flags);
    ASSERT_NE(signal(SIGUSR2, SIG_IGN), SIG_ERR);
    ASSERT_EQ(sigaction(SIGKILL, &action, NULL), -1);
}

static void block(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    ASSERT_EQ(sigprocmask(SIG_BLOCK, &set, NULL), 0);
}

static void set_small_things(void) {
    block(SIGPIPE);
    alarm(100);
    ASSERT_EQ(setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {100, 0}}, fresh()), 0);
    ASSERT_EQ(chdir("/"), 0);
    umask(077);
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){HIGH_FD + 50, wide.files.rlim_max}), 0);
}

/* These cannot. */

static void use_the_fixtures_descriptor(void) {
    char first = 0;
    printf("read %zd: %c\n", read(wide.fd, &first, 1), first);
}

static void use_its_duplicate(void) {
    char first = 0;
    printf("read %zd: %c\n", read(dup(wide.fd), &first, 1), first);
}

static void replace_the_fixtures_descriptor(void) {
    ASSERT_EQ(dup3(open_data(), wide.fd, O_CLOEXEC), wide.fd);
}

static void print_by_another_way(void) {
    ASSERT_EQ(write(open("/dev/stdout", O_WRONLY), "by another way\n", 15), 15);
}

static void change_the_fixtures_mappings(void) {
    ASSERT_EQ(mprotect(wide.hidden, PAGE, PROT_READ), 0);
    printf("hidden %d\n", *wide.hidden);
}

static void map_over_hidden_memory(void) {
    ASSERT_EQ(mmap(wide.hidden, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0),
              (void *)wide.hidden);
}

static void leave_a_signal_pending(void) {
    int ends[2];
    block(SIGPIPE);
    ASSERT(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "x", 1) == -1);
}

static void block_what_rewinding_needs(void) {
    block(SIGSEGV);
    block(SIGSYS);
    *(char *)fresh() = 1;
}

static void be_interrupted(void) {
    int ends[2];
    ASSERT(pipe(ends) == 0 &&
           sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
    ualarm(1000, 1000);
    ASSERT(read(ends[0], fresh(), 1) == -1 && errno == EINTR && signals_seen > 0);
    ualarm(0, 0);
}

static void claim_the_name(long pid) {
    static bool has_claimed;
    char name[sizeof wide.folder + 32];
    snprintf(name, sizeof name, "%s/process.%ld", wide.folder, pid);
    EXPECT(has_claimed || mkdir(name, 0700) == 0);
    has_claimed = true;
}

static void ask_for_the_pid(void) {
    claim_the_name(getpid());
}

static void read_the_pid_from_a_link(void) {
    char text[32] = "";
    ASSERT_GT(readlink("/proc/self", text, sizeof text - 1), 0);
    claim_the_name(strtol(text, NULL, 10));
}

static void read_the_pid_from_a_file(void) {
    char text[32] = "";
    ASSERT_GT(read(open("/proc/self/stat", O_RDONLY), text, sizeof text - 1), 0);
    claim_the_name(strtol(text, NULL, 10));
}

static void lower_a_hard_limit(void) {
    wide.files.rlim_max = HIGH_FD + 50;
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){HIGH_FD + 50, HIGH_FD + 50}), 0);
}

static void start_a_child(void) {
    pid_t child = fork();
    if (child == 0) {
        _exit(is_readable(wide.own) && getcwd(fresh(), PAGE) ? 0 : 1);
    }
    int status = -1;
    ASSERT(waitpid(child, &status, 0) == child && status == 0);
}

typedef void deed(void);

static deed *const undoable[] = {
    read_a_file,
    list_a_folder,
    write_files,
    duplicate,
    lock,
    map_a_locked_file,
    use_a_pipe,
    use_a_socket_pair,
    listen_and_accept,
    ask_questions,
    set_up_lazily,
    map_change_and_remove,
    map_over_a_reserve,
    zero_the_fixtures_page,
    grow_the_heap,
    set_handlers,
    set_small_things,
};

static deed *const final[] = {
    use_the_fixtures_descriptor,
    use_its_duplicate,
    replace_the_fixtures_descriptor,
    print_by_another_way,
    change_the_fixtures_mappings,
    map_over_hidden_memory,
    leave_a_signal_pending,
    block_what_rewinding_needs,
    be_interrupted,
    ask_for_the_pid,
    read_the_pid_from_a_link,
    read_the_pid_from_a_file,
    lower_a_hard_limit,
    start_a_child,
};

#define COUNT(deeds) (sizeof(deeds) / sizeof *(deeds))

PARAMS_FROM(int, number) {
    for (int i = 0; i < CASES; i++) {
        char id[16];
        snprintf(id, sizeof id, "%d", i);
        ROW(id, i);
    }
}

/* A final deed comes in two cases running, so that the second meets what the first has left. */
TEST(test_case, process, number) {
    check_descriptors();
    check_memory();
    check_settings();
    const char *seed = getenv("SEED");
    if (!seed) {
        undoable[(size_t)number % COUNT(undoable)]();
        return;
    }
    unsigned state = (unsigned)strtoul(seed, NULL, 10) * CASES + (unsigned)number;
    size_t first = (size_t)rand_r(&state);
    for (int count = rand_r(&state) % 3; count > 0; count--) {
        undoable[(first + (size_t)count * (size_t)(number % 7 + 1)) % COUNT(undoable)]();
    }
    if (number % 8 == 3 || number % 8 == 4) {
        final[(size_t)number / 8 % COUNT(final)]();
    }
}
