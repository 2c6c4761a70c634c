"""Properties: examples a second beside RapidCheck, and the quality of shrinking beside Hypothesis.

Each problem is shrunk from 5 seeds, and by Hypothesis from 1. SEEDS=100 in the environment gives
both that many, which takes Hypothesis about half an hour.
"""

import collections
import json
import os
import re
import sys
from typing import Any

EXAMPLES = 200_000
EXAMPLES_UNDER_ASAN = 1000
TINE_SEEDS = int(os.environ.get("SEEDS", "5"))
PEER_SEEDS = int(os.environ.get("SEEDS", "1"))

ROUND_TRIP = """#include "codec.h"
#include <tine/property.h>

PROPERTY(test_round_trip) {
    int32_t items[MOST_ITEMS];
    size_t count = 0;
    while (tine_any_more("items", MOST_ITEMS)) {
        items[count++] = (int32_t)tine_any_int("item", INT32_MIN, INT32_MAX);
    }
    ASSERT(survives_round_trip(items, count));
}
"""

RAPIDCHECK = """#include "codec.h"
#include <rapidcheck.h>

int main() {
    return !rc::check([] {
        auto count = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, MOST_ITEMS + 1));
        auto items = *rc::gen::container<std::vector<int32_t>>(count, rc::gen::arbitrary<int32_t>());
        RC_ASSERT(survives_round_trip(items.data(), items.size()));
    });
}
"""

# A property's seed comes from its name, so each row of `seed` has another.
SHRINKING = """#include "problems.h"
#include <stdio.h>
#include <tine/property.h>

PARAMS_FROM(const struct problem *, problem) {
    for (const struct problem *next = challenge_problems; next->name; next++) ROW(next->name, next);
    for (const struct problem *next = other_problems; next->name; next++) ROW(next->name, next);
}
PARAMS(int, seed, %s);

PROPERTY(test_problem, problem, seed) {
    if (!problem->holds()) {
        FAIL("%%s\\t%%s", problem->smallest, shown);
    }
}
"""


def measure_speed(bench: Any, sources: str) -> None:
    bench.write("test_plain.c", ROUND_TRIP)
    bench.write("test_asan.c", ROUND_TRIP)
    bench.write("rapid.cpp", RAPIDCHECK)
    plain = bench.suite("test_plain.c", f"-O2 -I{sources}")
    asan = bench.suite("test_asan.c", f"-O2 -g -fsanitize=address -I{sources}")
    bench.make("rapid", ["rapid.cpp"], f"c++ -O2 -I{sources} rapid.cpp -lrapidcheck -o rapid")

    times = bench.time({
        "Tine": ["runner", f"--examples={EXAMPLES}", plain],
        "RapidCheck": ["env", f"RC_PARAMS=max_success={EXAMPLES}", "./rapid"],
    })
    bench.ratio(f"{EXAMPLES:,} round trips of a list", times, "RapidCheck", "1x")

    command = ["runner", f"--examples={EXAMPLES_UNDER_ASAN}", asan]
    times = bench.time({"Tine": command, "--isolate=fork": [*command, "--isolate=fork"]})
    bench.ratio(f"{EXAMPLES_UNDER_ASAN} of them under ASan", times, "--isolate=fork", "20x")


def shrink_with_tine(bench: Any, sources: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Returns the pattern of each problem's smallest example, and the examples that were shown."""
    bench.write("test_shrinking.c", SHRINKING % ", ".join(map(str, range(TINE_SEEDS))))
    bench.shell("rm -rf .tine_cache test_shrinking.so")
    suite = bench.suite("test_shrinking.c", f"-O2 -I{sources} {sources}/problems.c")
    bench.shell(f"runner {suite} --json shrinking.json; test $? = 1")
    patterns = {}
    examples = collections.defaultdict(list)
    with open("shrinking.json") as report:
        for event in map(json.loads, report):
            if event["event"] == "result" and event["outcome"] == "FAILED":
                name = re.split(r"[\[-]", event["name"])[1]
                patterns[name], _, example = event["reason"].partition("\t")
                examples[name].append(example)
    return patterns, examples


def shrink_with_hypothesis(bench: Any, sources: str) -> dict[str, list[str]]:
    examples = collections.defaultdict(list)
    output = bench.shell(f"{sys.executable} -B {sources}/hypothesis_problems.py {PEER_SEEDS}")
    for line in output.splitlines():
        name, _, example = line.partition("\t")
        examples[name].append(example)
    return examples


def count_matches(pattern: str, examples: list[str]) -> int:
    return sum(re.search(pattern, example) is not None for example in examples)


def run(bench: Any) -> None:
    sources = str(bench.checkout / "tools/bench/properties")
    measure_speed(bench, sources)
    patterns, own = shrink_with_tine(bench, sources)
    for name, peer in shrink_with_hypothesis(bench, sources).items():
        pattern = patterns[name]
        bench.figure(f"smallest example of {name}",
                     f"Tine {count_matches(pattern, own[name])} of {TINE_SEEDS}, "
                     f"Hypothesis {count_matches(pattern, peer)} of {PEER_SEEDS}")
