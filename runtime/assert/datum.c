#include "runtime/assert/datum.h"

#include "runtime/assert/site.h"
#include "runtime/case/probes.h"

#include <limits.h>
#include <sys/param.h>

enum {
    MOST_DIFFERENCES_SHOWN = 50,
    MOST_ITEMS_SHOWN = 16,
    LONGEST_TEXT_SHOWN = 200
};

/* The way from the outermost datum to a part of it. */
struct path {
    const struct path *outer;
    const char *name; /* NULL for an item of an array */
    size_t index;
    bool is_in_union; /* where only its bits can be trusted */
};

struct walk {
    tine_site site;
    struct draft *draft;
    size_t differences;
};

const struct data_type *datum_type_at(tine_site site, const void *probe) {
    const struct data_type *type = probes_find(probe);
    if (!type) {
        site_misuse(site, "it needs its types from debug info, and there is none\n"
                          "Compile this file with -g, as part of a suite or a conftest, and do "
                          "not strip it.");
    }
    return type;
}

bool type_is_integer(const struct data_type *type) {
    return type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED;
}

bool type_is_compound(const struct data_type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool type_is_text(const struct data_type *type) {
    return type->kind == TYPE_POINTER && type->target->flags & TYPE_IS_CHAR;
}

static enum tine_value_kind real_kind(size_t size) {
    if (size < sizeof(double)) {
        return size == sizeof(float) ? TINE_FLOAT : TINE_HALF;
    }
    return size == sizeof(double) ? TINE_DOUBLE : TINE_LONG_DOUBLE;
}

struct operand datum_operand(struct datum datum) {
    const struct data_type *type = datum.type;
    tine_uint128 aligned = 0;
    memcpy(&aligned, datum.bytes, MIN(type->size, sizeof aligned));
    if (type->kind == TYPE_POINTER) {
        return operand_from(tine_value_of(TINE_POINTER, (uint64_t)aligned));
    }
    struct tine_array array = {.items = &aligned, .item_size = type->size};
    array.kind = type->kind == TYPE_SIGNED ? TINE_SIGNED : TINE_UNSIGNED;
    if (type->kind == TYPE_REAL) {
        array.kind = real_kind(type->size);
    }
    return operand_at(&array, 0);
}

/* A bit-field is copied to `room`, as the whole number that it stands for. */
static struct datum member_of(struct datum whole, const struct type_member *member,
                              tine_uint128 *room) {
    if (member->width == 0) {
        return (struct datum){member->type, whole.bytes + member->number / CHAR_BIT};
    }
    *room = 0;
    for (size_t i = 0; i < CHAR_BIT * sizeof *room; i++) {
        size_t at = member->number + MIN(i, member->width - 1);
        bool is_set = (unsigned char)whole.bytes[at / CHAR_BIT] >> at % CHAR_BIT & 1;
        *room |= (tine_uint128)(is_set && (i < member->width || member->type->kind == TYPE_SIGNED))
                 << i;
    }
    return (struct datum){member->type, (const char *)room};
}

static size_t count_items(const struct data_type *array) {
    return array->target->size > 0 ? array->size / array->target->size : 0;
}

static struct datum item_of(struct datum array, size_t index) {
    return (struct datum){array.type->target, array.bytes + index * array.type->target->size};
}

static struct span text_in(struct datum array) {
    return (struct span){array.bytes, strnlen(array.bytes, array.type->size)};
}

static void print_scalar(struct draft *draft, struct datum datum) {
    for (size_t i = 0; i < datum.type->members.count; i++) {
        const struct type_member *constant = &datum.type->members.items[i];
        if (memcmp(&constant->number, datum.bytes, MIN(datum.type->size, sizeof(uint64_t))) == 0) {
            draft_add(draft, "%s", constant->name);
            return;
        }
    }
    struct operand operand = datum_operand(datum);
    operand_print(draft, &operand);
}

static void print_items(struct draft *draft, struct datum array) {
    draft_add(draft, "{");
    for (size_t i = 0; i < MIN(count_items(array.type), MOST_ITEMS_SHOWN); i++) {
        draft_add(draft, "%s", i > 0 ? ", " : "");
        datum_print(draft, item_of(array, i));
    }
    draft_add(draft, "%s}", count_items(array.type) > MOST_ITEMS_SHOWN ? ", ..." : "");
}

static void print_members(struct draft *draft, struct datum whole) {
    draft_add(draft, "{");
    for (size_t i = 0; i < whole.type->members.count; i++) {
        const struct type_member *member = &whole.type->members.items[i];
        draft_add(draft, "%s", i > 0 ? ", " : "");
        if (*member->name) {
            draft_add(draft, ".%s = ", member->name);
        }
        tine_uint128 room;
        datum_print(draft, member_of(whole, member, &room));
    }
    draft_add(draft, "}");
}

void datum_print(struct draft *draft, struct datum datum) {
    const struct data_type *type = datum.type;
    if (type->kind == TYPE_ARRAY && type->target->flags & TYPE_IS_CHAR) {
        draft_add_quoted(draft, text_in(datum), LONGEST_TEXT_SHOWN);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX) {
        print_items(draft, datum);
    } else if (type_is_compound(type)) {
        print_members(draft, datum);
    } else if (type->kind == TYPE_UNKNOWN) {
        draft_add(draft, "?");
    } else {
        print_scalar(draft, datum);
    }
}

/* Returns whether it has added anything: the outermost datum and a base class have no name. */
static bool print_path(struct draft *draft, const struct path *path) {
    if (!path) {
        return false;
    }
    bool follows = print_path(draft, path->outer);
    if (!path->name) {
        draft_add(draft, "[%zu]", path->index);
    } else if (*path->name) {
        draft_add(draft, "%s%s", follows ? "." : "", path->name);
    }
    return follows || !path->name || *path->name;
}

static bool is_read_as_text(struct datum datum, const struct path *path) {
    return type_is_text(datum.type) && !path->is_in_union;
}

static struct operand leaf_operand(struct datum datum, const struct path *path) {
    struct operand operand = datum_operand(datum);
    operand.kind = is_read_as_text(datum, path) ? TINE_STRING : operand.kind;
    return operand;
}

static void print_leaf(struct draft *draft, struct datum datum, const struct path *path) {
    if (is_read_as_text(datum, path)) {
        struct operand operand = leaf_operand(datum, path);
        operand_print(draft, &operand);
    } else {
        datum_print(draft, datum);
    }
}

static void add_difference(struct walk *walk, struct datum actual, struct datum expected,
                           const struct path *path) {
    if (walk->differences++ >= MOST_DIFFERENCES_SHOWN || !walk->draft) {
        return;
    }
    draft_add(walk->draft, "\n  ");
    print_path(walk->draft, path);
    draft_add(walk->draft, ": ");
    print_leaf(walk->draft, actual, path);
    draft_add(walk->draft, " != ");
    print_leaf(walk->draft, expected, path);
}

static bool are_leaves_equal(struct datum actual, struct datum expected, const struct path *path) {
    const struct data_type *type = actual.type;
    if (type->kind == TYPE_COMPLEX) {
        return are_leaves_equal(item_of(actual, 0), item_of(expected, 0), path) &&
               are_leaves_equal(item_of(actual, 1), item_of(expected, 1), path);
    }
    bool are_alike = memcmp(actual.bytes, expected.bytes, type->size) == 0;
    if (are_alike && (type->kind != TYPE_REAL || path->is_in_union)) {
        return true;
    }
    struct operand left = leaf_operand(actual, path);
    struct operand right = leaf_operand(expected, path);
    return operand_order(&left, &right) == TINE_EQUAL;
}

static void compare(struct walk *walk, struct datum actual, struct datum expected,
                    const struct path *path);

static void compare_members(struct walk *walk, struct datum actual, struct datum expected,
                            const struct path *outer) {
    for (size_t i = 0; i < actual.type->members.count; i++) {
        const struct type_member *member = &actual.type->members.items[i];
        struct path path = {outer, member->name, 0,
                            outer->is_in_union || actual.type->kind == TYPE_UNION};
        if (member->type->kind == TYPE_ARRAY && member->type->size == 0 &&
            i + 1 == actual.type->members.count) {
            site_misuse(walk->site,
                        "the type does not say how long %s is\n"
                        "Compare the members one by one, and that with ASSERT_ARRAY_EQ.",
                        member->name);
        }
        tine_uint128 rooms[2];
        compare(walk, member_of(actual, member, &rooms[0]), member_of(expected, member, &rooms[1]),
                &path);
    }
}

static void compare_items(struct walk *walk, struct datum actual, struct datum expected,
                          const struct path *outer) {
    const struct data_type *item = actual.type->target;
    if (type_is_integer(item) && memcmp(actual.bytes, expected.bytes, actual.type->size) == 0) {
        return;
    }
    if (item->flags & TYPE_IS_CHAR &&
        strncmp(actual.bytes, expected.bytes, actual.type->size) != 0) {
        add_difference(walk, actual, expected, outer);
        return;
    }
    for (size_t i = 0; i < count_items(actual.type); i++) {
        struct path path = {outer, NULL, i, outer->is_in_union};
        compare(walk, item_of(actual, i), item_of(expected, i), &path);
    }
}

static __attribute__((noinline)) void refuse(const struct walk *walk, const struct path *path) {
    struct draft name;
    draft_begin(&name);
    site_misuse(walk->site,
                "the debug info does not say how to read %s\n"
                "Compare the members one by one, or with clang add -fstandalone-debug.",
                print_path(&name, path) ? name.text : "this type");
}

static void compare(struct walk *walk, struct datum actual, struct datum expected,
                    const struct path *path) {
    const struct data_type *type = actual.type;
    if (type->kind == TYPE_UNKNOWN ||
        (type->kind == TYPE_ARRAY && type->target->kind == TYPE_UNKNOWN)) {
        refuse(walk, path);
    } else if (type_is_compound(type)) {
        compare_members(walk, actual, expected, path);
    } else if (type->kind == TYPE_ARRAY) {
        compare_items(walk, actual, expected, path);
    } else if (!are_leaves_equal(actual, expected, path)) {
        add_difference(walk, actual, expected, path);
    }
}

size_t datum_compare(tine_site site, struct draft *draft, struct datum actual,
                     struct datum expected) {
    struct walk walk = {site, draft, 0};
    compare(&walk, actual, expected, &(struct path){.name = ""});
    if (draft && walk.differences > MOST_DIFFERENCES_SHOWN) {
        draft_add(draft, "\n  and %zu more", walk.differences - MOST_DIFFERENCES_SHOWN);
    }
    return walk.differences;
}
