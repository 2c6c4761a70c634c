#include "harness/property/draft.h"

#include <sys/param.h>

void draft_cut(struct draft *draft, size_t from, size_t to) {
    memset(draft->is_cut + from, true, to - from);
}

bool draft_is_alike(const struct draft *draft, size_t left, size_t right) {
    return draft->original[left].role == draft->original[right].role;
}

size_t draft_next_alike(const struct draft *draft, size_t at) {
    size_t next = at + 1;
    while (next < draft->count && !draft_is_alike(draft, at, next)) {
        next++;
    }
    return next;
}

bool draft_has_role_of(const struct draft *draft, size_t from, size_t to, size_t at) {
    while (from < to && !draft_is_alike(draft, from, at)) {
        from++;
    }
    return from < to;
}

size_t draft_end_of_items(const struct draft *draft, size_t from, size_t items) {
    size_t size = 1;
    for (; items > 0; items--) {
        size_t next = draft_next_alike(draft, from);
        if (next == draft->count) {
            return items == 1 ? MIN(from + size, next) : 0;
        }
        size = next - from;
        from = next;
    }
    return from;
}

bool draft_can_simplify(const struct draft *draft, size_t at) {
    return choice_distance(&draft->original[at]) > 0;
}

void draft_lower(struct draft *draft, size_t at, uint64_t amount) {
    const struct choice *choice = &draft->original[at];
    __int128 step = MIN(amount, choice_distance(choice));
    draft->values[at] = (int64_t)(choice->value + (choice->value < 0 ? step : -step));
}
