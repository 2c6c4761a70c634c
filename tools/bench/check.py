"""Suites written for Check: the same source under Check itself and under the runner."""

from toolkit import peers

ASSERTIONS = "for (int i = 0; i < 1000000; i++) {{ {equal}(i, i); }}"

WITH_FIXTURES = """#include <check.h>
#include <stdio.h>
static int is_ready;
static char names[{tcases}][16];
static void set_up(void) {{ is_ready = 1; }}
static void tear_down(void) {{ is_ready = 0; }}
START_TEST(test_ready) {{ ck_assert(is_ready); }} END_TEST
int main(void) {{
    Suite *suite = suite_create("s");
    for (int i = 0; i < {tcases}; i++) {{
        sprintf(names[i], "c%d", i);
        TCase *tcase = tcase_create(names[i]);
        tcase_add_unchecked_fixture(tcase, set_up, tear_down);
        tcase_add_loop_test(tcase, test_ready, 0, {tests});
        suite_add_tcase(suite, tcase);
    }}
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner) != 0;
}}
"""

DESTRUCTOR = "__attribute__((destructor)) static void unload(void) { counters[0] = 0; }\n"


def compare_source(bench, title, label, text):
    source = f"sources/{label}.c"
    bench.write(source, text)
    native = bench.make(f"./{label}", [source], f"cc {source} -o {label} $(pkg-config --cflags --libs check)")
    suite = bench.suite(source, packages="tine-check")
    bench.ratio(title, bench.time({"Tine": ["runner", suite], "Check": [native]}, runs=7), "Check")


def compare(bench, title, label, count, body, target, prefix=()):
    native = peers.commands(bench, label, count, body, ["Check"])["Check"]
    source, _, _ = peers.write(bench, "Check", label, count, body)
    suite = bench.suite(source, packages="tine-check")
    times = bench.time({"Tine": [*prefix, "runner", suite], "Check": [*prefix, *native]}, runs=7)
    bench.ratio(title, times, "Check", target)


def run(bench):
    quiet = ("quiet", 2000, peers.NO_SYSTEM_CALL)
    compare(bench, "2,000 Check tests, no system call", *quiet, "20x")
    compare(bench, "The same under CK_FORK=no", *quiet, "", prefix=("env", "CK_FORK=no"))
    compare(bench, "2,000 Check tests, a fork each", "forking", 2000, peers.FORK, "1.8x")
    compare(bench, "A million ck_assert_int_eq", "asserting", 1, ASSERTIONS, "100x")
    ending = peers.source(peers.FRAMEWORKS["Check"], 2000, peers.NO_SYSTEM_CALL) + DESTRUCTOR
    compare_source(bench, "2,000 Check tests, a destructor after each", "ending", ending)
    for tests in (1, 2, 10):
        text = WITH_FIXTURES.format(tcases=2000 // tests, tests=tests)
        compare_source(bench, f"2,000 Check tests, {tests} to an unchecked fixture", f"fixtures_{tests}", text)
