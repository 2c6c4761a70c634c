"""The same tests, written for Tine and for each of its peers."""

import dataclasses
from typing import Callable

PRELUDE = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nstatic int counters[256];\n"

# A body has {n} for the test's number and {equal} for the framework's assertion.
NO_SYSTEM_CALL = (
    "int *p = (int *)malloc(64); p[0] = {n}; counters[{n} % 256] = p[0]; free(p); "
    "{equal}(counters[{n} % 256], {n});"
)
SYSTEM_CALL = "counters[0] = getppid() > 0; {equal}(counters[0], 1);"
# No process is rewound after a case that has asked for its id.
FORK = SYSTEM_CALL.replace("getppid", "getpid")


def check_main(count):
    added = "".join(f"tcase_add_test(tcase, test_{n});\n" for n in range(count))
    return (
        'int main(void) { Suite *suite = suite_create("s"); TCase *tcase = tcase_create("c");\n'
        f"{added}suite_add_tcase(suite, tcase); SRunner *runner = srunner_create(suite);\n"
        "srunner_run_all(runner, CK_NORMAL); int failed = srunner_ntests_failed(runner);\n"
        "srunner_free(runner); return failed != 0; }\n"
    )


def cmocka_main(count):
    listed = "".join(f"cmocka_unit_test(test_{n}),\n" for n in range(count))
    return (
        f"static const struct CMUnitTest tests[] = {{\n{listed}}};\n"
        "int main(void) { return cmocka_run_group_tests(tests, NULL, NULL) != 0; }\n"
    )


@dataclasses.dataclass
class Framework:
    header: str
    test: str
    equal: str
    package: str
    main: Callable[[int], str] = lambda count: ""
    suffix: str = ".c"
    compiler: str = "cc"
    options: tuple = ()


FRAMEWORKS = {
    "Tine": Framework("#include <tine.h>", "TEST(test_{n}) {{ {body} }}", "ASSERT_EQ", "tine",
                      compiler="cc -shared -fPIC"),
    "Check": Framework("#include <check.h>", "START_TEST(test_{n}) {{ {body} }} END_TEST",
                       "ck_assert_int_eq", "check", check_main),
    "Criterion": Framework("#include <criterion/criterion.h>", "Test(s, test_{n}) {{ {body} }}",
                           "cr_assert_eq", "criterion"),
    "cmocka": Framework(
        "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>",
        "static void test_{n}(void **state) {{ {body} }}", "assert_int_equal", "cmocka", cmocka_main),
    "googletest": Framework("#include <gtest/gtest.h>", "TEST(s, test_{n}) {{ {body} }}", "ASSERT_EQ",
                            "gtest_main", suffix=".cpp", compiler="c++", options=("--gtest_brief=1",)),
}


def source(framework, count, *bodies, helpers=""):
    """The tests take the bodies in turn."""
    tests = "".join(
        framework.test.format(n=n, body=bodies[n % len(bodies)].format(n=n, equal=framework.equal)) + "\n"
        for n in range(count)
    )
    return f"{framework.header}\n{PRELUDE}{helpers}{tests}{framework.main(count)}"


def write(bench, name, label, count, body):
    """Writes the tests; returns their source, what it builds, and the command that does so."""
    framework = FRAMEWORKS[name]
    path = f"sources/{label}_{name}{framework.suffix}"
    output = f"test_{label}.so" if name == "Tine" else f"./{label}_{name}"
    bench.write(path, source(framework, count, body))
    flags = bench.shell(f"pkg-config --cflags --libs {framework.package}").strip()
    return path, output, f"{framework.compiler} -O0 -g {path} -o {output} {flags}"


def commands(bench, label, count, body, names):
    """Builds the tests for each named framework, and returns the commands that run them."""
    built = {}
    for name in names:
        path, output, command = write(bench, name, label, count, body)
        headers = list((bench.build / "include").rglob("*.h")) if name == "Tine" else []
        bench.make(output, [path, *headers], command)
        built[name] = ["runner", output] if name == "Tine" else [output, *FRAMEWORKS[name].options]
    return built
