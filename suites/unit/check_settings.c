/* What good settings come to. Their errors are tested through the runner, in test_usage.c. */
#include "harness/settings/settings.h"
#include "harness/settings/words.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "suites/unit/scratch.h"
#include "suites/unit/unit.h"

#include <stdlib.h>
#include <unistd.h>

static const struct settings *read_with(const char *ini, const char *command) {
    ck_assert_int_eq(
        file_replace(arena_format(lasting, "%s/tine.ini", scratch_folder), ini, strlen(ini)), 0);
    ck_assert_int_eq(unsetenv("GITHUB_ACTIONS"), 0);
    string_list words = {0};
    ck_assert_int_eq(words_split(&words, command), 0);
    return settings_read((int)words.count, (char **)words.items);
}

START_TEST(defaults_are_the_documented_ones) {
    const struct settings *settings = read_with("", "runner");
    ck_assert_str_eq(words_join(settings->targets), ".");
    ck_assert(settings->strict_markers && !settings->shuffle && !settings->external);
    ck_assert_double_eq(settings->timeout, 60);
    ck_assert_int_eq(settings->level, 10);
    ck_assert_int_ge(settings->jobs, 1);
    ck_assert_uint_eq(settings->plugins.count, 0);
    ck_assert_ptr_null(settings_option("shuffle"));
    ck_assert_ptr_null(settings_option("watch"));
}

START_TEST(options_and_paths_mix_in_any_order) {
    const struct settings *settings = read_with(
        "", "runner a -vxn3 --isolate suite b --co --shard=2/4 --timeout 0.5 -v --lf -- -c");
    ck_assert_str_eq(words_join(settings->targets), "a b -c");
    ck_assert_int_eq(settings->jobs, 3);
    ck_assert_uint_eq(settings->maxfail, 1);
    ck_assert_int_eq(settings->isolation, ISOLATE_SUITE);
    ck_assert_int_eq(settings->action, ACTION_COLLECT_ONLY);
    ck_assert(settings->shard.number == 2 && settings->shard.count == 4);
    ck_assert_double_eq(settings->forced_timeout, 0.5);
    ck_assert_int_eq(settings_option_count("verbose"), 2);
    ck_assert_str_eq(settings_option("collect-only"), "");
    ck_assert_str_eq(settings_option("lf"), "");
}

START_TEST(what_is_typed_wins_over_addopts) {
    const struct settings *settings =
        read_with("[tine]\naddopts = -m 'not slow' --no-strict-markers --ignore=a -j 7\n",
                  "runner -m '' --strict-markers --ignore b -s");
    ck_assert_str_eq(settings->marker_expression, "");
    ck_assert(settings->strict_markers);
    ck_assert_str_eq(words_join(settings->ignored), "a b");
    ck_assert_int_eq(settings->jobs, 1);
    ck_assert_str_eq(settings->command, "runner -m '' --strict-markers");
}

START_TEST(the_rerun_command_keeps_what_one_case_needs) {
    const struct settings *settings =
        read_with("[tine]\naddopts = --require-assertions\n",
                  "'my bin/runner' -v x.so -k a --external -j2 --isolate fork -c tine.ini");
    ck_assert_str_eq(settings->command, "'my bin/runner' --external --isolate=fork -c tine.ini");
}

START_TEST(the_seed_in_use_can_be_asked_for) {
    const struct settings *settings = read_with("", "runner --shuffle");
    ck_assert_uint_eq(strtoull(settings_option("shuffle"), NULL, 10), settings->seed);
    settings = read_with("", "runner --shuffle=18446744073709551615");
    ck_assert(settings->shuffle && settings->seed == UINT64_MAX);
}

START_TEST(the_root_is_found_from_below) {
    ck_assert_int_eq(folder_make("a/b"), 0);
    ck_assert_int_eq(chdir("a/b"), 0);
    const struct settings *settings = read_with("[tine]\ntestpaths = t\n", "runner");
    ck_assert_str_eq(settings->root, scratch_folder);
    ck_assert_str_eq(settings->targets.items[0], arena_format(lasting, "%s/t", scratch_folder));
    ck_assert_str_eq(settings_option("config"),
                     arena_format(lasting, "%s/tine.ini", scratch_folder));

    settings = read_with("not even INI", "runner -c /dev/null");
    ck_assert_str_eq(settings->root, settings->folder);
}

static const char *const spellings[] = {
    "[tine]\nnot_tests\u00a0=\u00a0a\u00a0'b c'\ntimeout = 5\n[markers]\ngpu = see #1\n",
    "[tine]\nnot_tests = a 'b c'\ntimeout = 5\n[markers]\ngpu = see #1\n",
    "[tine]\r\nnot_tests = a 'b c'\r\ntimeout = 5\r\n[markers]\r\ngpu = see #1\r\n",
    "[tine]\rnot_tests = a 'b c'\rtimeout = 5\r[markers]\rgpu = see #1",
    "\xef\xbb\xbf[tine]\nnot_tests=a \"b c\"\ntimeout: 5\n[markers]\ngpu: see #1\n",
    "\n\n[ Tine ]\n\nNOT_TESTS = a b\\ c \t\n \nTimeout\t=\t5.0\n\n[MARKERS]\ngpu(id) = see #1\n\n",
    "[tine]\n  not_tests = a 'b c'\n  timeout: 5\n  [markers]\n  gpu = see #1\n",
    "[tine]\nnot_tests = a 'b c'\n\ttimeout = 5\n[markers]\ngpu = see #1\n",
    "[tine] ; c\nnot_tests=\n a # it's\n\n ; c\n 'b c'\ntimeout=5 ; s\n[markers]\ngpu=\n see #1",
};

START_TEST(a_file_reads_the_same_however_it_is_typed) {
    const struct settings *settings = read_with(spellings[_i], "runner");
    ck_assert_str_eq(words_join(settings->not_tests), "a 'b c'");
    ck_assert_double_eq(settings->timeout, 5);
    ck_assert_uint_eq(settings->markers.count, 1);
    ck_assert_str_eq(settings->markers.items[0].name, "gpu");
    ck_assert_str_eq(settings->markers.items[0].help, "see #1");
}

START_TEST(a_long_line_is_read_whole) {
    const struct settings *settings = read_with(
        arena_format(lasting,
                     "#%999s\n[tine] ;%999s\nnot_tests = a%500000s\n b%999s\n[markers]\nbare", "x",
                     "x", "z", "'y ;'"),
        "runner");
    ck_assert_str_eq(words_join(settings->not_tests), "a z b 'y ;'");
    ck_assert_str_eq(settings->markers.items[0].name, "bare");
}

Suite *unit_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_remove);
    tcase_add_test(tests, defaults_are_the_documented_ones);
    tcase_add_test(tests, options_and_paths_mix_in_any_order);
    tcase_add_test(tests, what_is_typed_wins_over_addopts);
    tcase_add_test(tests, the_rerun_command_keeps_what_one_case_needs);
    tcase_add_test(tests, the_seed_in_use_can_be_asked_for);
    tcase_add_test(tests, the_root_is_found_from_below);
    tcase_add_loop_test(tests, a_file_reads_the_same_however_it_is_typed, 0, COUNT_OF(spellings));
    tcase_add_test(tests, a_long_line_is_read_whole);
    Suite *suite = suite_create("settings");
    suite_add_tcase(suite, tests);
    return suite;
}
