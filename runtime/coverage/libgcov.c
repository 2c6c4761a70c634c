#include "runtime/coverage/libgcov.h"

#include "runtime/coverage/bank.h"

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

typedef void array_visitor(const struct gcov_array *array, void *context);

/* Returns how many kinds of counter the unit uses. */
static size_t visit_unit(const struct gcov_unit *unit, array_visitor *visit, void *context) {
    size_t kinds = unit->words[0] ? count_kinds(unit) : 0;
    if (kinds == 0) {
        return 0;
    }
    size_t arrays = 0;
    for (size_t i = 0; i < kinds; i++) {
        arrays += unit->words[i] != 0;
    }
    const struct gcov_function *const *functions = (const void *)unit->words[kinds + 1];
    for (size_t i = 0; i < unit->words[kinds]; i++) {
        for (size_t j = 0; functions[i] && functions[i]->unit == unit && j < arrays; j++) {
            visit(&functions[i]->arrays[j], context);
        }
    }
    return arrays;
}

/* Returns whether only arcs are counted. */
static bool visit_roots(const struct gcov_root *root, array_visitor *visit, void *context) {
    bool has_only_arcs = true;
    for (; root; root = root->next) {
        for (const struct gcov_unit *unit = root->units; unit; unit = unit->next) {
            has_only_arcs &= visit_unit(unit, visit, context) <= 1;
        }
    }
    return has_only_arcs;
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

static void reset_array(const struct gcov_array *array, void *context) {
    (void)context;
    count_array_zero(&(struct count_array){array->values, array->count});
}

void libgcov_reset(const struct gcov_root *root) {
    visit_roots(root, reset_array, NULL);
}

static void list_array(const struct gcov_array *array, void *arrays) {
    struct count_array listed = {array->values, array->count};
    buffer_add(arrays, &listed, sizeof listed);
}

bool libgcov_list(struct buffer *arrays, const struct gcov_root *root) {
    return visit_roots(root, list_array, arrays);
}
