/* Which wide fixtures a case sees, how often each is built, and that its builds take turns. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* Gives the samples `hold(name)`, which fails if that is held already, and adds to "built". */
#define HOLDING \
    "#include <fcntl.h>\n#include <pthread.h>\n#include <sys/stat.h>\n" SOURCE( \
    static int hold(const char *name) {                                \
        ASSERT_EQ(mkdir(name, 0777), 0);                               \
        tine_defer(rmdir, (char *)name);                               \
        int fd = open("built", O_WRONLY | O_APPEND | O_CREAT, 0666);   \
        dprintf(fd, "%s\n", name);                                     \
        return close(fd);                                              \
    })

static const char *builds(const struct project *project) {
    return project_shell(project, "sort built | xargs; rm built")->out;
}

TEST(test_a_case_does_not_see_fixtures_that_it_did_not_ask_for, project) {
    project_build(project, "test_a.so", SOURCE(
        static enum { DEFAULT, STRICT, LENIENT } mode;
        TEST(test_default) { ASSERT_EQ(mode, DEFAULT); }
        FIXTURE(int, strict, module) { mode = STRICT; return 0; }
        TEST(test_wrong, strict) { ASSERT_EQ(mode, LENIENT); }
        FIXTURE(int, lenient, module) { mode = LENIENT; return 0; }
        TEST(test_lenient, lenient) { ASSERT_EQ(mode, LENIENT); }
    ));
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
    ASSERT_VERDICT(run, "test_a.so::test_wrong", "FAILED");
}

TEST(test_the_setup_plan_shows_each_build_in_its_turn, project) {
    project_build(project, "test_a.so",
                  HOLDING SOURCE(
        FIXTURE(int, port, module) { return hold("port"); }
        FIXTURE(int, data, module) { return hold("data"); }
        TEST(both, port, data) {}
        TEST(only_port, port) {}
        TEST(only_data, data) {}
        TEST(data_again, data) {}
    ));
    ASSERT_EQ(RUNNER(project, "--setup-plan", "-j1")->out,
              "    SETUP    M data\n"
              "    SETUP    M port\n"
              "        test_a.so::both (fixtures used: port, data)\n"
              "    TEARDOWN M port\n"
              "    SETUP    M port\n"
              "        test_a.so::only_port (fixtures used: port)\n"
              "    TEARDOWN M port\n"
              "        test_a.so::only_data (fixtures used: data)\n"
              "        test_a.so::data_again (fixtures used: data)\n"
              "    TEARDOWN M data\n");
    ASSERT_SUMMARY(RUNNER(project, "-j4"), "4 passed");
    ASSERT_EQ(builds(project), "data port port\n");
}

TEST(test_sets_that_nest_across_scopes_are_built_once, project) {
    project_build(project, "conftest.so",
                  HOLDING SOURCE(
        FIXTURE(int, common, session) { return hold("common"); }
        FIXTURE(int, rare, session) { return hold("rare"); }
    ));
    project_build(project, "test_a.so",
                  HOLDING SOURCE(
        DECLARE_FIXTURE(int, common);
        DECLARE_FIXTURE(int, rare);
        FIXTURE(int, model, module) { return hold("model"); }
        TEST(all, rare, model, common) {}
        TEST(some, model, common) {}
    ));
    project_build(project, "test_b.so", SOURCE(DECLARE_FIXTURE(int, common); TEST(one, common) {}));
    ASSERT_SUMMARY(RUNNER(project), "3 passed");
    ASSERT_EQ(builds(project), "common model rare\n");
    ASSERT_SUMMARY(RUNNER(project, "test_a.so::all"), "1 passed");
    ASSERT_EQ(project_read(project, "built"), "common\nmodel\nrare\n");
}

TEST(test_builds_take_turns_across_rows_suites_and_sanitizers, project) {
    project_build(project, "conftest.so",
                  HOLDING SOURCE(
        PARAMS(int, rate, 1, 2);
        FIXTURE(int, server, session) { return hold("server"); }
        FIXTURE(int, device, session, rate) { return hold("device"); }
        FIXTURE(int, client, module) { return hold("client"); }
    ));
    const char *suite =
        SOURCE(
        DECLARE_FIXTURE(int, server);
        DECLARE_FIXTURE(int, device);
        DECLARE_FIXTURE(int, client);
        TEST(serves, server) { usleep(30000); }
        TEST(plays, device) { usleep(30000); }
        TEST(asks, client) { usleep(30000); }
    );
    project_build(project, "test_a.so", suite);
    project_build(project, "test_b.so", suite, .flags = "-fsanitize=undefined");
    ASSERT_SUMMARY(RUNNER(project, "-j8"), "8 passed");
    ASSERT_EQ(builds(project), "client client device device device device server server\n");
}

TEST(test_cases_that_rebuild_a_fixture_with_threads_take_turns, project) {
    project_build(project, "test_a.so", HOLDING SOURCE(
        static void *serve(void *unused) { pause(); return unused; }
        FIXTURE(int, server, module) {
            pthread_t thread;
            hold("server");
            return pthread_create(&thread, NULL, serve, NULL);
        }
        FIXTURE(int, data, module) { return 0; }
        PARAMS(int, n, 1, 2, 3);
        TEST(asks, server, n) { usleep(20000); }
        TEST(sends, server, data) { usleep(20000); }
    ), .flags = "-pthread");
    ASSERT_SUMMARY(RUNNER(project, "-j4"), "4 passed, 1 warning");
}

TEST(test_a_fixture_has_as_much_time_when_its_patient_user_is_not_selected, project) {
    project_build(project, "test_a.so",
                  SOURCE(
        FIXTURE(int, model, module) { return usleep(600000); }
        MARK(hasty, timeout(0.5));
        TEST(hasty, model) {}
        TEST(patient, model) {}
    ));
    ASSERT_SUMMARY(RUNNER(project, "test_a.so::hasty"), "1 passed");
}

TEST(test_once_builds_a_fixture_once_and_shares_nothing_else, project) {
    project_build(
        project, "conftest.so",
        HOLDING SOURCE(
        FIXTURE(int, loud, session) { return setenv("LOUD", "1", 1); }
        FIXTURE(int, disk, session) { return hold("disk"); }
        FIXTURE(int, corpus, session, disk) { return hold("corpus"); }
        MARK(corpus, once);
    ));
    project_build(project, "test_a.so",
                  HOLDING SOURCE(
        DECLARE_FIXTURE(int, loud);
        DECLARE_FIXTURE(int, corpus);
        FIXTURE(int, model, module) { return hold(getenv("LOUD") ? "late" : "model"); }
        MARK(model, once);
        TEST(all, loud, corpus, model) { ASSERT(getenv("LOUD")); }
        TEST(only_loud, loud) { ASSERT(getenv("LOUD")); }
        TEST(loud_again, loud) { ASSERT(getenv("LOUD")); }
        TEST(only_model, model) { ASSERT(!getenv("LOUD")); }
        TEST(only_corpus, corpus) { ASSERT(!getenv("LOUD")); }
    ));
    ASSERT_STATUS(RUN(project, "cp", "test_a.so", "test_b.so"), 0);
    ASSERT_SUMMARY(RUNNER(project, "-j1"), "10 passed");
    ASSERT_EQ(builds(project), "corpus disk model model\n");
    ASSERT_SUMMARY(RUNNER(project, "-m", "not once", "test_a.so::only_model"), "1 passed");
    ASSERT_EQ(builds(project), "model\n");
}

TEST(test_once_is_refused_where_it_means_nothing, project) {
    project_build(project, "test_a.so",
                  SOURCE(
        FIXTURE(int, narrow, function) { return 0; }
        TEST(user, narrow) {}
        MARK(narrow, once);
        MARK(user, once);
    ));
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "once marks a module or session fixture, not a test");
    ASSERT_OUTPUT(run, "once marks a module or session fixture, not a function fixture");
}
