/* A list has a choice before each item, and one after the last: whether there is another. So an
 * item can be cut out of an example, and the rest means what it did. */
#include "runtime/case/case.h"
#include "runtime/property/choices.h"

#include <tine/property.h>

enum {
    DEEPEST_NESTING = 100
};

struct list {
    const void *loop;
    const char *frame;
    uint32_t turns;
    uint32_t proposed_turns;
};

/* The lists that have begun and not ended, outermost first. */
static struct {
    uint64_t serial; /* of their order */
    uint32_t depth;
    struct list lists[DEEPEST_NESTING];
} open;

/* A loop that was left by `break` or `return` is over once one around it goes on. */
static struct list *find_list(const void *loop, const char *frame) {
    if (open.serial != current.order.serial) {
        open.serial = current.order.serial;
        open.depth = 0;
    }
    while (open.depth > 0 && open.lists[open.depth - 1].frame < frame) {
        open.depth--;
    }
    for (uint32_t i = open.depth; i > 0 && open.lists[i - 1].frame == frame; i--) {
        if (open.lists[i - 1].loop == loop) {
            open.depth = i;
            return &open.lists[i - 1];
        }
    }
    return NULL;
}

static struct list *begin_list(struct chance *chance, size_t most, const void *loop,
                               const char *frame) {
    if (open.depth == DEEPEST_NESTING) {
        example_outgrown();
    }
    bool is_enough =
        open.depth > 0 && (chance->choices > chance->budget || open.depth >= DEEPEST_NESTING / 2);
    size_t turns = is_enough ? 0 : chance_length(chance, most);
    open.lists[open.depth] = (struct list){loop, frame, 0, (uint32_t)turns};
    return &open.lists[open.depth++];
}

bool tine_take_turn(const char *label, size_t most, const void *loop, const void *frame) {
    struct chance *chance = draw_begin("tine_any_more", label);
    struct list *list = find_list(loop, frame);
    list = list ? list : begin_list(chance, most, loop, frame);
    struct turn turn = {open.depth - 1, list->turns++};
    bool is_taken = choose(CHOICE_SHAPE, 0, turn.number < most, turn.number < list->proposed_turns);
    if (!is_taken) {
        open.depth--;
    }
    draw_end(DRAW_TURN, label, &turn, sizeof turn);
    return is_taken;
}
