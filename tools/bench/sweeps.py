"""Failing each allocation in turn: a marker, against Check's loop tests over a counting allocator."""

from toolkit.bench import Bench

LIBRARY = """#include <stdlib.h>
struct node { struct node *next; int value; };
void list_free(struct node *list) {
    for (struct node *next; list; list = next) { next = list->next; free(list); }
}
struct node *list_new(int length) {
    struct node *list = NULL;
    for (int i = 0; i < length; i++) {
        struct node *node = malloc(sizeof *node);
        if (!node) { list_free(list); return NULL; }
        *node = (struct node){list, i};
        list = node;
    }
    return list;
}
"""

DECLARATIONS = "struct node *list_new(int length);\nvoid list_free(struct node *list);\n"

TINE_TEST = """TEST(test_{n}) {{
    struct node *list = list_new({calls});
    ASSERT_EQ(list == NULL, tine_call_failed());
    list_free(list);
}}
"""

# Check is spared the count of blocks that it would need to see a leak without a sanitizer.
CHECK_HEAD = """#include <check.h>
#include <stdlib.h>
static int failing;
void *failing_malloc(size_t size) { return --failing == 0 ? NULL : malloc(size); }
"""

CHECK_TEST = """START_TEST(test_{n}) {{
    failing = _i;
    struct node *list = list_new({calls});
    ck_assert_int_eq(list == NULL, _i > 0);
    list_free(list);
}} END_TEST
"""

CHECK_MAIN = """int main(void) {{
    Suite *suite = suite_create("s");
    TCase *tcase = tcase_create("c");
    {additions}
    suite_add_tcase(suite, tcase);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}}
"""


def tine_command(bench: Bench, label: str, tests: int, calls: int, flags: str) -> list[str]:
    source = f"sources/{label}_tine.c"
    bodies = "".join(TINE_TEST.format(n=n, calls=calls) for n in range(tests))
    bench.write(source, f"#include <tine.h>\nMARK_FILE(fail_allocations);\n{DECLARATIONS}{bodies}")
    return ["runner", bench.suite(source, f"-g -O2 {flags} sources/list.c")]


def check_command(bench: Bench, label: str, tests: int, calls: int, flags: str) -> list[str]:
    source = f"sources/{label}_check.c"
    bodies = "".join(CHECK_TEST.format(n=n, calls=calls) for n in range(tests))
    additions = "".join(f"tcase_add_loop_test(tcase, test_{n}, 0, {calls + 1});" for n in range(tests))
    bench.write(source, CHECK_HEAD + DECLARATIONS + bodies + CHECK_MAIN.format(additions=additions))
    compiler = f"cc -g -O2 {flags}"
    command = (
        f"{compiler} -Dmalloc=failing_malloc -c sources/list.c -o {label}.o && "
        f"{compiler} {source} {label}.o -o {label} $(pkg-config --cflags --libs check)"
    )
    return [bench.make(f"./{label}", [source, "sources/list.c"], command)]


def compare(bench: Bench, title: str, tests: int, check_tests: int, calls: int = 200, flags: str = "") -> None:
    """Check's time is the same for each test, and runs to minutes; so it gets `check_tests`, and is scaled."""
    label = f"{tests}_of_{calls}{'_asan' if flags else ''}"
    commands = {
        "Tine": tine_command(bench, label, tests, calls, flags),
        "Check": check_command(bench, label, check_tests, calls, flags),
    }
    times = bench.time(commands, runs=1)
    times["Check"] *= tests / check_tests
    bench.ratio(f"{title} (Check scaled from {check_tests})", times, "Check", "10x")


def run(bench: Bench) -> None:
    bench.write("sources/list.c", LIBRARY)
    compare(bench, "50 tests of 200 allocations", 50, 5)
    compare(bench, "The same under ASan", 50, 1, flags="-fsanitize=address")
    compare(bench, "500 tests of 200", 500, 5)
    compare(bench, "5 tests of 2,000", 5, 1, calls=2000)
