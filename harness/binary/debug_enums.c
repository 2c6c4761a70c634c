#include "harness/binary/debug_enums.h"

#include "harness/binary/entries.h"

#include <string.h>

enum {
    DEEPEST_SCOPE = 64
};

struct search {
    uint64_t address;
    struct span name;
    Dwarf_Die found; /* what has that name, or for a constant its enum */
    bool is_found;
};

static bool is_named(Dwarf_Die *die, struct span name) {
    return span_is(name, string_of(die, DW_AT_name));
}

/* It looks into members without a name, and into base classes. */
static bool find_child(Dwarf_Die *parent, struct span name, Dwarf_Die *found, int depth) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, parent) {
        Dwarf_Die type;
        if (is_named(&child, name)) {
            *found = child;
            return true;
        }
        if (is_named(&child, span_of("")) && depth < DEEPEST_SCOPE && type_of(&child, &type) &&
            find_child(&type, name, found, depth + 1)) {
            return true;
        }
    }
    return false;
}

/* An enum with no name at all is a bag of unrelated numbers. */
static bool has_name(Dwarf_Die *enumeration, Dwarf_Die *scope) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, scope) {
        Dwarf_Die type;
        if (dwarf_tag(&child) == DW_TAG_typedef && type_of(&child, &type) &&
            type.addr == enumeration->addr) {
            return true;
        }
    }
    return dwarf_hasattr(enumeration, DW_AT_name);
}

/* What the scopes round the address declare hides what this one does. */
static void search_scope(struct search *search, Dwarf_Die *scope, int depth) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, scope) {
        if (!search->is_found && depth < DEEPEST_SCOPE &&
            dwarf_haspc(&child, search->address) > 0) {
            search_scope(search, &child, depth + 1);
        }
    }
    FOR_EACH_CHILD(child, scope) {
        int tag = dwarf_tag(&child);
        Dwarf_Die constant;
        if (search->is_found) {
            return;
        }
        if (tag == DW_TAG_namespace && depth < DEEPEST_SCOPE) {
            search_scope(search, &child, depth + 1);
        } else if (tag == DW_TAG_enumeration_type) {
            search->is_found =
                find_child(&child, search->name, &constant, 0) && has_name(&child, scope);
            search->found = child;
        } else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ||
                   tag == DW_TAG_subprogram) {
            search->is_found = is_named(&child, search->name);
            search->found = child;
        }
    }
}

/* First in the unit of the address; then in the others, which may define a function. */
static void search_units(struct search *search, Dwarf *debug_info) {
    for (int is_own = 1; is_own >= 0; is_own--) {
        Dwarf_Die die;
        for (Dwarf_CU *unit = NULL; !search->is_found && next_unit(debug_info, &unit, &die);) {
            Dwarf_Die whole = whole_unit(&die);
            if ((dwarf_haspc(&die, search->address) > 0) == is_own) {
                search_scope(search, &whole, 0);
            }
        }
    }
}

/* Goes on to the next type that is an enum or has members. Since the expression compiled, its
 * calls, subscripts and stars have passed just the functions, arrays and pointers on the way there.
 */
static bool go_to_named_type(Dwarf_Die *die) {
    for (int i = 0; i < DEEPEST_SCOPE; i++) {
        int tag = dwarf_tag(die);
        if (tag == DW_TAG_enumeration_type || tag == DW_TAG_structure_type ||
            tag == DW_TAG_class_type || tag == DW_TAG_union_type) {
            return true;
        }
        if (!type_of(die, die)) {
            break;
        }
    }
    return false;
}

static bool take_prefix(struct span *rest, const char *prefix) {
    size_t size = strlen(prefix);
    bool is_there = rest->size >= size && memcmp(rest->start, prefix, size) == 0;
    if (is_there) {
        *rest = span_trimmed((struct span){rest->start + size, rest->size - size});
    }
    return is_there;
}

static bool take_brackets(struct span *rest) {
    for (size_t size = 2; size <= rest->size && strchr("([", *rest->start); size++) {
        struct span start = {rest->start, size};
        if (strchr(")]", start.start[size - 1]) && ctext_unwrap(&start, *rest->start)) {
            *rest = span_trimmed((struct span){rest->start + size, rest->size - size});
            return true;
        }
    }
    return false;
}

static bool find_enum(struct search *search, Dwarf *debug_info, struct span rest) {
    take_prefix(&rest, "*");
    do {
        search->name = ctext_take_name(&rest);
    } while (take_prefix(&rest, "::"));
    if (search->name.size > 0) {
        search_units(search, debug_info);
    }
    Dwarf_Die *die = &search->found;
    while (search->is_found && go_to_named_type(die)) {
        if (rest.size == 0) {
            return dwarf_tag(die) == DW_TAG_enumeration_type;
        }
        if (take_prefix(&rest, ".") || take_prefix(&rest, "->")) {
            search->is_found = find_child(die, ctext_take_name(&rest), die, 0);
        } else if (!take_brackets(&rest)) {
            break;
        }
    }
    return false;
}

const char *debug_enum_name(Dwarf *debug_info, uint64_t address, struct span expression,
                            int64_t value) {
    struct search search = {.address = address};
    if (!find_enum(&search, debug_info, expression)) {
        return NULL;
    }
    const char *name = NULL;
    Dwarf_Die constant;
    FOR_EACH_CHILD(constant, &search.found) {
        if (number_of(&constant, DW_AT_const_value) == (uint64_t)value &&
            (!name || is_named(&constant, search.name))) {
            name = string_of(&constant, DW_AT_name);
        }
    }
    return name;
}
