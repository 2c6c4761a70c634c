"""Work of the usual shape: cases that use a real library, a data file and lazy set-up."""

import json
import os
import shutil

from toolkit import peers
from toolkit.bench import Bench

FILES = 25
CASES_IN_A_FILE = 12
SANITIZERS = "-fsanitize=address,undefined"

HELPERS = r"""
#include <jansson.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
static unsigned *crc_table;
static void make_crc_table(void) {
    crc_table = malloc(256 * sizeof *crc_table);
    for (unsigned i = 0; i < 256; i++) {
        crc_table[i] = i;
        for (int bit = 0; bit < 8; bit++) crc_table[i] = crc_table[i] >> 1 ^ (crc_table[i] & 1) * 0xedb88320;
    }
}
static unsigned crc(const char *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_crc_table);
    unsigned sum = ~0U;
    for (; *text; text++) sum = sum >> 8 ^ crc_table[(sum ^ *text) & 255];
    return ~sum;
}
"""

# jansson seeds its tables from /dev/urandom when it first makes an object.
BODIES = (
    'json_t *all = json_load_file("people.json", 0, NULL); '
    'json_t *id = json_object_get(json_array_get(all, {n} % 4), "id"); '
    "{equal}(json_integer_value(id), {n} % 4); json_decref(all);",
    'json_t *made = json_pack("{{s:i,s:[s,b]}}", "n", {n}, "list", "text", 1); '
    "char *text = json_dumps(made, JSON_SORT_KEYS); json_t *read = json_loads(text, 0, NULL); "
    "{equal}(json_equal(made, read), 1); free(text); json_decref(made); json_decref(read);",
    "time_t then = 86400L * (400 + {n}); char day[32]; "
    '{equal}(strftime(day, sizeof day, "%F", localtime(&then)), 10);',
    '{equal}(crc("123456789") == 0xcbf43926, 1); {equal}(crc("case {n}") != crc("case"), 1);',
)

PEOPLE = [{"id": n, "name": f"Person {n}", "tags": ["a", "b"], "height": 1.5 + n / 10} for n in range(4)]


def source(name: str, count: int, bodies: tuple[str, ...]) -> str:
    return str(peers.source(peers.FRAMEWORKS[name], count, *bodies, helpers=HELPERS if bodies is BODIES else ""))


def build(bench: Bench, name: str, label: str, text: str, flags: str) -> str:
    """Returns the suite or the program."""
    path = f"sources/{label}_{name}.c"
    bench.write(path, text)
    package = peers.FRAMEWORKS[name].package
    if name == "Tine":
        return str(bench.suite(path, f"-g {flags}", f"{package} jansson"))
    program = f"./{path[:-2]}"
    command = f"cc -g {flags} {path} -o {program} $(pkg-config --cflags --libs {package} jansson)"
    return str(bench.make(program, [path], command))


def many_files(bench: Bench, title: str, label: str, flags: str) -> None:
    suite, program = (
        build(bench, name, label, source(name, CASES_IN_A_FILE, BODIES), flags) for name in ("Tine", "cmocka")
    )
    os.makedirs(label, exist_ok=True)
    tests = ""
    for n in range(FILES):
        shutil.copy(suite, f"{label}/test_{n}.so")
        shutil.copy(program, f"{label}/cmocka_{n}")
        tests += f"add_test(t{n} cmocka_{n})\nset_tests_properties(t{n} PROPERTIES WORKING_DIRECTORY ..)\n"
    bench.write(f"{label}/CTestTestfile.cmake", tests.replace(" cmocka_", f" {bench.folder}/{label}/cmocka_"))
    ctest = ["ctest", "--test-dir", label, f"-j{len(os.sched_getaffinity(0))}"]
    bench.ratio(title, bench.time({"Tine": ["runner", label], "ctest": ctest}), "ctest", "2x")


def one_file(bench: Bench, title: str, label: str, bodies: tuple[str, ...], flags: str, target: str) -> None:
    suite, program = (build(bench, name, label, source(name, 1000, bodies), flags) for name in ("Tine", "Check"))
    # Under a sanitizer, Check takes seconds.
    times = {**bench.time({"Tine": ["runner", suite]}), **bench.time({"Check": [program]}, runs=1)}
    bench.ratio(title, times, "Check", target)


def without_forks(bench: Bench, title: str, count: int) -> None:
    label = f"nofork_{count}"
    program = build(bench, "Check", label, source("Check", count, BODIES), SANITIZERS)
    suite = bench.suite(f"{program}.c", f"-g {SANITIZERS}", "tine-check jansson")
    prefix = ["env", "CK_FORK=no"]
    bench.ratio(title, bench.time({"Tine": [*prefix, "runner", suite], "Check": [*prefix, program]}), "Check", "1x")


def run(bench: Bench) -> None:
    bench.write("people.json", json.dumps(PEOPLE, indent=2))
    quiet = (peers.NO_SYSTEM_CALL,)
    many_files(bench, "25 files of 12 cases; cmocka under ctest", "files", "")
    many_files(bench, "The same under ASan and UBSan", "files_asan", SANITIZERS)
    one_file(bench, "1,000 such cases in one file", "real", BODIES, "", "10x")
    one_file(bench, "The same under ASan and UBSan", "real_asan", BODIES, SANITIZERS, "20x")
    one_file(bench, "1,000 quiet cases under ASan and UBSan", "quiet_asan", quiet, SANITIZERS, "40x")
    one_file(bench, "1,000 quiet cases with --coverage", "quiet_coverage", quiet, "--coverage", "20x")
    without_forks(bench, "12 Check tests, CK_FORK=no, ASan and UBSan", CASES_IN_A_FILE)
    without_forks(bench, "300 of them", 300)
