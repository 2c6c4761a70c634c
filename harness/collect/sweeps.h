/* What the markers fail_allocations and fail_io ask for. */
#ifndef HARNESS_COLLECT_SWEEPS_H
#define HARNESS_COLLECT_SWEEPS_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"
#include "runtime/protocol/sweep.h"

struct sweep_marks {
    function_set allocations;
    function_set io;
    function_set lasting; /* those under `keep_failing` */
};

/* Whether its arguments are right. */
bool sweep_marker_is_valid(const struct tine_marker *marker);

/* All empty for a test with neither marker. */
struct sweep_marks sweep_marks_of(const struct test *test);

bool sweeps_are_marked(const marker_list *markers);

/* Whether a case with those markers is swept in this run. */
bool sweeps_are_asked(const struct settings *settings, const marker_list *markers);

/* Whether the suite's host must wrap calls. What is selected makes no difference. */
bool sweeps_need_wrappers(const struct settings *settings, const struct module *suite);

#endif
