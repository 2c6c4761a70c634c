#include "runtime/property/choices.h"

#include "runtime/case/answer.h"

#include <tine/property.h>

enum {
    LONGEST_LABEL = 200,
    ENTRY_ROOM = LONGEST_LABEL + 5 * WIRE_LONGEST_NUMBER,
    /* A generator that calls itself may never end, and its stack overflow is no fault of the code
     * under test. */
    DEEPEST_RECURSION = 1000
};

static struct {
    uint64_t serial; /* of its order */
    enum example_source source;
    struct wire given;
    uint64_t most_choices;
    const char *deepest_frame;
    size_t descents; /* how many draws were deeper in the stack than all before them */
    struct chance chance;
} example;

static _Noreturn void end_example(enum example_fate fate) {
    answer_set_number(fate);
    case_stop();
}

void example_outgrown(void) {
    end_example(EXAMPLE_TOO_LARGE);
}

static void open_example(const char *caller) {
    if (!(current.order.flags & ORDER_IS_EXAMPLE)) {
        case_misuse("%s works only in a PROPERTY, or in a function fixture that one uses\n"
                    "A PROPERTY cannot be marked fail_allocations or fail_io.",
                    caller);
    }
    if (example.serial == current.order.serial) {
        return;
    }
    struct wire question = wire_over(current.order.question.bytes, current.order.question.size);
    example.serial = current.order.serial;
    example.source = (enum example_source)wire_number(&question);
    example.most_choices = example.source != EXAMPLE_RANDOM ? wire_number(&question) : UINT64_MAX;
    example.given = question;
    example.deepest_frame = __builtin_frame_address(0);
    example.descents = 0;
    uint64_t seed = wire_number(&question);
    chance_open(&example.chance, seed, wire_number(&question));
}

void tine_discard(void) {
    open_example("ASSUME");
    end_example(EXAMPLE_DISCARDED);
}

struct chance *draw_begin(const char *generator, const char *label) {
    open_example(generator);
    if (!label) {
        case_misuse("%s needs a label, but was given NULL", generator);
    }
    const char *frame = __builtin_frame_address(0);
    if (frame < example.deepest_frame) {
        example.deepest_frame = frame;
        if (++example.descents > DEEPEST_RECURSION) {
            example_outgrown();
        }
    }
    return &example.chance;
}

static void record(const void *bytes, size_t size) {
    if (!answer_add(bytes, size)) {
        example_outgrown();
    }
}

static bool has_choices_left(void) {
    return example.given.next < example.given.end;
}

int64_t choose(enum choice_kind kind, int64_t low, int64_t high, int64_t proposal) {
    int64_t wanted = example.source != EXAMPLE_RANDOM ? choice_get(&example.given) : proposal;
    int64_t value = choice_within(wanted, low, high);
    if (example.source == EXAMPLE_NAMED && wanted != 0 && value != wanted) {
        end_example(EXAMPLE_OUT_OF_RANGE);
    }
    if (example.source == EXAMPLE_NAMED) {
        answer_set_number(has_choices_left() ? EXAMPLE_HAS_CHOICES_LEFT : EXAMPLE_TRIED);
    }
    if (example.chance.choices++ == example.most_choices) {
        example_outgrown();
    }

    char room[ENTRY_ROOM];
    struct buffer entry = {room, 0, sizeof room};
    wire_put_number(&entry, kind);
    choice_put(&entry, low);
    choice_put(&entry, high);
    choice_put(&entry, value);
    record(entry.bytes, entry.size);
    return value;
}

void draw_end(enum draw_kind kind, const char *label, const void *result, size_t size) {
    char room[ENTRY_ROOM];
    struct buffer entry = {room, 0, sizeof room};
    wire_put_number(&entry, kind);
    wire_put_bytes(&entry, label, strnlen(label, LONGEST_LABEL));
    wire_put_number(&entry, size);
    record(entry.bytes, entry.size);
    if (size > 0) {
        record(result, size);
        record("", 1);
    }
}
