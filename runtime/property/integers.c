/* Integers, booleans, and a choice among values. */
#include "runtime/case/case.h"
#include "runtime/property/choices.h"

#include <inttypes.h>
#include <tine/property.h>

static int64_t choose_integer(struct chance *chance, int64_t low, int64_t high) {
    return choose(CHOICE_VALUE, low, high, chance_integer(chance, low, high));
}

int64_t tine_any_int(const char *label, int64_t low, int64_t high) {
    struct chance *chance = draw_begin("tine_any_int", label);
    if (low > high) {
        case_misuse("tine_any_int: the range of '%s', from %" PRId64 " to %" PRId64
                    ", is empty\nFor bounds above INT64_MAX, call tine_any_uint.",
                    label, low, high);
    }
    int64_t value = choose_integer(chance, low, high);
    draw_end(DRAW_INT, label, NULL, 0);
    return value;
}

/* A choice has 63 bits above 0, so a wider range takes another for the top bit. */
uint64_t tine_any_uint(const char *label, uint64_t low, uint64_t high) {
    struct chance *chance = draw_begin("tine_any_uint", label);
    if (low > high) {
        case_misuse("tine_any_uint: the range of '%s', from %" PRIu64 " to %" PRIu64 ", is empty",
                    label, low, high);
    }
    uint64_t top = 0;
    if (high > INT64_MAX) {
        top = (uint64_t)choose(CHOICE_VALUE, low > INT64_MAX, 1, chance_one_in(chance, 3)) << 63;
    }
    int64_t rest_low = low > top ? (int64_t)(low - top) : 0;
    int64_t rest_high = high - top > INT64_MAX ? INT64_MAX : (int64_t)(high - top);
    uint64_t value = top + (uint64_t)choose_integer(chance, rest_low, rest_high);
    draw_end(DRAW_UINT, label, &value, sizeof value);
    return value;
}

bool tine_any_bool(const char *label) {
    bool value = choose_integer(draw_begin("tine_any_bool", label), 0, 1);
    draw_end(DRAW_BOOL, label, NULL, 0);
    return value;
}

size_t tine_pick(const char *label, size_t count, const char *spelling) {
    struct chance *chance = draw_begin("ANY_OF", label);
    if (count == 0) {
        case_misuse("ANY_OF: there are no values for '%s'", label);
    }
    size_t index = (size_t)choose_integer(chance, 0, (int64_t)count - 1);
    draw_end(DRAW_PICK, label, spelling, strlen(spelling));
    return index;
}
