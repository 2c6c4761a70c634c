/* A fork copies no pipe, socket or event queue, yet a case finds them as its fixture left them. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char channels[] = "#include <fcntl.h>\n#include <netinet/in.h>\n#include <poll.h>\n#include <pty.h>\n"
                               "#include <sys/eventfd.h>\n#include <sys/socket.h>\n#include <sys/wait.h>\n" SOURCE(
    static int ends[2];
    static int is(const char *kind) { return strcmp(getenv("KIND"), kind) == 0; }
    static void make(void) {
        if (is("pipe")) { pipe(ends); }
        if (is("pair")) { socketpair(AF_UNIX, SOCK_STREAM, 0, ends); }
        if (is("terminal")) { openpty(&ends[0], &ends[1], NULL, NULL, NULL); }
        if (is("event")) { ends[0] = ends[1] = eventfd(0, 0); }
    }
    static void send_some(void) { ASSERT_EQ(write(ends[1], "12345678", 8), 8); }
    static int has_some(int milliseconds) { return poll(&(struct pollfd){ends[0], POLLIN}, 1, milliseconds); }
    FIXTURE(int, own, module) { make(); return 0; }
    TEST(own_sends, own) { send_some(); ASSERT(has_some(10000)); }
    FIXTURE(int, inner, module, own) { return 0; }
    TEST(own_forgets_to_send, inner) { ASSERT(has_some(0)); }

    static void dismiss(void *unused) { close(ends[0]); wait(NULL); }
    FIXTURE(int, served, module) {
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
        if (fork() == 0) {
            close(ends[0]);
            for (int row; read(ends[1], &row, sizeof row) > 0;) { write(ends[1], &row, sizeof row); }
            _exit(0);
        }
        tine_defer(dismiss, NULL);
        return close(ends[1]);
    }
    PARAMS(int, row, 1, 2, 3, 4);
    static void expect_answer(int fd, int row) {
        int answer = 0;
        ASSERT_EQ(read(fd, &answer, sizeof answer), sizeof answer);
        ASSERT_EQ(answer, row);
    }
    static void dawdle(int row) { usleep(10000 * (5 - row)); }
    TEST(served_answers, served, row) { write(ends[0], &row, sizeof row); dawdle(row); expect_answer(ends[0], row); }

    static struct sockaddr_in address = {AF_INET};
    PARAMS(int, type, SOCK_STREAM, SOCK_DGRAM);
    FIXTURE(int, port, module, type) {
        int fd = socket(AF_INET, type, 0);
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        ASSERT_EQ(bind(fd, (void *)&address, sizeof address), 0);
        getsockname(fd, (void *)&address, &(socklen_t){sizeof address});
        listen(fd, 8);
        return fd;
    }
    TEST(port_hears, port, type, row) {
        int client = socket(AF_INET, type, 0);
        ASSERT_EQ(connect(client, (void *)&address, sizeof address), 0);
        write(client, &row, sizeof row);
        dawdle(row);
        expect_answer(type == SOCK_STREAM ? accept(port, NULL, NULL) : port, row);
    }

    FIXTURE(FILE *, status, module) { return fopen("/proc/self/stat", "r"); }
    TEST(status_is_its_own, status) {
        int pid = 0;
        fscanf(status, "%d", &pid);
        ASSERT_EQ(pid, getpid());
    });

static const char leading[] = "#include <poll.h>\n#include <sys/syscall.h>\n#include <sys/wait.h>\n" SOURCE(
    static void finish(FILE *filter) { freopen("/dev/null", "w", stdout); pclose(filter); }
    FIXTURE(int, filtered, module) {
        FILE *filter = popen("sort >sorted", "w");
        tine_defer(finish, filter);
        return dup2(fileno(filter), STDOUT_FILENO);
    }
    FIXTURE(int, inner, module, filtered) { return 0; }
    PARAMS(int, row, 2, 1, 3);
    TEST(filtered_prints, inner, row) { printf("%d\n", row); }

    FIXTURE(int, full, module) { return freopen("/dev/full", "w", stdout) != NULL; }
    TEST(full_fails, full) { ASSERT_EQ(write(STDOUT_FILENO, "x", 1), -1); }

    FIXTURE(int, merged, module) { return dup2(STDOUT_FILENO, STDERR_FILENO); }
    TEST(merged_is_captured, merged) { fprintf(stderr, "%d", 6 * 7007); FAIL("shown"); }

    static volatile sig_atomic_t deaths;
    static void on_death(int signal) { deaths++; }
    static void count_deaths(void *unused) { ASSERT_EQ(deaths, 0); }
    FIXTURE(int, watchful, module) { signal(SIGCHLD, on_death); tine_defer(count_deaths, NULL); return 0; }
    static void expect_death(void *unused) { ASSERT_EQ(deaths, 1); wait(NULL); }
    FIXTURE(pid_t, helper, module) {
        signal(SIGCHLD, on_death);
        tine_defer(expect_death, NULL);
        pid_t pid = fork();
        if (pid == 0) { pause(); }
        return pid;
    }
    TEST(helper_is_ended, helper) {
        struct pollfd end = {syscall(SYS_pidfd_open, helper, 0), POLLIN};
        ASSERT_GT(helper, 1);
        ASSERT_EQ(kill(helper, SIGKILL), 0);
        poll(&end, 1, 2000);
    }
    TEST(watchful_hears, watchful, row) {
        if (fork() == 0) { _exit(0); }
        wait(NULL);
        ASSERT_EQ(deaths, 1);
    });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", channels, .flags = "-w");
    return made;
}

PARAMS(const char *, kind, "pipe", "pair", "terminal", "event");

TEST(test_a_case_finds_nothing_of_anothers_in_a_channel, built, kind) {
    struct project *project = project_copy(built);
    project_setenv(project, "KIND", kind);
    const struct run *run = RUNNER(project, "-v", "-j1", "-k", "own_");
    ASSERT_SUMMARY(run, "1 failed, 1 passed, 13 deselected, 1 warning");
    ASSERT_VERDICT(run, "test_a.so::own_forgets_to_send", "FAILED");
}

TEST(test_once_shares_a_channel, project) {
    project_build(project, "test_a.so", formatted("%s MARK(own, once);", channels), .flags = "-w");
    project_setenv(project, "KIND", "event");
    ASSERT_SUMMARY(RUNNER(project, "-j1", "-k", "own_"), "2 passed, 13 deselected");
}

TEST(test_cases_take_turns_at_a_server_or_a_port, built) {
    ASSERT_SUMMARY(RUNNER(project_copy(built), "-j4", "-k", "served or port"),
                   "12 passed, 3 deselected");
}

TEST(test_a_file_about_the_process_is_about_the_cases, built) {
    skip_unless_rewinding(); /* an emulator makes such files up */
    ASSERT_STATUS(RUNNER(project_copy(built), "-k", "status"), 0);
}

TEST(test_streams_and_signals_stay_as_a_fixture_has_led_them, project) {
    project_build(project, "test_a.so", leading, .flags = "-w");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "1 failed, 8 passed");
    ASSERT_VERDICT(run, "test_a.so::merged_is_captured", "FAILED");
    ASSERT_OUTPUT(run, "42042");
    ASSERT_EQ(project_read(project, "sorted"), "1\n2\n3\n");
}
