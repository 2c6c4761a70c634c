#include "harness/plan/programs.h"

#include "harness/plan/resources.h"

#include <stdlib.h>

/* Each stands on a branch of its own, out of the way of the suite's other tests. */
static const struct resource *new_resource(struct planner *planner, const struct resource *needed,
                                           struct resource model) {
    struct buffer step = {0};
    buffer_reserve(&step, 0);
    if (model.runs_main) {
        wire_end(&step, wire_begin(&step, STEP_MAIN));
    }
    model.module = needed->module;
    model.home = needed->module;
    model.is_varied = true;
    LIST_ADD(lasting, &model.needs, needed);
    return resource_new(planner, model, &step);
}

const struct resource *resource_for_main(struct planner *planner, const struct home *home) {
    const struct module *suite = home->module;
    struct resource model = {.name = suite->shown, .runs_main = !suite->program->is_in_process};
    return new_resource(planner, home->loading, model);
}

void programs_add_resources(struct planner *planner, struct setup *setup,
                            const struct round *round) {
    struct home *home = home_of(planner, setup->suite, flavour_of(setup->suite));
    if (!home->main) {
        home->main = resource_for_main(planner, home);
    }
    LIST_ADD(lasting, &setup->resources, home->main);
    if (home->main->runs_main) {
        struct resource model = {.name = round->name, .round = round};
        LIST_ADD(lasting, &setup->resources, new_resource(planner, home->main, model));
    }
}

struct seat {
    const struct tine_case *test;
    uintptr_t suite;
    uint64_t round;
    size_t place;
};

static int compare_numbers(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static int compare_seats(const void *left, const void *right) {
    const struct seat *a = left;
    const struct seat *b = right;
    int order = compare_numbers(a->suite, b->suite);
    order = order ? order : compare_numbers(a->round, b->round);
    return order ? order : compare_numbers(a->place, b->place);
}

void programs_restore_order(const struct tine_run *run) {
    struct arena scratch = {0};
    LIST(struct seat) places = {0};
    LIST(struct seat) cases = {0};
    for (size_t i = 0; i < run->case_count; i++) {
        const struct test *test = case_from_public(run->cases[i])->test;
        if (test->turn.round && test->suite->program->rounds.count > 1) {
            uintptr_t suite = (uintptr_t)test->suite;
            LIST_ADD(&scratch, &places, {NULL, suite, 0, i});
            LIST_ADD(&scratch, &cases, {run->cases[i], suite, test->turn.round->number, i});
        }
    }
    if (cases.count > 0) {
        qsort(places.items, places.count, sizeof *places.items, compare_seats);
        qsort(cases.items, cases.count, sizeof *cases.items, compare_seats);
    }
    for (size_t i = 0; i < cases.count; i++) {
        run->cases[places.items[i].place] = cases.items[i].test;
    }
    arena_dispose(&scratch);
}
