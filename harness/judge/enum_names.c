#include "harness/judge/enum_names.h"

#include "harness/binary/debug_enums.h"
#include "harness/judge/backtrace.h"

#include <regex.h>
#include <stdlib.h>

/* What runtime/assert/compare.c writes. */
static const char pattern[] = "^(ASSERT|EXPECT)_[A-Z][A-Z]\\((.*)\\) failed: (.*: )?"
                              "(-?[0-9]+) ([=!<>]=?) (-?[0-9]+) is false$";

enum {
    ARGUMENTS = 2,
    LEFT = 4,
    RIGHT = 6,
    PART_COUNT,
    /* A search takes time in proportion to its file, and no one reads this many failures. */
    MOST_SEARCHES = 500
};

struct side {
    struct span expression;
    struct span number;
    const char *name; /* or NULL */
};

static bool match(regmatch_t parts[PART_COUNT], const char *text) {
    static regex_t regex;
    static size_t searches;
    static bool is_compiled;
    if (!is_compiled && regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        memory_exhausted();
    }
    is_compiled = true;
    return searches < MOST_SEARCHES && regexec(&regex, text, PART_COUNT, parts, 0) == 0 &&
           parts[0].rm_so == 0 && ++searches > 0;
}

static struct span part_of(const char *text, regmatch_t part) {
    return (struct span){text + part.rm_so, (size_t)(part.rm_eo - part.rm_so)};
}

/* Functions often return an enum's constants as an int, so the other side's enum serves too. */
static void name_side(struct side *side, const struct side *other, struct Dwarf *debug_info,
                      uint64_t address) {
    int64_t value = strtoll(side->number.start, NULL, 10);
    side->name = debug_enum_name(debug_info, address, side->expression, value);
    if (!side->name) {
        side->name = debug_enum_name(debug_info, address, other->expression, value);
    }
}

static void add_span(struct buffer *out, struct span span) {
    buffer_add(out, span.start, span.size);
}

static void add_value(struct buffer *out, const struct side *side) {
    add_span(out, side->name ? span_of(side->name) : side->number);
}

/* Takes the side's own line off `rest`, if it has one, and adds it with the name. */
static void add_line(struct buffer *out, const char **rest, const struct side *side) {
    size_t size = strlen("\n  ") + side->expression.size + strlen(" = ") + side->number.size;
    if (strnlen(*rest, size) < size ||
        memcmp(*rest + strlen("\n  "), side->expression.start, side->expression.size) != 0) {
        return;
    }
    buffer_add(out, *rest, size);
    *rest += size;
    if (side->name && !span_is(side->expression, side->name)) {
        buffer_format(out, " (%s)", side->name);
    }
}

void enum_names_apply(struct tine_finding *finding, struct arena *arena, const char *frames,
                      const char *folder) {
    const char *text = finding->text.bytes;
    regmatch_t parts[PART_COUNT];
    if (!*frames || !match(parts, text)) {
        return;
    }
    struct side left = {.number = part_of(text, parts[LEFT])};
    struct side right = {.number = part_of(text, parts[RIGHT])};
    struct span arguments = part_of(text, parts[ARGUMENTS]);
    if (!ctext_next_item(&left.expression, &arguments) ||
        !ctext_next_item(&right.expression, &arguments)) {
        return;
    }
    uint64_t address = 0;
    struct Dwarf *debug_info = backtrace_find_code(frames, folder, &address);
    name_side(&left, &right, debug_info, address);
    name_side(&right, &left, debug_info, address);

    struct buffer out = {0};
    buffer_add(&out, text, (size_t)parts[LEFT].rm_so);
    add_value(&out, &left);
    add_span(&out, part_of(text, (regmatch_t){parts[LEFT].rm_eo, parts[RIGHT].rm_so}));
    add_value(&out, &right);
    add_span(&out, part_of(text, (regmatch_t){parts[RIGHT].rm_eo, parts[0].rm_eo}));
    const char *rest = text + parts[0].rm_eo;
    add_line(&out, &rest, &left);
    add_line(&out, &rest, &right);
    buffer_add_string(&out, rest);
    finding->text = (struct tine_text){arena_copy(arena, out.bytes, out.size), out.size};
    buffer_dispose(&out);
}
