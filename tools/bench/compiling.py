"""What the macros cost the compiler, and a hot loop."""

from toolkit import peers

LOOP = """#include <stdlib.h>
#include <tine.h>
enum { COUNT = 4096, ROUNDS = 200000 };
NUMBER left[COUNT], right[COUNT];
#define LOOP(name, check) TEST(name) { \\
    for (int round = 0; round < ROUNDS; round++) { \\
        __asm__ volatile("" ::: "memory"); \\
        for (int i = 0; i < COUNT; i++) { check; } } }
LOOP(test_assert, ASSERT_EQ(left[i], right[i]))
LOOP(test_if, if (left[i] != right[i]) abort())
"""


def time_hot_loop(bench, number):
    bench.write(f"test_{number}.c", LOOP.replace("NUMBER", number))
    # Aligned, so that where a loop happens to lie does not decide the result.
    suite = bench.suite(f"test_{number}.c", "-O2 -falign-loops=64")
    times = bench.time({"ASSERT_EQ": ["runner", f"{suite}::test_assert"],
                        "if": ["runner", f"{suite}::test_if"]}, runs=9)
    bench.ratio(f"819 million equal {number}s at -O2", times, "if", "0.83x", own="ASSERT_EQ")


def run(bench):
    commands = {
        name: peers.write(bench, name, "quiet", 2000, peers.NO_SYSTEM_CALL)[2].split()
        for name in ("Tine", "Check", "Criterion", "cmocka")
    }
    times = bench.time(commands)
    bench.ratio("compiling 2,000 tests at -O0 -g", times, "Check", "1x")
    bench.ratio("compiling 2,000 tests at -O0 -g", times, "Criterion", "2x")
    bench.ratio("compiling 2,000 tests at -O0 -g", times, "cmocka", "1x")

    time_hot_loop(bench, "int")
    time_hot_loop(bench, "float")
