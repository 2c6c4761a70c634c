/* No green run loses what its cases gave to a wide fixture's file. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char buffering[] = "#include <fcntl.h>\n#include <sys/mman.h>\n#include <time.h>\n" SOURCE(
    struct log { int fd; FILE *stream; size_t size; char bytes[64]; };
    static void add(struct log *log, const char *text) { log->size += sprintf(log->bytes + log->size, "%s", text); }
    static void flush(struct log *log) {
        if (log->size > 0 && log->stream) { fputs(log->bytes, log->stream); }
        if (log->size > 0 && !log->stream) { write(log->fd, log->bytes, log->size); }
    }
    static struct log *open_log(struct log *log, const char *name) {
        log->fd = tine_defer_close(open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666));
        tine_defer(flush, log);
        return log;
    }
    FIXTURE(struct log *, raw, session) { return open_log(tine_alloc(sizeof(struct log)), "raw"); }
    TEST(adds_to_raw, raw) { add(raw, "row"); }
    TEST(leaves_raw, raw) {}
    TEST(spoils_raw, raw) { raw->size = 1; raw->stream = (FILE *)8; }

    FIXTURE(int, inner, module, raw) { add(raw, "header"); return 0; }
    TEST(stands_on_inner, inner) {}

    FIXTURE(FILE *, file, session) { FILE *file = fopen("file", "w"); tine_defer(fclose, file); return file; }
    FIXTURE(struct log *, in_front, module, file) {
        static struct log log;
        log.stream = file;
        add(&log, "header");
        tine_defer(flush, &log);
        return &log;
    }
    TEST(adds_in_front, in_front) { add(in_front, "row"); }

    FIXTURE(struct log *, shared, module) {
        void *memory = mmap(NULL, sizeof(struct log), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        return open_log(memory, "shared");
    }
    TEST(adds_to_shared, shared) { add(shared, "row"); }

    static void sign(FILE *file) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        fprintf(file, "%ld %d\n", now.tv_nsec, getpid());
        fclose(file);
        system("echo once >>effects");
        unlink("needed");
    }
    FIXTURE(FILE *, stamped, module) {
        FILE *file = fopen("stamped", "w");
        tine_write_file("needed", "");
        tine_defer(sign, file);
        return file;
    }
    PARAMS(int, row, 1, 2, 3);
    TEST(writes_through, stamped, row) { fputs("row\n", stamped); ASSERT_EQ(access("needed", F_OK), 0); });

static const char rebuilding[] = "#include <pthread.h>\n" SOURCE(
    static void *idle(void *unused) { pause(); return unused; }
    static void finish(FILE *file) { fclose(file); if (getenv("REMOVE")) { unlink("rows"); } }
    FIXTURE(FILE *, rows, session) {
        if (getenv("THREAD")) { pthread_create(&(pthread_t){0}, NULL, idle, NULL); }
        FILE *file = fopen("rows", getenv("MODE"));
        fputs("header\n", file);
        tine_defer(finish, file);
        return file;
    }
    FIXTURE(int, common, session) { return 0; }
    TEST(one, common) {}
    TEST(two, common) {}
    TEST(with_both, common, rows) { if (!getenv("QUIET")) { fputs("row\n", rows); } }
    TEST(with_rows, rows) { if (!getenv("QUIET")) { fputs("row\n", rows); } });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", buffering, .flags = "-w");
    return made;
}

PARAMS(const char *, losing, "adds_to_raw", "stands_on_inner", "adds_in_front");

TEST(test_a_case_whose_output_would_be_lost_is_refused, built, losing) {
    skip_unless_rewinding(); /* an emulator has no confinement */
    const struct run *run = RUNNER(project_copy(built), "-v");
    ASSERT_VERDICT(run, formatted("test_a.so::%s", losing), "ERROR");
    ASSERT_OUTPUT_MATCHES(run, formatted("^ERROR test_a.so::%s - .* would be lost", losing));
}

MARK(test_valgrind_changes_no_verdict, requires_program("valgrind"));
TEST(test_valgrind_changes_no_verdict, built) {
    skip_unless_rewinding();
    skip_if_sanitized("valgrind cannot run a sanitized host");
    const struct run *run = RUNNER(project_copy(built), "--valgrind");
    ASSERT_SUMMARY(run, "6 passed, 4 errors");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so::adds_to_raw - .* would be lost");
}

MARK(test_nor_does_the_debugger, requires_program("gdb"));
TEST(test_nor_does_the_debugger, built) {
    skip_unless_rewinding();
    skip_if_sanitized("a sanitizer's threads confuse the debugger");
    struct project *project = project_copy(built);
    const char *command = "echo continue | runner --gdb test_a.so::%s";
    ASSERT_OUTPUT(project_shell(project, command, "adds_to_raw"), "would be lost");
    ASSERT_STATUS(project_shell(project, command, "leaves_raw"), 0);
}

TEST(test_other_cases_pass_and_the_teardown_acts_once, built) {
    struct project *project = project_copy(built);
    const struct run *run = RUNNER(project, "-k", "leaves or spoils or shared or through");
    ASSERT_SUMMARY(run, "6 passed, 3 deselected");
    ASSERT_EQ(project_read(project, "shared"), "row");
    ASSERT_MATCHES(project_read(project, "stamped"), "^(row\n){3}[0-9]+ [0-9]+$");
    ASSERT_EQ(project_read(project, "effects"), "once\n");
}

TEST(test_a_teardown_that_sleeps_first_is_rehearsed_to_its_end, project) {
    skip_unless_rewinding();
    project_build(project, "test_a.so", SOURCE(
        static char held[8];
        static void finish(FILE *file) {
            while (usleep(1) != 0) {}
            fputs(held, file);
        }
        FIXTURE(FILE *, file, module) {
            FILE *made = fopen("file", "w");
            tine_defer(finish, made);
            return made;
        }
        TEST(adds, file) { strcpy(held, "row"); }));
    ASSERT_OUTPUT(RUNNER(project), "would be lost");
}

TEST(test_a_fixture_whose_teardown_cannot_be_rehearsed_is_built_in_each_case, project) {
    project_build(project, "test_a.so", SOURCE(
        static char held[8];
        static void finish(FILE *file) {
            while (access(".", F_OK) != 0) { usleep(1); }
            fputs(held, file);
        }
        FIXTURE(FILE *, file, module) {
            FILE *made = fopen("file", "a");
            tine_defer(finish, made);
            return made;
        }
        PARAMS(int, row, 1, 2);
        TEST(adds, file, row) { strcpy(held, "row"); }));
    ASSERT_SUMMARY(RUNNER(project), "2 passed, 1 warning");
    ASSERT_EQ(project_read(project, "file"), "rowrow");
}

/* clang-format off */
static const char constructing[] = "#include <pthread.h>\n" SOURCE(
    static FILE *file;
    static char held[16];
    static void *idle(void *unused) { pause(); return unused; }
    static void finish(void) { fprintf(file, "%s]", held); fclose(file); }
    __attribute__((constructor)) static void start(void) {
        if (getenv("THREAD")) { pthread_create(&(pthread_t){0}, NULL, idle, NULL); }
        file = fopen("file", getenv("ANEW") ? "w" : "a");
        fputs("[", file);
        if (getenv("ATEXIT")) { atexit(finish); }
    }
    __attribute__((destructor)) static void stop(void) { if (!getenv("ATEXIT")) { finish(); } }
    TEST(writes_through) { fputs("through", file); }
    TEST(holds_back) { strcpy(held, "held"); });
/* clang-format on */

PARAMS(const char *, handler, NULL, "1");

TEST(test_destructors_are_the_teardown_of_a_file_that_loading_opened, project, handler) {
    skip_unless_rewinding();
    project_build(project, "test_a.so", constructing);
    project_setenv(project, "ATEXIT", handler);
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so::holds_back - .* would be lost");
    ASSERT_EQ(project_read(project, "file"), "[through]");

    project_write(project, "file", "");
    project_setenv(project, "THREAD", "1");
    ASSERT_SUMMARY(RUNNER(project, "-j1"), "2 passed, 1 warning");
    ASSERT_EQ(project_read(project, "file"), "[][through][held]");
}

FIXTURE(struct project *, built_again, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", rebuilding);
    project_setenv(made, "MODE", "w");
    return made;
}

PARAMS(const char *, thread, NULL, "1");

TEST(test_a_build_that_overwrites_what_cases_wrote_fails_the_run, built_again, thread) {
    struct project *project = project_copy(built_again);
    project_setenv(project, "THREAD", thread);
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, thread ? "4 passed, 1 warning, 1 error" : "4 passed, 1 error");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - .*'rows'.* overwrote .*/rows$");
}

PARAMS(const char *, harmless, "MODE", "QUIET", "REMOVE");

TEST(test_a_build_that_loses_nothing_is_no_error, built_again, thread, harmless) {
    struct project *project = project_copy(built_again);
    project_setenv(project, "THREAD", thread);
    project_setenv(project, harmless, "a");
    ASSERT_STATUS(RUNNER(project), 0);
}

TEST(test_a_loading_that_overwrites_what_cases_wrote_fails_the_run, project) {
    project_build(project, "test_a.so", constructing);
    project_setenv(project, "ANEW", "1");
    project_setenv(project, "THREAD", "1");
    const struct run *run = RUNNER(project, "-j1", "--repeat=2", "-k", "through");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - .* overwrote .*/file$");
}

/* clang-format off */
static const char finishing[] = "#include <fcntl.h>\n#include <sys/file.h>\n#include <sys/resource.h>\n"
                                "#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <time.h>\n" SOURCE(
    static char held[16];
    static int hand_over(void *file) { fputs(held, file); return fclose(file); }
    static void finish_with_care(FILE *file) {
        int fd = fileno(file);
        if (flock(fd, LOCK_EX) == 0 && fstat(fd, &(struct stat){0}) == 0 && ftruncate(fd, 0) == 0) { hand_over(file); }
    }
    static void look_around(void *unused) { ASSERT_EQ(access(".", F_OK), 0); }
    FIXTURE(int, careful, module) {
        tine_defer(finish_with_care, fopen("careful", "w"));
        tine_defer(look_around, NULL);
        return 0;
    }
    TEST(loses_to_careful, careful) { strcpy(held, "row"); }

    static ssize_t hold(void *file, const char *bytes, size_t size) { memcpy(held, bytes, size); return size; }
    FIXTURE(FILE *, front, module) {
        FILE *made = fopencookie(fopen("behind", "w"), "w", (cookie_io_functions_t){.write = hold, .close = hand_over});
        tine_defer(fclose, made);
        return made;
    }
    TEST(loses_to_front, front) { fputs("row", front); }

    static void sign(FILE *file) {
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        fprintf(file, "%ld %ld %s", syscall(SYS_gettid), usage.ru_maxrss, ctime(&(time_t){time(NULL)}));
    }
    FIXTURE(int, signed_log, module) { tine_defer(sign, fopen("signed", "w")); return 0; }
    TEST(keeps_to_signed, signed_log) { setenv("TZ", "EST5", 1); }

    static void finish_at_end(FILE *file) { fseek(file, ftell(file), SEEK_SET); fputs("end", file); fclose(file); }
    FIXTURE(FILE *, sought, module) {
        FILE *made = fopen("sought", "w");
        fseek(made, 0, SEEK_END);
        tine_defer(finish_at_end, made);
        return made;
    }
    PARAMS(int, row, 1, 2, 3);
    TEST(keeps_to_sought, sought, row) {
        long start = ftell(sought);
        fputs("? ", sought);
        fseek(sought, start, SEEK_SET);
        fprintf(sought, "%d ", row);
    }

    FIXTURE(int, joined, module) { freopen("joined", "w", stdout); return dup2(STDOUT_FILENO, STDERR_FILENO); }
    TEST(keeps_to_joined, joined) { fputs("row", stderr); });
/* clang-format on */

FIXTURE(struct project *, finished, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", finishing, .flags = "-w -D_GNU_SOURCE");
    return made;
}

TEST(test_a_rehearsal_gets_past_assertions_and_locks_and_into_streams, finished) {
    skip_unless_rewinding();
    const struct run *run = RUNNER(project_copy(finished), "-k", "loses");
    ASSERT_SUMMARY(run, "5 deselected, 2 errors");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so::loses_to_careful - .* would be lost");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so::loses_to_front - .* would be lost");
}

TEST(test_a_log_that_loses_nothing_is_no_error, finished) {
    skip_unless_rewinding();
    struct project *project = project_copy(finished);
    ASSERT_SUMMARY(RUNNER(project, "-j1", "-k", "keeps"), "5 passed, 2 deselected");
    ASSERT_EQ(project_read(project, "sought"), "1 2 3 end");
    ASSERT_EQ(project_read(project, "joined"), "row");
}
