#include "harness/binary/debug_types.h"

#include "harness/binary/entries.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <limits.h>

enum {
    DEEPEST_NESTING = 256
};

/* A member's pointer is not followed, or one struct would bring in all of a program's. */
enum reach {
    REACH_TARGETS,
    REACH_NO_TARGET
};

struct reader {
    const char *probe_name;
    struct probed_types found;
    struct map known[REACH_NO_TARGET + 1]; /* by the place of the entry */
    int depth;
};

static const struct data_type *read_type(struct reader *reader, Dwarf_Die *die, enum reach reach);

static const struct data_type *keep(struct reader *reader, struct data_type type) {
    struct data_type *kept = ARENA_NEW(lasting, struct data_type);
    *kept = type;
    kept->number = reader->found.types.count + 1;
    kept->name = arena_string(lasting, type.name);
    LIST_ADD(lasting, &reader->found.types, kept);
    return kept;
}

static const struct data_type *read_type_of(struct reader *reader, Dwarf_Die *die,
                                            enum reach reach) {
    Dwarf_Die type;
    return read_type(reader, type_of(die, &type), reach);
}

static void read_number(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    uint64_t encoding = number_of(die, DW_AT_encoding);
    /* Of the same size as the usual ones, these have other formats. */
    bool is_exotic = strstr(type->name, "loat128") || strstr(type->name, "bf16");
    if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) {
        type->kind = TYPE_SIGNED;
    } else if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char ||
               encoding == DW_ATE_boolean || encoding == DW_ATE_UTF) {
        type->kind = TYPE_UNSIGNED;
    } else if (encoding == DW_ATE_float && !is_exotic) {
        type->kind = TYPE_REAL;
    } else if (encoding == DW_ATE_complex_float && !is_exotic) {
        type->kind = TYPE_COMPLEX;
        type->target =
            keep(reader, (struct data_type){.kind = TYPE_REAL, .name = "", .size = type->size / 2});
    }
    size_t part_size = type->target ? type->target->size : type->size;
    type->flags |= part_size > sizeof(uint64_t) ? TYPE_IS_PASSED_ODDLY : 0;
    type->flags |= text_equal(type->name, "char") ? TYPE_IS_CHAR : 0;
}

static void read_enum(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    bool is_signed = read_type_of(reader, die, REACH_NO_TARGET)->kind != TYPE_UNSIGNED;
    type->kind = is_signed ? TYPE_SIGNED : TYPE_UNSIGNED;
    Dwarf_Die child;
    FOR_EACH_CHILD(child, die) {
        LIST_ADD(lasting, &type->members,
                 {.name = arena_string(lasting, string_of(&child, DW_AT_name)),
                  .number = number_of(&child, DW_AT_const_value)});
    }
}

static void read_pointer(struct reader *reader, struct data_type *type, Dwarf_Die *die,
                         enum reach reach) {
    type->kind = TYPE_POINTER;
    type->size = sizeof(void *);
    Dwarf_Die storage;
    Dwarf_Die bare;
    Dwarf_Die *target = type_of(die, &storage);
    type->flags |= target && dwarf_tag(target) == DW_TAG_const_type ? TYPE_POINTS_TO_CONST : 0;
    bool is_simple =
        target && dwarf_peel_type(target, &bare) == 0 && dwarf_tag(&bare) == DW_TAG_base_type;
    type->target = read_type(reader, is_simple || reach == REACH_TARGETS ? target : NULL, reach);
}

/* Makes `type` an array over the dimensions from `range` on. A flexible one has no items. */
static void read_dimensions(struct reader *reader, struct data_type *type, Dwarf_Die range,
                            const struct data_type *item) {
    uint64_t count = number_of(&range, DW_AT_count);
    Dwarf_Attribute attribute;
    if (dwarf_formudata(dwarf_attr(&range, DW_AT_upper_bound, &attribute), &count) == 0) {
        count++;
    }
    if (dwarf_siblingof(&range, &range) == 0) {
        struct data_type inner = {.name = ""};
        read_dimensions(reader, &inner, range, item);
        item = keep(reader, inner);
    }
    type->kind = TYPE_ARRAY;
    type->target = item;
    type->size = count * item->size;
    type->flags |= item->flags & TYPE_IS_PASSED_ODDLY;
}

static void read_array(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    Dwarf_Die range;
    if (dwarf_child(die, &range) == 0) {
        read_dimensions(reader, type, range, read_type_of(reader, die, REACH_NO_TARGET));
    }
    type->flags |= dwarf_hasattr(die, DW_AT_GNU_vector) ? TYPE_IS_PASSED_ODDLY : 0;
}

/* Before DWARF 5 a bit-field is placed from the top of the word that holds it. */
static uint64_t offset_in_bits(Dwarf_Die *member, const struct data_type *type) {
    uint64_t offset = number_of(member, DW_AT_data_bit_offset) +
                      CHAR_BIT * number_of(member, DW_AT_data_member_location);
    if (!dwarf_hasattr(member, DW_AT_bit_offset)) {
        return offset;
    }
    uint64_t word = number_of(member, DW_AT_byte_size);
    return offset + CHAR_BIT * (word > 0 ? word : type->size) -
           number_of(member, DW_AT_bit_offset) - number_of(member, DW_AT_bit_size);
}

static void add_member(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    struct type_member member = {.name = arena_string(lasting, string_of(die, DW_AT_name)),
                                 .type = read_type_of(reader, die, REACH_NO_TARGET),
                                 .width = number_of(die, DW_AT_bit_size)};
    member.number = offset_in_bits(die, member.type);
    /* A virtual base is placed by a program, as all members are in DWARF 2. */
    Dwarf_Attribute place;
    Dwarf_Word offset = 0;
    if (dwarf_attr(die, DW_AT_data_member_location, &place) && dwarf_formudata(&place, &offset)) {
        type->kind = TYPE_UNKNOWN;
    }
    bool is_odd = member.type->flags & TYPE_IS_PASSED_ODDLY ||
                  number_of(die, DW_AT_alignment) > sizeof(uint64_t);
    type->flags |= is_odd ? TYPE_IS_PASSED_ODDLY : 0;
    LIST_ADD(lasting, &type->members, member);
}

/* A class with a destructor or a copy constructor of its own travels by a hidden pointer. */
static bool may_be_passed_by_pointer(Dwarf_Die *method, Dwarf_Die *owner) {
    const char *name = string_of(method, DW_AT_name);
    return !dwarf_hasattr(method, DW_AT_artificial) &&
           (*name == '~' || text_starts_with(string_of(owner, DW_AT_name), name) ||
            dwarf_hasattr(method, DW_AT_virtuality));
}

static void read_members(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    type->kind = dwarf_tag(die) == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT;
    type->flags |= number_of(die, DW_AT_alignment) > sizeof(uint64_t) ? TYPE_IS_PASSED_ODDLY : 0;
    Dwarf_Die child;
    FOR_EACH_CHILD(child, die) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && may_be_passed_by_pointer(&child, die)) {
            type->flags |= TYPE_IS_PASSED_ODDLY;
        } else if (tag == DW_TAG_inheritance ||
                   (tag == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration))) {
            add_member(reader, type, &child);
        }
    }
}

static void read_function(struct reader *reader, struct data_type *type, Dwarf_Die *die) {
    type->kind = TYPE_FUNCTION;
    type->target = read_type_of(reader, die, REACH_TARGETS);
    Dwarf_Die child;
    FOR_EACH_CHILD(child, die) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
            LIST_ADD(lasting, &type->members,
                     {.name = "", .type = read_type_of(reader, &child, REACH_TARGETS)});
        }
    }
}

static void read_bare(struct reader *reader, struct data_type *type, Dwarf_Die *die,
                      enum reach reach) {
    switch (dwarf_hasattr(die, DW_AT_declaration) ? 0 : dwarf_tag(die)) {
    case DW_TAG_base_type:
        read_number(reader, type, die);
        break;
    case DW_TAG_enumeration_type:
        read_enum(reader, type, die);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_unspecified_type: /* nullptr's */
        read_pointer(reader, type, die, reach);
        break;
    case DW_TAG_array_type:
        read_array(reader, type, die);
        break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        read_members(reader, type, die);
        break;
    case DW_TAG_subroutine_type:
        read_function(reader, type, die);
        break;
    default:
        break;
    }
}

/* Takes off qualifiers and typedefs, and keeps the innermost name. Returns NULL for void. */
static Dwarf_Die *peel(Dwarf_Die *die, const char **name) {
    for (int i = 0; die && i < DEEPEST_NESTING; i++, die = type_of(die, die)) {
        int tag = dwarf_tag(die);
        *name = dwarf_hasattr(die, DW_AT_name) ? string_of(die, DW_AT_name) : *name;
        if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type) {
            break;
        }
    }
    return die;
}

static const struct data_type *read_type(struct reader *reader, Dwarf_Die *die, enum reach reach) {
    struct data_type type = {.name = ""};
    die = peel(die, &type.name);
    const void *place = die ? die->addr : NULL;
    const struct data_type *known = map_find(&reader->known[reach], &place, sizeof place);
    if (known) {
        return known;
    }
    if (!die) {
        type = (struct data_type){.kind = TYPE_VOID, .name = "void"};
    } else if (reader->depth < DEEPEST_NESTING) {
        type.size = number_of(die, DW_AT_byte_size);
        reader->depth++;
        read_bare(reader, &type, die, reach);
        reader->depth--;
    }
    type.flags |= type.kind == TYPE_UNKNOWN ? TYPE_IS_PASSED_ODDLY : 0;
    known = keep(reader, type);
    map_add(lasting, &reader->known[reach], &place, sizeof place, (void *)known);
    return known;
}

static uint64_t address_of_variable(Dwarf_Die *variable) {
    Dwarf_Attribute attribute;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &steps, &count) != 0 ||
        count != 1) {
        return 0;
    }
    if (steps->atom == DW_OP_addr) {
        return steps->number;
    }
    Dwarf_Attribute indexed;
    Dwarf_Addr address = 0;
    bool is_found = dwarf_getlocation_attr(&attribute, steps, &indexed) == 0 &&
                    dwarf_formaddr(&indexed, &address) == 0;
    return is_found ? address : 0;
}

static void find_probes(struct reader *reader, Dwarf_Die *scope, int depth) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, scope) {
        Dwarf_Die pointer;
        if (dwarf_tag(&child) != DW_TAG_variable && depth < DEEPEST_NESTING) {
            find_probes(reader, &child, depth + 1);
        } else if (text_equal(string_of(&child, DW_AT_name), reader->probe_name) &&
                   type_of(&child, &pointer)) {
            LIST_ADD(lasting, &reader->found.probes,
                     {address_of_variable(&child), read_type_of(reader, &pointer, REACH_TARGETS)});
        }
    }
}

struct probed_types debug_types_probe(Dwarf *debug_info, const char *name) {
    struct reader reader = {.probe_name = name};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        find_probes(&reader, &whole, 0);
    }
    return reader.found;
}
