#include "harness/property/example.h"

#include "runtime/support/map.h"

#include <ctype.h>
#include <inttypes.h>

/* Labels such as "x1" and "x2" name things of one kind. */
static uint64_t hash_label(const char *label) {
    uint64_t hash = 0;
    for (; *label; label++) {
        hash = isdigit((unsigned char)*label) ? hash : hash_bytes(hash, label, 1);
    }
    return hash;
}

static void read_choice(struct example *example, enum choice_kind kind, struct wire *in) {
    struct choice choice = {.is_shape = kind == CHOICE_SHAPE};
    choice.low = choice_get(in);
    choice.high = choice_get(in);
    choice.value = choice_get(in);
    in->broken |= choice.value < choice.low || choice.value > choice.high;
    if (!in->broken) {
        LIST_ADD(&example->arena, &example->choices, choice);
    }
}

/* Its choices are those from `first` on. The first has a role of its own: a length, or a form. */
static void read_draw(struct example *example, enum draw_kind kind, size_t first, struct wire *in) {
    struct draw draw = {.kind = kind};
    draw.label = wire_string(in);
    draw.result = wire_bytes(in);
    in->broken |= first == example->choices.count;
    if (in->broken) {
        return;
    }
    uint32_t role = (uint32_t)hash_label(draw.label) + 2 * kind;
    for (size_t i = first; i < example->choices.count; i++) {
        example->choices.items[i].role = role + (i > first);
        draw.last_choice = example->choices.items[i];
    }
    LIST_ADD(&example->arena, &example->draws, draw);
}

struct example example_read(struct tine_text record) {
    struct example example = {0};
    struct wire in = wire_over(arena_copy(&example.arena, record.bytes, record.size), record.size);
    size_t first = 0;
    while (in.next < in.end && !in.broken) {
        uint64_t kind = wire_number(&in);
        if (kind < CHOICE_KIND_COUNT) {
            read_choice(&example, (enum choice_kind)kind, &in);
        } else if (kind < DRAW_KIND_END) {
            read_draw(&example, (enum draw_kind)kind, first, &in);
            first = example.choices.count;
        } else {
            in.broken = true;
        }
    }
    return example;
}

void example_dispose(struct example *example) {
    arena_dispose(&example->arena);
    *example = (struct example){0};
}

uint64_t choice_distance(const struct choice *choice) {
    uint64_t difference = (uint64_t)choice->value - (uint64_t)choice_simplest(choice);
    return choice->value < 0 ? -difference : difference;
}

int choices_compare(const struct choice *left, const struct choice *right, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t left_distance = choice_distance(&left[i]);
        uint64_t right_distance = choice_distance(&right[i]);
        if (left_distance != right_distance) {
            return left_distance < right_distance ? -1 : 1;
        }
        if (left_distance > 0 && (left[i].value < 0) != (right[i].value < 0)) {
            return left[i].value < 0 ? 1 : -1;
        }
    }
    return 0;
}

bool example_is_smaller(const struct example *example, const struct example *other) {
    size_t count = example->choices.count;
    if (count != other->choices.count) {
        return count < other->choices.count;
    }
    return choices_compare(example->choices.items, other->choices.items, count) < 0;
}

void example_add_code(struct buffer *out, const struct example *example) {
    size_t count = example->choices.count;
    while (count > 0 && choice_distance(&example->choices.items[count - 1]) == 0) {
        count--;
    }
    buffer_format(out, "%" PRId64, count > 0 ? example->choices.items[0].value : 0);
    for (size_t i = 1; i < count; i++) {
        buffer_format(out, ",%" PRId64, example->choices.items[i].value);
    }
}
