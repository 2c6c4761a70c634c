/* What a test's body can do wrong, and the verdict that it gets. */
#include "runtime/platform/reaper.h"
#include "suites/integration/faults.h"

#include <string.h>

MARK_FILE(integration, slow);

#define PLACED(function) "#[0-9]+ " function " at test_a.c:[0-9]+"
#define ENDED(status) "E   ended before it finished, with exit status " status

/* clang-format off */
static const struct fault crashes[] = {
    FAULT_WITH(null_pointer, "FAILED",
        "SIGSEGV.* at address 0x10\n +" PLACED("poke") "\n +" PLACED("null_pointer") "\n\nrerun",
        static void poke(volatile int *at) { at[4] = 1; }
        TEST(null_pointer) { poke(NULL); }),
    FAULT(null_function, "FAILED", "SIGSEGV.*" PLACED("null_function"),
        void (*volatile function)(void) = NULL; function();),
    FAULT(in_libc, "FAILED", "SIGSEGV.*" PLACED("in_libc"),
        const char *volatile text = (const char *)8; ASSERT(strlen(text));),
    FAULT(read_only, "FAILED", "SIGSEGV.* at address 0x", *(volatile char *)"text" = 'x';),
    FAULT(division, "FAILED", "SIGFPE.*" PLACED("division"),
        volatile int zero = 0; volatile int seven = 7;
        /* aarch64 gives 0 and goes on. */
        ASSERT(seven / zero || raise(SIGFPE));),
    FAULT(trap, "FAILED", "SIG(ILL|TRAP).*" PLACED("trap"), __builtin_trap();),
    FAULT(bus_error, "FAILED", "SIGBUS.*" PLACED("bus_error"),
        *(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_SHARED, memfd_create("", 0), 0) = 1;),
    FAULT(aborts, "FAILED", "SIGABRT.*" PLACED("aborts"), abort();),
    FAULT(asserts, "FAILED", "E [^\n]*SIGABRT[^\n]*two == 3.*" PLACED("asserts"),
        int two = 2; assert(two == 3);),
    FAULT(double_free, "FAILED", "E [^\n]*double.free.*double_free",
        char *volatile block = malloc(9); free(block); free(block);),
    FAULT(smashed_stack, "FAILED", "SIGSEGV|SIGBUS|stack-buffer",
        char small[8]; char *volatile at = small; memset(at, 0x41, 400);),
    FAULT_WITH(recursion, "FAILED", "stack overflow.*" PLACED("descend") "\n +\\[the same frame",
        static int descend(volatile int depth) { return descend(depth + 1) + depth; }
        TEST(recursion) { descend(0); }),
    FAULT(huge_frame, "FAILED", "stack overflow",
        volatile char huge[64 << 20]; for (size_t i = sizeof huge; i-- > 0;) { huge[i] = 1; }),
    FAULT_WITH(thread_crashes, "FAILED", "SIGSEGV.*" PLACED("crash"),
        static void *crash(void *at) { return *(void *volatile *)at; }
        static void in_thread(void *(*function)(void *)) {
            pthread_t thread; pthread_create(&thread, NULL, function, NULL);
            pthread_join(thread, NULL);
        }
        TEST(thread_crashes) { in_thread(crash); }),
    FAULT_WITH(thread_recursion, "FAILED", "E   [^\n]*stack overflow",
        static void *dive(void *unused) { descend(0); return unused; }
        TEST(thread_recursion) { in_thread(dive); }),
    FAULT(killed, "FAILED", "SIGKILL", raise(SIGKILL);),
    FAULT(broken_pipe, "FAILED", "SIGPIPE",
        int ends[2]; pipe(ends); close(ends[0]); write(ends[1], "x", 1);),
    FAULT(own_group, "FAILED", "SIGTERM", kill(0, SIGTERM); pause();),
    FAULT(own_group_killed, "FAILED", "SIGKILL", kill(0, SIGKILL);),
    FAULT(default_handler, "FAILED", "SIGSEGV", signal(SIGSEGV, SIG_DFL); poke(NULL);),
    FAULT(unfinished_line, "FAILED", "Captured stdout -+\nhalf a line", printf("half a line"); abort();),

    FAULT(exits, "FAILED", ENDED("0"), exit(0);),
    FAULT(exits_at_once, "FAILED", ENDED("0"), _exit(0);),
    FAULT(exits_quickly, "FAILED", ENDED("0"), quick_exit(0);),
    FAULT(exits_with_3, "FAILED", ENDED("3"), exit(3);),
    FAULT(exits_its_thread, "FAILED", ENDED("0"), pthread_exit(NULL);),
    FAULT_WITH(exits_one_of_its_threads, "FAILED", ENDED("0"),
        static void *idle(void *unused) { sleep(100); return unused; }
        TEST(exits_one_of_its_threads) {
            pthread_t thread; pthread_create(&thread, NULL, idle, NULL); pthread_exit(NULL);
        }),
    FAULT(execs, "FAILED", ENDED("0"), execlp("true", "true", NULL);),
    FAULT(daemonises, "FAILED", ENDED("0"), daemon(1, 1);),
    FAULT_WITH(thread_exits, "FAILED", ENDED("0"),
        static void *leave(void *unused) { exit(0); }
        TEST(thread_exits) { in_thread(leave); }),
    FAULT(fails_then_exits, "FAILED", "EXPECT_EQ\\(1, 2\\).*" ENDED("0"), EXPECT_EQ(1, 2); exit(0);),
};

static const struct fault hangs[] = {
    FAULT_WITH(loops, "FAILED", "timed out after 0.2 s\n +" PLACED("loops"),
        MARK(loops, timeout(0.2)); TEST(loops) { for (;;) {} }),
    FAULT_WITH(sleeps, "FAILED", "timed out.*" PLACED("sleeps"),
        MARK(sleeps, timeout(0.2)); TEST(sleeps) { sleep(100); }),
    FAULT_WITH(blocks_signals, "FAILED", "timed out",
        MARK(blocks_signals, timeout(0.2));
        TEST(blocks_signals) {
            sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, NULL); sleep(100);
        }),
    FAULT_WITH(is_woken_by_the_timeout, "FAILED", "timed out",
        static void ignore(int signal) {}
        MARK(is_woken_by_the_timeout, timeout(0.2));
        TEST(is_woken_by_the_timeout) { for (int i = 1; i < 32; i++) { signal(i, ignore); } pause(); }),
    FAULT_WITH(stops_itself, "FAILED", "timed out.*" PLACED("stops_itself"),
        MARK(stops_itself, timeout(0.2)); TEST(stops_itself) { raise(SIGSTOP); }),
    FAULT_WITH(floods, "FAILED", "timed out.*first.*bytes cut",
        MARK(floods, timeout(0.2)); TEST(floods) { puts("first"); for (;;) { printf("%999s\n", "more"); } }),
    FAULT_WITH(lives_on_in_a_thread, "FAILED", "timed out",
        static void *idle(void *unused) { sleep(100); return unused; }
        MARK(lives_on_in_a_thread, timeout(0.2));
        TEST(lives_on_in_a_thread) {
            pthread_t thread; pthread_create(&thread, NULL, idle, NULL); syscall(SYS_exit, 0);
        }),
    FAULT(stops_its_parent, "PASSED", "", kill(getppid(), SIGSTOP);),
    FAULT(suspends_its_parent, "PASSED", "", kill(getppid(), SIGTSTP); usleep(20000);),
    FAULT(terminates_its_parent, "PASSED", "", kill(getppid(), SIGTERM);),
};

static const struct fault liberties[] = {
    FAULT_WITH(uses_timers, "PASSED", "",
        static volatile sig_atomic_t rings; static void ring(int signal) { rings++; }
        TEST(uses_timers) {
            ASSERT_EQ(alarm(0), 0u); signal(SIGALRM, ring);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
            while (rings < 3) { pause(); }
        }),
    FAULT(has_its_children_to_itself, "PASSED", "",
        ASSERT_EQ(waitpid(-1, NULL, WNOHANG), -1); signal(SIGCHLD, ring);
        pid_t child = fork(); if (child == 0) { _exit(0); }
        ASSERT_EQ(waitpid(-1, NULL, 0), child); while (rings == 0) {}),
    FAULT(finds_signals_as_usual, "PASSED", "",
        sigset_t blocked; sigprocmask(SIG_BLOCK, NULL, &blocked); ASSERT(sigisemptyset(&blocked));
        ASSERT(signal(SIGPIPE, SIG_IGN) == SIG_DFL); ASSERT(signal(SIGINT, SIG_IGN) == SIG_DFL);),
    FAULT(reads_stdin, "PASSED", "", ASSERT_EQ(getchar(), EOF);),
    FAULT(closes_stdout, "PASSED", "", fclose(stdout); fclose(stderr);),
    FAULT(reopens_stdout, "PASSED", "", ASSERT(freopen("/dev/null", "w", stdout));),
    FAULT(unblocks_stdout, "PASSED", "", fcntl(1, F_SETFL, O_NONBLOCK);),
    FAULT(closes_everything, "FAILED", "E   the real message",
        closefrom(0); FAIL("the real %s", "message");),
    FAULT(runs_out_of_descriptors, "FAILED", "E   still heard",
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}); FAIL("still %s", "heard");),
    FAULT(prints_200_megabytes, "FAILED", "head.*[0-9]{9} bytes cut.*tail",
        static char line[1000]; memset(line, 'x', 999); line[999] = '\n'; puts("head");
        static char block[1000000]; for (int i = 0; i < 1000; i++) { memcpy(block + i * 1000, line, 1000); }
        for (int i = 0; i < 200; i++) { fwrite(block, 1, sizeof block, stdout); }
        puts("tail"); FAIL("done");),
    FAULT(long_message, "FAILED", "x \\[... the rest is cut\\]",
        static char text[1 << 20]; memset(text, 'x', sizeof text - 1); FAIL("%s", text);),
    FAULT(many_messages, "FAILED", "further messages are cut",
        for (int i = 0; i < 5000; i++) { NOTE("%200d", i); } FAIL("at last");),
    FAULT(raw_bytes, "FAILED", "E   \\\\xff\\\\x1b\\[2J]]><script>.*a\\\\x00b\\\\x1b",
        fwrite("a\0b\033", 1, 4, stdout); FAIL("\377\033[2J]]><script>");),

    FAULT(leaves_a_child, "PASSED", "", if (fork() == 0) { sleep(100); }),
    FAULT(leaves_a_daemon, "PASSED", "",
        if (fork() == 0) { setsid(); signal(SIGTERM, SIG_IGN); if (fork() == 0) { sleep(100); } _exit(0); }
        wait(NULL);),
    FAULT(child_returns, "PASSED", "",
        tine_defer((void (*)(void *))trace, "teardown"); if (fork() > 0) { wait(NULL); }),
    FAULT(child_fails, "FAILED", "E   ASSERT_EQ\\(4, 5\\)",
        if (fork() == 0) { ASSERT_EQ(4, 5); } wait(NULL);),
    FAULT(child_returns_but_parent_exits, "FAILED", ENDED("0"),
        if (fork() > 0) { wait(NULL); _exit(0); }),
    FAULT(child_crashes, "PASSED", "",
        int status = 0; if (fork() == 0) { abort(); } wait(&status);
        ASSERT_EQ(WTERMSIG(status), SIGABRT);),
    FAULT_WITH(threads_fail, "FAILED", "(E   in a thread.*){8}",
        static void *fail(void *unused) { FAIL("in a %s", "thread"); }
        TEST(threads_fail) {
            pthread_t threads[8];
            for (int i = 0; i < 8; i++) { pthread_create(&threads[i], NULL, fail, NULL); }
            for (int i = 0; i < 8; i++) { pthread_join(threads[i], NULL); }
        }),
    FAULT_WITH(waits_for_a_failed_thread, "FAILED", "E   in a thread.*did not finish",
        TEST(waits_for_a_failed_thread) { pthread_t thread; pthread_create(&thread, NULL, fail, NULL); pause(); }),
    FAULT_WITH(leaves_a_thread, "PASSED", "",
        static void *idle(void *unused) { sleep(100); return unused; }
        TEST(leaves_a_thread) { pthread_t thread; pthread_create(&thread, NULL, idle, NULL); }),
};

/* The first changes only memory and registers, so its process may be rewound. */
static const struct fault changes[] = {
    FAULT_WITH(changes_memory, "PASSED", "",
        static int global; static _Thread_local int local;
        FIXTURE(int *, wide, module) { int *made = calloc(1, sizeof *made); tine_defer(free, made); return made; }
        FIXTURE(int, file, module) { return open("test_a.c", O_RDONLY); }
        TEST(changes_memory, wide) {
            global = local = *wide = 1; unsetenv("PATH"); setenv("SPOILED", "1", 1);
            fesetround(FE_UPWARD); srand(99);
        }),
    FAULT_WITH(sees_no_memory_changed, "PASSED", "",
        static void check_memory(const int *wide) {
            ASSERT_EQ(global + local + *wide, 0); ASSERT(getenv("PATH")); ASSERT(!getenv("SPOILED"));
            ASSERT_EQ(fegetround(), FE_TONEAREST); int first = rand(); srand(1); ASSERT_EQ(first, rand());
        }
        TEST(sees_no_memory_changed, wide) { check_memory(wide); }),
    FAULT_WITH(changes_the_process, "PASSED", "",
        TEST(changes_the_process, wide, file) {
            char start[7]; *wide = 1; ASSERT_EQ(read(file, start, 7), 7); ASSERT_EQ(chdir("/"), 0);
            umask(0777); ASSERT(setlocale(LC_ALL, "C.UTF-8"));
        }),
    FAULT_WITH(sees_no_process_changed, "PASSED", "",
        TEST(sees_no_process_changed, wide, file) {
            check_memory(wide); ASSERT_EQ(lseek(file, 0, SEEK_CUR), 0);
            ASSERT_EQ(access("test_a.c", R_OK), 0); ASSERT_NE(umask(0), 0777u);
            ASSERT_EQ(setlocale(LC_ALL, NULL), "C");
        }),
};

/* The only shared memory that a case starts with is that in which its results travel. */
static const struct fault scribbles[] = {
    FAULT_WITH(fills_with_ones, "FAILED", "overwrote the memory",
        static void scribble(size_t from, size_t size, int (*next)(void)) {
            FILE *maps = fopen("/proc/self/maps", "r"); char line[999], mode[5]; char *start, *end;
            while (fgets(line, sizeof line, maps)) {
                sscanf(line, "%p-%p %4s", &start, &end, mode);
                for (size_t i = from; !strcmp(mode, "rw-s") && i - from < size && start + i < end; i++) {
                    start[i] = (char)next();
                }
            }
        }
        static int ones(void) { return 0xff; } static int zeros(void) { return 0; }
        TEST(fills_with_ones) { scribble(0, SIZE_MAX, ones); }),
    FAULT(passes_between, "PASSED", "",),
    FAULT(fails_then_wipes, "FAILED", "", EXPECT(0); scribble(0, SIZE_MAX, zeros);),
    FAULT(fails_then_wipes_a_part, "FAILED", "", EXPECT(0); scribble(16, SIZE_MAX, zeros);),
    FAULT(fills_with_noise, "FAILED", "", scribble(0, SIZE_MAX, rand);),
    FAULT(fills_a_part_then_exits, "FAILED", "", scribble(40, SIZE_MAX, rand); _exit(0);),
    FAULT(fails_then_garbles, "FAILED", "", EXPECT(0); scribble(64, SIZE_MAX, rand);),
    FAULT(fills_then_hangs, "FAILED", "", scribble(0, 64, rand); sleep(100);),
    FAULT_WITH(miscounts, "FAILED", "overwrote the memory",
        static int one_more(void) { return 10; } /* it is the ninth to start */
        TEST(miscounts) { scribble(8, 1, one_more); }),
    FAULT(passes_after, "PASSED", "",),
};
/* clang-format on */

/* Builds the table once and runs it in each way. Returns the last run. */
static const struct run *check_table(struct project *project, const struct fault *faults,
                                     size_t count, int status) {
    static const char *const ways[][2] = {{"-j1", "--isolate=case"}, {"-j16", "--isolate=fork"}};
    faults_adopt_orphans();
    project_build(project, "test_a.so", faults_source(faults, count), .flags = "-w -lm");
    const struct run *run = NULL;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        run = RUNNER(project, "-v", ways[i][0], ways[i][1]);
        faults_check(run, "test_a.so", faults, count);
        ASSERT_EQ(run->status, status);
        ASSERT_LT(strlen(run->output), 2u << 20);
        faults_check_no_orphans();
        faults_check_no_temporary_files(project);
    }
    return run;
}

TEST(test_crashes_and_exits, project) {
    const struct run *run = check_table(project, crashes, COUNT_OF(crashes), 1);
    ASSERT_NO_OUTPUT(run, formatted(" at %s", checkout_path("runtime/")));
}

TEST(test_hangs, project) {
    check_table(project, hangs, COUNT_OF(hangs), 1);
}

TEST(test_liberties_with_signals_files_children_and_threads, project) {
    const struct run *run = check_table(project, liberties, COUNT_OF(liberties), 1);
    if (reaper_can_adopt()) {
        ASSERT_OUTPUT(run, "test_a.so::leaves_a_child\ntest_a.so::leaves_a_daemon\n"
                           "  leftover: left 1 child process running; Tine ended it\n");
    } else {
        ASSERT_OUTPUT(run, "test_a.so::leaves_a_child\n  leftover: left 1 child process");
        ASSERT_OUTPUT(run, "outside its process group is neither found nor ended");
    }
    ASSERT_EQ(project_read(project, "trace"), "teardown\nteardown\n"); /* one in each run */
    ASSERT_NO_OUTPUT(run, "\033");
}

TEST(test_no_case_sees_what_another_changed, project) {
    check_table(project, changes, COUNT_OF(changes), 0);
}

TEST(test_scribbling_over_the_shared_memory_fools_no_one, project) {
    check_table(project, scribbles, COUNT_OF(scribbles), 1);
    faults_check(RUNNER(project, "-v", "--isolate=suite"), "test_a.so", scribbles,
                 COUNT_OF(scribbles));
}

TEST(test_killing_its_parent_fails_that_case_alone, project) {
    static const struct fault faults[] = {
        FAULT(before, "PASSED", "", ),
        FAULT(kills_its_parent, "FAILED", "was killed", kill(getppid(), SIGKILL); pause();),
        FAULT(after, "PASSED", "", ),
    };
    check_table(project, faults, COUNT_OF(faults), 1);
}
