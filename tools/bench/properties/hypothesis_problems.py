"""Usage: hypothesis_problems.py SEEDS. The problems of problems.c, for Hypothesis.

Prints a line for each problem and seed: the name, a tab, and the example that was shrunk to.
"""

import sys
from collections.abc import Callable
from typing import Any

from hypothesis import HealthCheck, assume, given, seed, settings
from hypothesis import strategies as st

INT32_MAX = 2**31 - 1
# Hypothesis shrinks its unbounded integers best, so it gets those where the bounds do not matter.
INTEGERS = st.lists(st.integers(), max_size=100)


def show(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return "(" + " ".join(show(part) for part in value) + ")"
    return "-" if value is None else str(value)


def show_each(lists: Any) -> str:
    return "".join(show(part) for part in lists)


def show_bare(pair: Any) -> str:
    return show(pair)[1:-1]


def sum16(items: list[int]) -> int:
    return (sum(items) + 2**15) % 2**16 - 2**15


def bound5(lists: Any) -> bool:
    return sum16(sum(lists, [])) < 5 * 256


def terms(depth: int) -> Any:
    literals = st.integers()
    if depth == 6:
        return literals
    inner = terms(depth + 1)
    return literals | st.tuples(inner, st.just("+"), inner) | st.tuples(inner, st.just("/"), inner)


def evaluate(term: Any) -> int | None:
    if isinstance(term, int):
        return term
    assume(term[1:] != ("/", 0))
    left, right = evaluate(term[0]), evaluate(term[2])
    if left is None or right is None or (term[1], right) == ("/", 0):
        return None
    return left + right if term[1] == "+" else int(left / right)


def difference_is_outside(least: int, most: int) -> Callable[[Any], bool]:
    return lambda pair: pair[0] < 10 or not least <= abs(pair[0] - pair[1]) <= most


def coupling(items: list[int]) -> bool:
    assume(all(item < len(items) for item in items))
    return all(other == index or items[other] != index for index, other in enumerate(items))


@st.composite
def heaps(draw: Any, least: int = 0, depth: int = 0) -> Any:
    if depth == 5 or not draw(st.booleans()):
        return None
    key = draw(st.integers(least, INT32_MAX))
    return (key, draw(heaps(key, depth + 1)), draw(heaps(key, depth + 1)))


def merge(first: Any, second: Any) -> Any:
    if not first or not second:
        return first or second
    top, other = (first, second) if first[0] <= second[0] else (second, first)
    return (top[0], merge(top[2], other), top[1])


def keys(heap: Any) -> list[int]:
    return [heap[0], *keys(heap[2]), *keys(heap[1])] if heap else []


def binary_heap(heap: Any) -> bool:
    listed = [heap[0], *keys(merge(heap[1], heap[2]))] if heap else []
    return listed == sorted(listed)


def long_ascent(items: list[int]) -> bool:
    return not any(a < b < c < d for a, b, c, d in zip(items, items[1:], items[2:], items[3:]))


def ring_queue(steps: list[int | None]) -> bool:
    held, has_popped = 0, False
    for step in steps:
        if step is not None and held == 3 and has_popped:
            return False
        has_popped |= step is None and held > 0
        held = max(held - 1, 0) if step is None else min(held + 1, 3)
    return True


def show_steps(steps: list[int | None]) -> str:
    return "".join("pop " if step is None else f"push {step} " for step in steps)


def overlapping_ranges(ranges: list[tuple[int, int]]) -> bool:
    return not any(first[0] < second[0] < first[1] < second[1]
                   for index, first in enumerate(ranges) for second in ranges[index + 1:])


def exactly(count: int, items: Any) -> Any:
    return st.lists(items, min_size=count, max_size=count)


SHORTS = st.lists(st.integers(-(2**15), 2**15 - 1), max_size=10).filter(lambda x: sum16(x) < 256)
NESTED = st.lists(INTEGERS, max_size=100)
PAIRS = st.tuples(st.integers(1, INT32_MAX), st.integers(1, INT32_MAX))
MEMBERS = INTEGERS.filter(bool).flatmap(lambda x: st.tuples(st.just(x), st.sampled_from(x)))
RANGES = st.tuples(st.integers(0, 1000), st.integers(1, 50)).map(lambda x: (x[0], x[0] + x[1]))
GRIDS = st.tuples(st.integers(1, 6), st.integers(1, 6)).flatmap(
    lambda size: exactly(size[0], exactly(size[1], st.integers(0, 99))))

# The strategy, whether the property holds, and how an example is shown.
PROBLEMS: dict[str, tuple[Any, Callable[[Any], bool], Callable[[Any], str]]] = {
    "reverse": (INTEGERS, lambda items: items == items[::-1], show),
    "bound5": (st.tuples(*[SHORTS] * 5), bound5, show_each),
    "large_union_list": (NESTED, lambda lists: len(set(sum(lists, []))) <= 4, show_each),
    "nested_lists": (NESTED, lambda lists: sum(map(len, lists)) <= 10, show_each),
    "calculator": (terms(0), lambda term: evaluate(term) is not None, show),
    "length_list": (st.integers(1, 100).flatmap(lambda n: exactly(n, st.integers(0, 1000))),
                    lambda items: max(items) < 900, show),
    "difference_zero": (PAIRS, difference_is_outside(0, 0), show_bare),
    "difference_small": (PAIRS, difference_is_outside(1, 4), show_bare),
    "difference_one": (PAIRS, difference_is_outside(1, 1), show_bare),
    "coupling": (st.lists(st.integers(0, 10), max_size=100), coupling, show),
    "deletion": (MEMBERS, lambda pair: pair[0].count(pair[1]) == 1, show_bare),
    "distinct": (INTEGERS, lambda items: len(set(items)) < 3, show),
    "binary_heap": (heaps(), binary_heap, show),
    "large_sum": (st.lists(st.integers(0, 100), max_size=100), lambda x: sum(x) < 250, show),
    "long_ascent": (st.lists(st.integers(0, 1000), max_size=100), long_ascent, show),
    "large_product": (st.tuples(*[st.integers(0, 1000)] * 2), lambda x: x[0] * x[1] < 5000,
                      show_bare),
    "remainder_of_seven": (st.integers(0, INT32_MAX), lambda x: x < 1000 or x % 7 != 3, show),
    "bracketed_text": (st.text(max_size=50), lambda text: "]" not in text.partition("[")[2],
                       lambda text: ascii(text)[1:-1]),
    "ring_queue": (st.lists(st.integers(0, 255) | st.none(), max_size=100), ring_queue, show_steps),
    "grid_diagonal": (GRIDS, lambda rows: all(row[at] < 50 for at, row in enumerate(rows)
                                              if 0 < at < len(row)), show_each),
    "overlapping_ranges": (st.lists(RANGES, max_size=100), overlapping_ranges, show_each),
    "checksum": (st.lists(st.integers(0, 255), max_size=100),
                 lambda items: len(items) < 2 or items[0] < 10 or sum(items) % 32 != 5, show),
    "two_flags": (st.integers(0, 2**63 - 1), lambda flags: flags & 0x100400 != 0x100400, show),
}


def shrink(name: str, number: int) -> str:
    strategy, holds, describe = PROBLEMS[name]
    shown = "never failed"

    @seed(number)
    @settings(max_examples=1000, database=None, deadline=None,
              suppress_health_check=list(HealthCheck))
    @given(strategy)
    def check(value: Any) -> None:
        nonlocal shown
        if not holds(value):
            shown = describe(value)
            raise AssertionError

    try:
        check()
    except AssertionError:
        pass
    return shown


def main() -> None:
    for name in PROBLEMS:
        for number in range(int(sys.argv[1])):
            print(f"{name}\t{shrink(name, number)}", flush=True)


if __name__ == "__main__":
    main()
