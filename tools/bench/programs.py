"""Test executables as CMake builds them: the runner against CTest, two at a time."""

from toolkit import peers
from toolkit.bench import Bench

PROGRAMS = 24
TESTS_IN_EACH = 16
GOOGLE_TESTS = 500

HEAD = """cmake_minimum_required(VERSION 3.18)
project(programs {language})
enable_testing()
"""

CMOCKA = """foreach(number RANGE 1 {count})
  add_executable(test_${{number}} tests.c)
  target_link_libraries(test_${{number}} cmocka)
  add_test(NAME test_${{number}} COMMAND test_${{number}})
endforeach()
"""

GOOGLETEST = """find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(test_all tests.cpp)
target_link_libraries(test_all GTest::gtest_main)
gtest_discover_tests(test_all)
"""


def build(bench: Bench, label: str, framework: str, count: int, rules: str, flags: str) -> str:
    kind = peers.FRAMEWORKS[framework]
    language = "C" if kind.suffix == ".c" else "CXX"
    inputs = [f"{label}/tests{kind.suffix}", f"{label}/CMakeLists.txt"]
    bench.write(inputs[0], peers.source(kind, count, peers.NO_SYSTEM_CALL))
    bench.write(inputs[1], HEAD.format(language=language) + rules)
    folder = f"{label}/build"
    command = f"cmake -S {label} -B {folder} -DCMAKE_{language}_FLAGS='{flags}' && cmake --build {folder}"
    bench.make(f"{folder}/built", inputs, f"{command} && touch {folder}/built")
    return folder


def compare(bench: Bench, title: str, folder: str, target: str) -> None:
    commands = {"Tine": ["runner", "-j2", folder], "CTest": ["ctest", "-j2", "--test-dir", folder]}
    bench.ratio(title, bench.time(commands, runs=9), "CTest", target)


def run(bench: Bench) -> None:
    rules = CMOCKA.format(count=PROGRAMS)
    plain = build(bench, "plain", "cmocka", TESTS_IN_EACH, rules, "-g")
    compare(bench, f"{PROGRAMS} cmocka programs of {TESTS_IN_EACH} tests", plain, "1x")
    checked = build(bench, "asan", "cmocka", TESTS_IN_EACH, rules, "-g -fsanitize=address")
    compare(bench, "The same under ASan", checked, "1x")
    google = build(bench, "google", "googletest", GOOGLE_TESTS, GOOGLETEST, "-g")
    compare(bench, f"{GOOGLE_TESTS} tests of googletest, discovered", google, "5x")
