/* Small steps through DWARF's entries, for the files of this folder. */
#ifndef HARNESS_BINARY_ENTRIES_H
#define HARNESS_BINARY_ENTRIES_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>

#define FOR_EACH_CHILD(child, parent)                                   \
    for (int child##_end = dwarf_child(parent, &(child)); !child##_end; \
         child##_end = dwarf_siblingof(&(child), &(child)))

static inline bool next_unit(Dwarf *debug_info, Dwarf_CU **unit, Dwarf_Die *die) {
    return debug_info && dwarf_get_units(debug_info, *unit, unit, NULL, NULL, die, NULL) == 0;
}

/* Under -gsplit-dwarf a unit is only a skeleton, and its entries are in a file beside the object.
 */
static inline Dwarf_Die whole_unit(Dwarf_Die *unit) {
    uint8_t type = 0;
    Dwarf_Die split = {0};
    bool is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.cu;
    return is_split ? split : *unit;
}

/* These give "" and 0 for an attribute that the entry lacks. */
static inline const char *string_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    const char *text = dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
    return text ? text : "";
}

static inline uint64_t number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) == 0 ? number : 0;
}

/* The entry's type, which may take its place; NULL for none, which is void. */
static inline Dwarf_Die *type_of(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type)) {
        return NULL;
    }
    /* Under -fdebug-types-section it is only a stub that names the real one. */
    dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type);
    return type;
}

#endif
