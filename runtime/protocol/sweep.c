#include "runtime/protocol/sweep.h"

#include "runtime/support/text.h"

#include <limits.h>

_Static_assert(SWEPT_NONE < sizeof(function_set) * CHAR_BIT, "each function has a bit");

#define DESCRIBE(name, families) {#name, families},
static const struct {
    const char *name;
    unsigned families;
} functions[] = {SWEPT_FUNCTIONS(DESCRIBE)};

const char *swept_name(enum swept_function function) {
    return function < SWEPT_NONE ? functions[function].name : "";
}

function_set swept_functions(enum call_family family, const char *name) {
    function_set set = 0;
    for (enum swept_function i = 0; i < SWEPT_NONE; i++) {
        if (functions[i].families & family && (!name || text_equal(name, functions[i].name))) {
            set |= function_set_of(i);
        }
    }
    return set;
}
