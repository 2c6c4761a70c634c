/* What a case inherits from a wide fixture besides memory: files, locks, timers, fork handlers. */
#include "suites/integration/project.h"

#include <unistd.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const char writing[] = SOURCE(
    static void finish(void *file) { fputs("end\n", file); fclose(file); }
    FIXTURE(FILE *, results, session) {
        FILE *file = fopen("results.csv", getenv("MODE"));
        fputs("header\n", file);
        tine_defer(finish, file);
        return file;
    }
    PARAMS(int, row, 1, 2, 3, 4, 5, 6);
    TEST(test_writes, results, row) { usleep(2000); fprintf(results, "row %d\n", row); });

static const char streaming[] = "#include <fstream>\n#include <iostream>\n" SOURCE(
    FIXTURE(std::ofstream *, results, session) {
        std::ios::sync_with_stdio(false);
        std::ofstream opened("results.csv");
        opened << "header\n";
        auto *file = new std::ofstream(std::move(opened));
        tine_defer([](void *owned) {
            *static_cast<std::ofstream *>(owned) << "end\n";
            delete static_cast<std::ofstream *>(owned);
        }, file);
        return file;
    }
    PARAMS(int, row, 1, 2, 3, 4, 5, 6);
    TEST(test_writes, results, row) { *results << "row " << row << '\n'; }
    TEST(test_dies, results) { std::cout << "last words: " << 6 * 7; abort(); });

static const char reading[] = "#include <fcntl.h>\n#include <sys/file.h>\n#include <sys/stat.h>\n" SOURCE(
    FIXTURE(int, input, module) {
        const char *path = tine_write_file(tine_tmp_file("input"), "abc");
        int fd = open(path, O_RDWR);
        ASSERT_EQ(getenv("LOCK") ? flock(fd, LOCK_EX) : chmod(path, 0444), 0);
        if (!getenv("LOCK") && geteuid() == 0) { ASSERT_EQ(seteuid(65534), 0); }
        return fd;
    }
    PARAMS(int, row, 1, 2, 3, 4, 5, 6);
    TEST(test_reads, input, row) {
        char first = 0;
        ASSERT_EQ(flock(input, LOCK_EX | LOCK_NB), 0);
        ASSERT_EQ(read(input, &first, 1), 1);
        ASSERT_EQ(first, 'a');
    });

static const char ticking[] = "#include <sys/time.h>\n#include <time.h>\n" SOURCE(
    static volatile sig_atomic_t ticks;
    static void tick(int signal) { (void)signal; ticks++; }
    FIXTURE(int, clock_source, module) {
        signal(SIGALRM, tick);
        timer_t timer;
        if (strcmp(getenv("TIMER"), "interval") == 0) {
            return setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
        }
        ASSERT_EQ(timer_create(CLOCK_MONOTONIC, NULL, &timer), 0);
        return timer_settime(timer, 0, &(struct itimerspec){{0, 2000000}, {0, 2000000}}, NULL);
    }
    PARAMS(int, row, 1, 2);
    TEST(test_ticks, clock_source, row) {
        int before = ticks;
        for (int i = 0; i < 1000 && ticks == before; i++) { usleep(1000); }
        ASSERT_GT(ticks, before);
    });

static const char forking[] = "#include <pthread.h>\n" SOURCE(
    static pid_t owner;
    static void adopt(void) { owner = getpid(); }
    FIXTURE(int, library, session) { adopt(); return pthread_atfork(NULL, NULL, adopt); }
    PARAMS(int, row, 1, 2, 3);
    TEST(test_knows_its_process, library, row) { ASSERT_EQ(owner, getpid()); });

static const char locking[] = "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <pthread.h>\n#include <threads.h>\n" SOURCE(
    static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    static pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    static pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER;
    static pthread_rwlock_t writing = PTHREAD_RWLOCK_INITIALIZER;
    static mtx_t of_c11;
    static int file;
    static int is(const char *kind) { return strcmp(getenv("LOCK"), kind) == 0; }
    FIXTURE(int, holder, module) {
        pthread_mutex_lock(&recursive);
        if (!is("recursive")) { pthread_mutex_unlock(&recursive); }
        if (is("checking")) { pthread_mutex_trylock(&checking); }
        if (is("plain")) { pthread_mutex_lock(&plain); }
        if (is("writing")) { pthread_rwlock_wrlock(&writing); }
        if (is("c11")) { mtx_init(&of_c11, mtx_recursive); mtx_lock(&of_c11); }
        if (is("fcntl")) {
            tine_write_file("lock", "x");
            file = open("lock", O_RDWR);
            ASSERT_EQ(lockf(file, F_TLOCK, 0), 0);
        }
        return 0;
    }
    PARAMS(int, row, 1, 2, 3);
    TEST(test_holds, holder, row) {
        ASSERT_EQ(pthread_mutex_trylock(&recursive), 0);
        if (is("checking")) { ASSERT_EQ(pthread_mutex_unlock(&checking), 0); }
        if (is("plain")) { ASSERT_EQ(pthread_mutex_unlock(&plain), 0); }
        if (is("writing")) {
            pthread_rwlock_unlock(&writing);
            ASSERT_EQ(pthread_rwlock_trywrlock(&writing), 0);
        }
        if (is("c11")) { ASSERT(mtx_trylock(&of_c11) == thrd_success); }
        if (is("fcntl")) {
            struct flock lock = {.l_type = F_WRLCK};
            ASSERT_EQ(fcntl(file, F_OFD_GETLK, &lock), 0);
            ASSERT_EQ(lock.l_pid, getpid());
        }
    });

static const char redirecting[] = SOURCE(
    FIXTURE(int, redirected, session) {
        ASSERT(freopen(tine_write_file("input", "abc"), "r", stdin));
        ASSERT(freopen("results.csv", "w", stdout));
        tine_defer(puts, "end");
        return puts("header");
    }
    FIXTURE(int, inner, module, redirected) { return 0; }
    PARAMS(int, row, 1, 2, 3, 4, 5, 6);
    TEST(test_filters, inner, row) {
        ASSERT_EQ(getchar(), 'a');
        printf("row %d", row);
        usleep(20000); /* the others would get into a line that was written in parts */
        printf("\n");
    });

static const char talking[] = "#include <sys/socket.h>\n" SOURCE(
    static int out[2];
    MARK(echo, once);
    FIXTURE(int, echo, module) {
        ASSERT_EQ(getenv("PIPE") ? pipe(out) : socketpair(AF_UNIX, SOCK_STREAM, 0, out), 0);
        return out[0];
    }
    PARAMS(int, row, 1, 2, 3, 4, 5, 6);
    TEST(test_gets_its_own_answer, echo, row) {
        int answer = 0;
        ASSERT_EQ(write(out[1], &row, sizeof row), sizeof row);
        usleep(1000 * (40 - 6 * row));
        ASSERT_EQ(read(echo, &answer, sizeof answer), sizeof answer);
        ASSERT_EQ(answer, row);
    });
/* clang-format on */

static void assert_all_rows(const struct project *project) {
    ASSERT_MATCHES(project_read(project, "results.csv"), "^header\n(row .\n){6}end$");
    ASSERT_EQ(project_shell(project, "sort results.csv | uniq | wc -l")->out, "8\n");
}

FIXTURE(struct project *, with_writers, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", writing);
    return made;
}

PARAMS(const char *, mode, "w", "a", "w+", "a+");
PARAMS(const char *, jobs, "-j1", "-j3");

TEST(test_every_case_adds_to_a_fixtures_file, with_writers, mode, jobs) {
    struct project *project = project_copy(with_writers);
    project_setenv(project, "MODE", mode);
    ASSERT_SUMMARY(RUNNER(project, jobs), "6 passed");
    assert_all_rows(project);
}

TEST(test_cases_side_by_side_split_no_rows, project) {
    project_build(project, "test_a.so", SOURCE(
        FIXTURE(FILE *, results, session) { return fopen("results.csv", "w"); }
        PARAMS(int, row, 1, 2, 3);
        TEST(test_writes_much, results, row) {
            for (int i = 0; i < 3000; i++) {
                fprintf(results, "a row of %d\n", row);
                if (i % 300 == 0) { usleep(5000); }
            }
        }));
    ASSERT_SUMMARY(RUNNER(project, "-j3"), "3 passed");
    ASSERT_EQ(project_shell(project, "grep -cx 'a row of .' results.csv")->out, "9000\n");
}

PARAMS(const char *, optimising, "-O0", "-O2");

TEST(test_the_streams_of_cxx_lose_nothing, project, optimising) {
    project_build(project, "test_a.so", streaming, .compiler = "c++", .flags = optimising);
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed, 6 passed");
    ASSERT_OUTPUT(run, "last words: 42");
    assert_all_rows(project);
}

TEST(test_a_locked_file_keeps_its_lock_and_its_position, project) {
    project_build(project, "test_a.so", reading);
    project_setenv(project, "LOCK", "1");
    ASSERT_SUMMARY(RUNNER(project, "-j3"), "6 passed");
}

TEST(test_a_file_that_cannot_be_reopened_is_opened_for_each_case, project) {
    skip_if_sanitized("the leak checker cannot trace a process that has changed its user");
    project_build(project, "test_a.so", reading);
    const struct run *run = RUNNER(project, "-j1");
    ASSERT_SUMMARY(run, "6 passed, 1 warning");
    ASSERT_OUTPUT(run, "cannot be reopened, so it is rebuilt in each case");
}

PARAMS(const char *, timer, "interval", "posix");

TEST(test_a_fixtures_timer_runs_in_its_cases, project, timer) {
    project_build(project, "test_a.so", ticking);
    project_setenv(project, "TIMER", timer);
    ASSERT_SUMMARY(RUNNER(project), "2 passed, 1 warning");
}

TEST(test_fork_handlers_run, project) {
    project_build(project, "test_a.so", forking);
    ASSERT_SUMMARY(RUNNER(project), "3 passed");
}

FIXTURE(struct project *, with_locks, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", locking);
    return made;
}

PARAMS(const char *, lock, "recursive", "checking", "writing", "c11", "fcntl");

TEST(test_a_case_holds_the_locks_of_its_fixture, with_locks, lock) {
    struct project *project = project_copy(with_locks);
    project_setenv(project, "LOCK", lock);
    const struct run *run = RUNNER(project, "-j3");
    ASSERT_SUMMARY(run, "3 passed, 1 warning");
    ASSERT_OUTPUT_MATCHES(
        run, "leaves (a lock held|.* locked by fcntl.*), so it is rebuilt in each case");
}

TEST(test_a_lock_that_is_free_or_knows_no_owner_costs_no_rebuilding, with_locks) {
    struct project *project = project_copy(with_locks);
    project_setenv(project, "LOCK", "plain");
    ASSERT_SUMMARY(RUNNER(project), "3 passed");
}

TEST(test_standard_streams_stay_where_a_fixture_has_led_them, project, jobs) {
    project_build(project, "test_a.so", redirecting);
    ASSERT_SUMMARY(RUNNER(project, jobs), "6 passed");
    assert_all_rows(project);
}

PARAMS(const char *, by_pipe, NULL, "1");

TEST(test_cases_take_turns_at_a_connection, project, by_pipe) {
    project_build(project, "test_a.so", talking);
    project_setenv(project, "PIPE", by_pipe);
    ASSERT_SUMMARY(RUNNER(project, "-j6"), "6 passed");
}

/* As SQLite does, each case locks the file while it writes. */
TEST(test_cases_take_turns_at_a_file_that_they_may_change, project) {
    project_write(project, "records", "some\n");
    project_build(project, "test_a.so", "#include <fcntl.h>\n#include <unistd.h>\n" SOURCE(
        FIXTURE(int, records, session) { return tine_defer_close(open("records", O_RDWR)); }
        PARAMS(int, row, 1, 2, 3, 4, 5, 6);
        TEST(test_writes, records, row) { ASSERT_EQ(lockf(records, F_TLOCK, 0), 0); usleep(20000); }));
    ASSERT_SUMMARY(RUNNER(project, "-j6"), "6 passed");
}
