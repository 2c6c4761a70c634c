#include "harness/property/describe.h"

#include "runtime/support/ctext.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    INDENT = 2,
    DEEPEST_INDENT = 40,
    MOST_LINES = 200,
    LONGEST_STRING = 400
};

/* The record is not trusted, so a result may be too short. */
static void read_result(void *out, size_t size, const struct draw *draw) {
    memcpy(out, draw->result.bytes, MIN(size, draw->result.size));
}

/* With the fewest digits that give the same number back. */
static void add_double(struct buffer *out, double value) {
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    buffer_add_string(out, text);
}

/* As a literal that can be pasted into C, where a hexadecimal escape takes every digit after it. */
static void add_string(struct buffer *out, struct tine_text text) {
    static const char special[] = "\"\\\n\r\t";
    static const char escapes[] = "\"\\nrt";
    bool follows_hex = false;
    buffer_add_char(out, '"');
    for (size_t i = 0; i < MIN(text.size, LONGEST_STRING); i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        const char *found = byte ? strchr(special, byte) : NULL;
        bool is_hex = !found && (byte < ' ' || byte > '~');
        if (found) {
            buffer_format(out, "\\%c", escapes[found - special]);
        } else if (is_hex) {
            buffer_format(out, "\\x%02x", byte);
        } else {
            buffer_format(out, "%s%c", follows_hex && isxdigit(byte) ? "\" \"" : "", byte);
        }
        follows_hex = is_hex;
    }
    buffer_add_string(out, text.size > LONGEST_STRING ? "\"..." : "\"");
}

static void add_pick(struct buffer *out, const struct draw *draw) {
    struct span rest = span_of(draw->result.bytes);
    struct span picked = {0};
    int64_t count = 0;
    for (struct span item; ctext_next_item(&item, &rest); count++) {
        picked = count == draw->last_choice.value ? item : picked;
    }
    /* A macro may have stood for several values. */
    if (picked.start && count - 1 == draw->last_choice.high) {
        buffer_add(out, picked.start, picked.size);
    } else {
        buffer_format(out, "{%s}[%" PRId64 "]", draw->result.bytes, draw->last_choice.value);
    }
}

static void add_value(struct buffer *out, const struct draw *draw) {
    uint64_t whole = 0;
    double real = 0;
    switch (draw->kind) {
    case DRAW_BOOL:
        buffer_add_string(out, draw->last_choice.value ? "true" : "false");
        break;
    case DRAW_PICK:
        add_pick(out, draw);
        break;
    case DRAW_UINT:
        read_result(&whole, sizeof whole, draw);
        buffer_format(out, "%" PRIu64, whole);
        break;
    case DRAW_DOUBLE:
        read_result(&real, sizeof real, draw);
        add_double(out, real);
        break;
    case DRAW_BYTES:
        add_string(out, draw->result);
        buffer_format(out, " (%zu byte%s)", draw->result.size, draw->result.size == 1 ? "" : "s");
        break;
    case DRAW_TEXT:
        add_string(out, draw->result);
        break;
    default:
        buffer_format(out, "%" PRId64, draw->last_choice.value);
    }
}

static struct turn turn_of(const struct draw *draw) {
    struct turn turn = {0};
    read_result(&turn, sizeof turn, draw);
    return turn;
}

static void begin_line(struct buffer *out, size_t depth, const char *label) {
    buffer_add_char(out, '\n');
    buffer_repeat(out, ' ', INDENT * MIN(depth + 1, DEEPEST_INDENT));
    buffer_add_string(out, label);
}

/* Returns the depth of what follows. */
static size_t add_turn(struct buffer *out, const struct draw *draw) {
    struct turn turn = turn_of(draw);
    if (draw->last_choice.value) {
        begin_line(out, turn.depth, draw->label);
        buffer_format(out, "[%" PRIu32 "]:", turn.number);
        return (size_t)turn.depth + 1;
    }
    if (turn.number == 0) {
        begin_line(out, turn.depth, draw->label);
        buffer_add_string(out, " = []");
    }
    return turn.depth;
}

void example_describe(struct buffer *out, const struct example *example) {
    size_t depth = 0;
    for (size_t i = 0; i < MIN(example->draws.count, MOST_LINES); i++) {
        const struct draw *draw = &example->draws.items[i];
        if (draw->kind == DRAW_TURN) {
            depth = add_turn(out, draw);
        } else {
            begin_line(out, depth, draw->label);
            buffer_add_string(out, " = ");
            add_value(out, draw);
        }
    }
    if (example->draws.count > MOST_LINES) {
        begin_line(out, 0, "");
        buffer_format(out, "[%zu more draws]", example->draws.count - MOST_LINES);
    }
}
