#include "runtime/coverage/libgcov.h"

#include <stddef.h>

enum {
    FEWEST_KINDS = 8,
    MOST_KINDS = 16,
    MOST_FUNCTIONS = 1 << 20
};

struct gcov_array {
    uint32_t count;
    int64_t *values;
};

struct gcov_function {
    const struct gcov_unit *unit; /* another one, if the linker kept that one's copy */
    uint32_t identity[3];
    struct gcov_array arrays[]; /* one for each kind in use; the first counts arcs */
};

/* `words` holds a merge routine or NULL for each kind of counter, then the number of functions and
 * their address. The number of kinds changes from one gcc to the next. */
struct gcov_unit {
    uint32_t version;
    const struct gcov_unit *next;
    uintptr_t stamp;
    const char *file;
    uintptr_t words[];
};

/* The number of functions is the first word that is neither NULL nor large enough for an address.
 */
static size_t count_kinds(const struct gcov_unit *unit) {
    for (size_t kinds = FEWEST_KINDS; kinds <= MOST_KINDS; kinds++) {
        if (unit->words[kinds] != 0 && unit->words[kinds] < MOST_FUNCTIONS) {
            return kinds;
        }
    }
    return 0;
}

/* Pages that hold only zeros stay shared with the parent. */
static void reset_array(const struct gcov_array *array) {
    for (uint32_t i = 0; i < array->count; i++) {
        if (array->values[i] != 0) {
            array->values[i] = 0;
        }
    }
}

static void reset_unit(const struct gcov_unit *unit) {
    size_t kinds = unit->words[0] ? count_kinds(unit) : 0;
    if (kinds == 0) {
        return;
    }
    size_t arrays = 0;
    for (size_t i = 0; i < kinds; i++) {
        arrays += unit->words[i] != 0;
    }
    const struct gcov_function *const *functions = (const void *)unit->words[kinds + 1];
    for (size_t i = 0; i < unit->words[kinds]; i++) {
        for (size_t j = 0; functions[i] && functions[i]->unit == unit && j < arrays; j++) {
            reset_array(&functions[i]->arrays[j]);
        }
    }
}

bool libgcov_is_known(const struct gcov_root *root) {
    for (; root; root = root->next) {
        for (const struct gcov_unit *unit = root->units; unit; unit = unit->next) {
            if (unit->words[0] && count_kinds(unit) == 0) {
                return false;
            }
        }
    }
    return true;
}

void libgcov_reset(const struct gcov_root *root) {
    for (; root; root = root->next) {
        for (const struct gcov_unit *unit = root->units; unit; unit = unit->next) {
            reset_unit(unit);
        }
    }
}
