#include "harness/plan/programs.h"

struct seat {
    const struct tine_case *test;
    uintptr_t suite;
    uint64_t series;
    size_t index; /* in a series that keeps its order; else 0 */
    size_t place;
};

static int compare_seats(const void *left, const void *right) {
    const struct seat *a = left;
    const struct seat *b = right;
    int order = ORDER_OF(a->suite, b->suite);
    order = order ? order : ORDER_OF(a->series, b->series);
    order = order ? order : ORDER_OF(a->index, b->index);
    return order ? order : ORDER_OF(a->place, b->place);
}

void programs_restore_order(const struct tine_run *run) {
    struct arena scratch = {0};
    LIST(struct seat) places = {0};
    LIST(struct seat) cases = {0};
    for (size_t i = 0; i < run->case_count; i++) {
        const struct test *test = case_from_public(run->cases[i])->test;
        const struct series *series = test->listed.series;
        if (series && (series->keeps_order || test->suite->program->series.count > 1)) {
            size_t index = series->keeps_order ? test->listed.index : 0;
            uintptr_t suite = (uintptr_t)test->suite;
            LIST_ADD(&scratch, &places, {NULL, suite, 0, 0, i});
            LIST_ADD(&scratch, &cases, {run->cases[i], suite, series->number, index, i});
        }
    }
    LIST_SORT(&places, compare_seats);
    LIST_SORT(&cases, compare_seats);
    for (size_t i = 0; i < cases.count; i++) {
        run->cases[places.items[i].place] = cases.items[i].test;
    }
    arena_dispose(&scratch);
}
