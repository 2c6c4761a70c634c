/* Fixtures: their scopes and teardown, where they are found, and the errors in wiring them. */
#include "suites/integration/project.h"

MARK_FILE(integration);

/* Gives the samples `say(word)`, which adds to the file "said". */
#define SPEAKING \
    "#include <fcntl.h>\n" SOURCE(                        \
    static void say(void *word) {                                      \
        int fd = open("said", O_WRONLY | O_APPEND | O_CREAT, 0666);    \
        dprintf(fd, "%s ", (char *)word);                              \
        close(fd);                                                     \
    })

FIXTURE(struct project *, scopes, module) {
    struct project *made = project_new();
    project_build(made, "conftest.so", SPEAKING SOURCE(
        FIXTURE(int *, wide, session) {
            static int value = 1;
            say("session");
            tine_defer(say, "/session");
            return &value;
        }
        FIXTURE(int, unused, session) { say("unused"); return 0; }
    ));
    project_build(made, "test_a.so", SPEAKING SOURCE(
        DECLARE_FIXTURE(int *, wide);
        FIXTURE(int *, middle, module, wide) { say("module"); tine_defer(say, "/module"); return wide; }
        FIXTURE(int *, narrow, function, middle) {
            say("function");
            tine_defer(say, "/first");
            tine_defer(say, "/second");
            return middle;
        }
        TEST(fails, narrow) { tine_defer(say, "/body"); FAIL("on purpose"); }
        PARAMS(int, n, 1, 2, 3, 4, 5, 6);
        TEST(spoils, middle, n) { ASSERT_EQ(++*middle, 2); }
        TEST(alone) {}
    ));
    ASSERT_STATUS(RUN(made, "cp", "test_a.so", "test_b.so"), 0);
    return made;
}

TEST(test_teardown_runs_in_reverse_even_after_a_failure, scopes) {
    struct project *copy = project_copy(scopes);
    ASSERT_SUMMARY(RUNNER(copy, "test_a.so::fails"), "1 failed");
    ASSERT_EQ(project_read(copy, "said"),
              "session module function /body /second /first /module /session ");
}

PARAMS(const char *, jobs, "-j1", "-j4");

TEST(test_wide_fixtures_are_built_once_and_cannot_be_spoiled, scopes, jobs) {
    struct project *copy = project_copy(scopes);
    ASSERT_SUMMARY(RUNNER(copy, jobs, "-k", "spoils"), "12 passed, 4 deselected");
    ASSERT_OUTPUT_MATCHES(RUN(copy, "cat", "said"),
                          "^session module (/module module|module /module) /module /session $");
}

TEST(test_nothing_is_built_that_no_selected_case_needs, scopes) {
    struct project *copy = project_copy(scopes);
    ASSERT_SUMMARY(RUNNER(copy, "-k", "alone"), "2 passed, 14 deselected");

    const struct run *run = RUNNER(copy, "--setup-plan", "test_a.so::fails");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, "SETUP +S wide(.|\n)*SETUP +M middle(.|\n)*SETUP +F "
                               "narrow(.|\n)*fails(.|\n)*TEARDOWN +S wide");

    run = RUNNER(copy, "--fixtures");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, "unused.*session");
    ASSERT_OUTPUT(run, "conftest.c:");
    ASSERT_OUTPUT(run, "tmp_path");
    ASSERT(!project_has(copy, "said"));
}

TEST(test_a_fixture_can_build_on_the_one_that_it_overrides_and_pass_markers_on, project) {
    project_build(project, "conftest.so", SPEAKING SOURCE(
        PARAMS(int, base, 10, 20);
        MARK(rate, slow);
        FIXTURE(int, rate, session, base) { say("built"); return base; }
    ));
    project_build(
        project, "test_a.so",
        SOURCE(
        FIXTURE(int, rate, function, rate) { return rate + 1; }
        TEST(first, rate) { ASSERT_EQ(rate % 10, 1); }
        TEST(second, rate) {}
        TEST(unmarked) {}
    ));
    ASSERT_SUMMARY(RUNNER(project, "-m", "slow"), "4 passed, 1 deselected");
    ASSERT_EQ(project_read(project, "said"), "built built ");
}

MARK(test_the_nearest_definition_wins, slow);
TEST(test_the_nearest_definition_wins, project) {
    project_write(project, "root/tine.ini", "");
    project_build(project, "conftest.so",
                  SOURCE(
        MARK(above_the_root, autouse);
        FIXTURE(int, above_the_root, function) { abort(); }
    ));
    project_build(project, "extra.so",
                  SOURCE(
        FIXTURE(const char *, origin, session) { return "plugin"; }
        FIXTURE(const char *, tmp_root, session) { return "overridden"; }
    ));
    project_build(project, "root/conftest.so",
                  SOURCE(
        FIXTURE(const char *, origin, session) { return "root"; }
        FIXTURE(const char *, derived, session, origin) { return origin; }
    ));
    project_build(
        project, "root/near/conftest.so",
        SOURCE(
        FIXTURE(const char *, origin, session) { return "near"; }
        MARK(automatic, autouse);
        FIXTURE(int, automatic, function) { return setenv("SAMPLE_AUTO", "1", 1); }
    ));
    project_build(project, "root/near/test_own.so",
                  SOURCE(
        DECLARE_FIXTURE(const char *, derived);
        FIXTURE(const char *, origin, session) { return "own"; }
        TEST(test_origin, derived) { ASSERT_EQ(derived, "own"); }
    ));
    project_build(project, "root/test_a.so", SOURCE(
        DECLARE_FIXTURE(const char *, derived);
        TEST(test_origin, derived, tmp_root, request) {
            int is_near = strstr(tine_request_id(request), "near/") != NULL;
            ASSERT_EQ(derived, is_near ? "near" : "root");
            ASSERT_EQ(getenv("SAMPLE_AUTO") != NULL, is_near);
            ASSERT_EQ(tmp_root, "overridden");
        }
    ));
    ASSERT_SUMMARY(project_shell(project, "cd root && mkdir -p other near/deep && cp test_a.so "
                                          "other && cp test_a.so near/deep && "
                                          "runner -p ../extra.so"),
                   "4 passed");
}

FIXTURE(struct project *, troubled, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SPEAKING SOURCE(
        static void complain(void *unused) { FAIL("cannot close"); }
        FIXTURE(int, half_built, function) { tine_defer(say, "released"); FAIL("cannot open"); }
        FIXTURE(int, crashing, module) { abort(); }
        FIXTURE(int, absent, session) { SKIP("no device"); }
        FIXTURE(int, sticky, function) { tine_defer(say, "released"); tine_defer(complain, NULL); return 0; }
        FIXTURE(int, sticky_module, module) { tine_defer(complain, NULL); return 0; }
        TEST(setup, half_built) { say("body"); }
        TEST(crash, crashing) {}
        TEST(skip, absent) { abort(); }
        TEST(teardown, sticky) {}
        TEST(module_teardown, sticky_module) {}
        TEST(bystander) {}
    ));
    return made;
}

TEST(test_a_failing_fixture_errors_its_users_alone, troubled) {
    struct project *copy = project_copy(troubled);
    const struct run *run = RUNNER(copy, "-v", "-k", "not module_teardown");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "test_a.so::setup", "ERROR");
    ASSERT_VERDICT(run, "test_a.so::crash", "ERROR");
    ASSERT_VERDICT(run, "test_a.so::skip", "SKIPPED");
    ASSERT_VERDICT(run, "test_a.so::teardown", "ERROR");
    ASSERT_VERDICT(run, "test_a.so::bystander", "PASSED");
    ASSERT_OUTPUT(run, "half_built");
    ASSERT_OUTPUT(run, "crashing");
    ASSERT_EQ(project_read(copy, "said"), "released released ");
}

TEST(test_a_failing_module_teardown_fails_the_run, troubled) {
    const struct run *run = RUNNER(troubled, "test_a.so::module_teardown");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "cannot close");
}

struct miswiring {
    const char *id;
    const char *source;
    const char *regex;
};

FIXTURE(struct project *, with_conftest, module) {
    struct project *made = project_new();
    project_build(made, "conftest.so",
                  SOURCE(
        int ring_count;
        FIXTURE(float, gain, function) { return ring_count; }
    ));
    return made;
}

PARAMS(
    struct miswiring, miswiring,
    {
        .id = "unknown", SOURCE(DECLARE_FIXTURE(float, gian); TEST(user, gian) {}),
                                                                   "user.*gian.*gain"
    },
    {
        .id = "type", SOURCE(DECLARE_FIXTURE(int, gain); TEST(user, gain) {}), "int.*float.*conftest.c|float.*conftest.c.*int"
    },
    {
        .id = "scope", SOURCE(DECLARE_FIXTURE(float, gain); FIXTURE(int, mixer, module, gain) { return 0; } TEST(user, mixer) {}),
                                                                                   "mixer.*gain"
    },
    {.id = "built-in scope",
     SOURCE(FIXTURE(int, mixer, session, tmp_path) { return 0; } TEST(user, mixer) {}),
                                                                      "mixer.*tmp_path"},
            {
                .id = "cycle", SOURCE(DECLARE_FIXTURE(int, egg); FIXTURE(int, hen, function, egg) { return 0; } FIXTURE(int, egg, function, hen) { return 0; } TEST(user, hen) {}),
                                                                               "hen.*egg.*hen"
            },
            {
                .id = "two copies", SOURCE(int ring_count; DECLARE_FIXTURE(float, gain); TEST(user, gain) {}), "ring_count.*shared library"
            });

TEST(test_miswiring_is_a_collection_error_that_names_both_ends, with_conftest, miswiring) {
    struct project *copy = project_copy(with_conftest);
    project_build(copy, "test_a.so", miswiring.source);
    const struct run *run = RUNNER(copy);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT_MATCHES(run, miswiring.regex);
}

TEST(test_temporary_folders_are_fresh_and_kept_for_three_failing_runs, project) {
    project_build(project, "test_a.so", SPEAKING SOURCE(
        PARAMS(const char *, kind, "passes", "passes too", "fails");
        TEST(writes, kind, tmp_path, tmp_root) {
            say((void *)tmp_root);
            ASSERT_EQ(chdir(tmp_path), 0);
            ASSERT_GE(open("evidence", O_CREAT | O_EXCL, 0666), 0);
            ASSERT_NE(kind, "fails");
        }
    ));
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
    ASSERT_EQ(project_shell(project, "tr ' ' '\\n' <said | sort -u | wc -l")->out, "1\n");

    const char *find = "find \"$TMPDIR\" -name evidence -printf '%h\\n'";
    const char *kept = project_shell(project, "%s | tr -d '\\n'", find)->out;
    ASSERT(project_has(project, formatted("%s/evidence", kept)));
    ASSERT_OUTPUT(run, kept);

    run = project_shell(project, "for i in 1 2 3; do runner >/dev/null; done; %s", find);
    ASSERT_EQ(run_count(run, "\n"), 3);
    ASSERT_NO_OUTPUT(run, kept);
}

TEST(test_a_session_row_does_not_rebuild_fixtures_that_its_cases_do_without, project) {
    project_build(
        project, "conftest.so",
        SOURCE(
        PARAMS(int, rate, 1, 2);
        FIXTURE(int, engine, session, rate) { return rate; }
    ));
    project_build(project, "test_a.so", SPEAKING SOURCE(
        DECLARE_FIXTURE(int, engine);
        FIXTURE(int, corpus, session) { say("corpus"); return 0; }
        FIXTURE(int, model, module) { say("model"); return 0; }
        FIXTURE(int, preset, module) { say("preset"); return 7; }
        TEST(plain, corpus, model) {}
        TEST(by_row, engine, preset) { ASSERT_EQ(preset, 7); }
    ));
    ASSERT_SUMMARY(RUNNER(project, "-j1"), "3 passed");
    ASSERT_EQ(project_read(project, "said"), "corpus model preset preset ");
}

TEST(test_a_wide_teardown_error_spares_bystanders_and_is_met_again, project) {
    project_build(project, "test_a.so", SOURCE(
        static void release(void *text) { FAIL("%s", (char *)text); }
        FIXTURE(int, device, module) { tine_defer(release, "still busy"); return 0; }
        MARK(device, once);
        TEST(user, device) {}
        TEST(bystander) {}
    ));
    const struct run *run = RUNNER(project, "-v");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "test_a.so::bystander", "PASSED");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - .*'device' at .*test_a.c:7: still busy");
    ASSERT_STATUS(RUNNER(project, "--lf"), 1);
    ASSERT_STATUS(RUNNER(project, "--changed"), 1);
    ASSERT_SUMMARY(RUNNER(project, "-k", "user"), "1 passed, 1 deselected, 1 error");
}
