#include "harness/binary/debug_info.h"

#include "harness/binary/entries.h"
#include "harness/binary/line_headers.h"
#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <stdlib.h>

enum {
    DEEPEST_NAMESPACE = 64,
    DEEPEST_SCOPE = 256
};

struct search {
    const char *prefix;
    debug_function_visitor *visit;
    void *context;
    const char *folder; /* of the unit in hand, as the next two are */
    const char *unit;
    const char *producer;
};

/* What libdw remembers of a file's names points into these. */
struct kept_headers {
    Dwarf *debug_info;
    char *bytes;
};

static LIST(struct kept_headers) kept;

Dwarf *debug_info_open(const struct elf_file *file) {
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

void debug_info_close(Dwarf *debug_info) {
    dwarf_end(debug_info);
    for (size_t i = kept.count; i-- > 0;) {
        if (kept.items[i].debug_info == debug_info) {
            free(kept.items[i].bytes);
            kept.items[i] = kept.items[--kept.count];
        }
    }
}

compilation_list debug_info_compilations(Dwarf *debug_info) {
    compilation_list compilations = {0};
    struct map seen = {0};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        const char *folder = string_of(&die, DW_AT_comp_dir);
        if (folder[0] == '/' && !map_get(&seen, folder)) {
            char *copy = arena_string(lasting, folder);
            map_set(lasting, &seen, copy, copy);
            Dwarf_Die whole = whole_unit(&die);
            LIST_ADD(lasting, &compilations,
                     {copy, arena_string(lasting, string_of(&whole, DW_AT_name))});
        }
    }
    return compilations;
}

static void visit_files(Dwarf *debug_info, debug_file_visitor *visit, void *context) {
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Files *files = NULL;
        size_t count = 0;
        if (dwarf_getsrcfiles(&die, &files, &count) != 0) {
            continue;
        }
        const char *folder = string_of(&die, DW_AT_comp_dir);
        for (size_t i = 0; i < count; i++) {
            const char *name = dwarf_filesrc(files, i, NULL, NULL);
            if (name) {
                visit(folder, name, context);
            }
        }
    }
}

void debug_info_files(Dwarf *debug_info, debug_file_visitor *visit, void *context) {
    if (!debug_info) {
        return;
    }
    struct line_headers headers = line_headers_isolate(dwarf_getelf(debug_info));
    visit_files(debug_info, visit, context);
    LIST_ADD(lasting, &kept, {debug_info, line_headers_undo(headers)});
}

static bool has_parameters(Dwarf_Die *function) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, function) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
            return true;
        }
    }
    return false;
}

/* A typedef of void ends without a type. */
static bool returns_value(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    return dwarf_formref_die(dwarf_attr_integrate(function, DW_AT_type, &attribute), &type) &&
           dwarf_peel_type(&type, &type) != 1;
}

/* The file that an attribute names by its number, or NULL. dwarf_decl_file() aborts in a split
 * unit, and takes file 0 for none, although that is the unit's own in DWARF 5. */
static const char *file_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    Dwarf_Half version = 0;
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) != 0 ||
        dwarf_cu_info(attribute.cu, &version, NULL, &unit, NULL, NULL, NULL, NULL) != 0 ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0) {
        return NULL;
    }
    return dwarf_filesrc(files, number, NULL, NULL);
}

/* gcc's -g1 names functions but gives them no types. */
static bool has_types(Dwarf_Die *function, const char *producer) {
    return dwarf_hasattr_integrate(function, DW_AT_prototyped) || !strstr(producer, " -g1");
}

/* gcc lists its options, and the last -O counts. clang describes calls only when it optimises. */
static bool is_optimised(Dwarf_Die *function, const char *producer) {
    if (dwarf_hasattr(function, DW_AT_inline) || !dwarf_hasattr(function, DW_AT_low_pc)) {
        return true;
    }
    if (!text_starts_with(producer, "GNU ")) {
        return dwarf_hasattr(function, DW_AT_call_all_calls) ||
               dwarf_hasattr(function, DW_AT_GNU_all_call_sites);
    }
    const char *level = " -O0";
    for (const char *option = producer; (option = strstr(option, " -O")); option++) {
        level = option;
    }
    return !text_starts_with(level, " -O0") || !strstr(producer, " -g");
}

static void visit_function(Dwarf_Die *die, const struct search *search) {
    const char *name = string_of(die, DW_AT_name);
    /* An instance with an origin repeats a definition that has its own entry. */
    if (!text_starts_with(name, search->prefix) || dwarf_hasattr(die, DW_AT_declaration) ||
        dwarf_hasattr(die, DW_AT_abstract_origin)) {
        return;
    }
    uint64_t inlining = number_of(die, DW_AT_inline);
    const char *mangled = string_of(die, DW_AT_linkage_name);
    struct debug_function function = {
        .name = name,
        .symbol = *mangled ? mangled : name,
        .folder = search->folder,
        .unit = search->unit,
        .is_external = dwarf_hasattr_integrate(die, DW_AT_external),
        .is_method = dwarf_hasattr_integrate(die, DW_AT_object_pointer),
        .is_void_of_void = !returns_value(die) && !has_parameters(die),
        .is_inlined = inlining == DW_INL_inlined || inlining == DW_INL_declared_inlined,
        .has_types = has_types(die, search->producer),
        .is_optimised = is_optimised(die, search->producer),
    };
    dwarf_lowpc(die, &function.address);
    const char *file = file_of(die, DW_AT_decl_file);
    function.place.file = file ? file : function.unit;
    dwarf_decl_line(die, &function.place.line);
    search->visit(&function, search->context);
}

static void visit_children(Dwarf_Die *parent, const struct search *search, int depth) {
    Dwarf_Die die;
    FOR_EACH_CHILD(die, parent) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram) {
            visit_function(&die, search);
        } else if (tag == DW_TAG_namespace && depth < DEEPEST_NAMESPACE) {
            visit_children(&die, search, depth + 1);
        }
    }
}

void debug_info_functions(Dwarf *debug_info, const char *prefix, debug_function_visitor *visit,
                          void *context) {
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        struct search search = {prefix,
                                visit,
                                context,
                                .folder = string_of(&whole, DW_AT_comp_dir),
                                .unit = string_of(&whole, DW_AT_name),
                                .producer = string_of(&whole, DW_AT_producer)};
        visit_children(&whole, &search, 0);
    }
}

static bool is_declaration(Dwarf_Die *die) {
    return dwarf_tag(die) == DW_TAG_subprogram && dwarf_hasattr(die, DW_AT_declaration);
}

static bool has_tests(Dwarf_Die *unit) {
    Dwarf_Die die;
    FOR_EACH_CHILD(die, unit) {
        if (text_starts_with(string_of(&die, DW_AT_name), "tine_")) {
            return true;
        }
    }
    return false;
}

static bool is_by_gcc(Dwarf_Die *unit) {
    return text_starts_with(string_of(unit, DW_AT_producer), "GNU ");
}

static bool may_omit_statics(Dwarf_Die *unit) {
    if (is_by_gcc(unit)) {
        return strstr(string_of(unit, DW_AT_producer), " -g1") != NULL;
    }
    Dwarf_Die die;
    FOR_EACH_CHILD(die, unit) {
        if (dwarf_tag(&die) == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_low_pc) &&
            is_optimised(&die, string_of(unit, DW_AT_producer))) {
            return true;
        }
    }
    return false;
}

static bool is_users_source(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && (suffix[1] == 'c' || suffix[1] == 'C') && !text_equal(name, "crtstuff.c");
}

/* A test names its own file's static functions by their addresses, so they cannot be missed. */
bool debug_info_may_omit_statics(Dwarf *debug_info, string_list sources) {
    struct map described = {0};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        if (may_omit_statics(&whole) && !has_tests(&whole)) {
            return true;
        }
        char *name = arena_string(lasting, basename(string_of(&whole, DW_AT_name)));
        map_set(lasting, &described, name, name);
    }
    size_t count = 0;
    bool lacks_one = false;
    for (size_t i = 0; i < sources.count; i++) {
        if (is_users_source(sources.items[i])) {
            count++;
            lacks_one |= !map_get(&described, basename(sources.items[i]));
        }
    }
    return sources.count == 0 || (lacks_one && count > 1);
}

/* gcc also declares a function that a test only names. */
void debug_info_callees(Dwarf *debug_info, elf_name_visitor *visit, void *context) {
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        if (is_by_gcc(&whole) && has_tests(&whole)) {
            continue;
        }
        Dwarf_Die child;
        FOR_EACH_CHILD(child, &whole) {
            if (is_declaration(&child)) {
                visit(string_of(&child, DW_AT_name), context);
            }
        }
    }
}

struct call_search {
    Dwarf_Die *unit;
    const char *callee;
    bool has_code;
    bool is_optimised;
    bool lists_calls;
    bool is_found;
};

static void note_call(Dwarf_Die *site, struct call_search *search) {
    Dwarf_Attribute attribute;
    Dwarf_Die callee;
    search->lists_calls = true;
    if ((dwarf_attr(site, DW_AT_call_origin, &attribute) ||
         dwarf_attr(site, DW_AT_abstract_origin, &attribute)) &&
        dwarf_formref_die(&attribute, &callee)) {
        search->is_found |= text_equal(string_of(&callee, DW_AT_name), search->callee);
    }
}

static void find_calls(Dwarf_Die *scope, struct call_search *search, int depth) {
    Dwarf_Die die;
    FOR_EACH_CHILD(die, scope) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_low_pc)) {
            search->has_code = true;
            search->is_optimised |= is_optimised(&die, string_of(search->unit, DW_AT_producer));
        }
        if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
            note_call(&die, search);
        } else if (depth < DEEPEST_SCOPE && !search->is_found) {
            find_calls(&die, search, depth + 1);
        }
    }
}

static enum calling calling_of(Dwarf_Die *unit, const char *callee) {
    struct call_search search = {.unit = unit, .callee = callee};
    find_calls(unit, &search, 0);
    if (search.is_found) {
        return CALLING_SOME;
    }
    if (search.is_optimised) {
        return search.lists_calls || !is_by_gcc(unit) ? CALLING_NONE : CALLING_UNKNOWN;
    }
    return search.has_code ? CALLING_UNOPTIMISED : CALLING_UNKNOWN;
}

enum calling debug_info_calling(Dwarf *debug_info, const char *unit_name, const char *callee) {
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        if (text_equal(basename(string_of(&whole, DW_AT_name)), unit_name)) {
            return calling_of(&whole, callee);
        }
    }
    return CALLING_UNKNOWN;
}

bool debug_info_has_unit(Dwarf *debug_info, const char *source) {
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        Dwarf_Die whole = whole_unit(&die);
        const char *folder = string_of(&die, DW_AT_comp_dir);
        if (*folder == '/' &&
            text_equal(path_absolute(folder, string_of(&whole, DW_AT_name)), source)) {
            return true;
        }
    }
    return false;
}

struct lookup {
    Dwarf_Die unit;
    uint64_t address;
    debug_frame_list frames;
};

static struct tine_place place_of_address(struct lookup *lookup) {
    Dwarf_Line *line = dwarf_getsrc_die(&lookup->unit, lookup->address);
    struct tine_place place = {0};
    if (dwarf_lineno(line, &place.line) == 0) {
        place.file = dwarf_linesrc(line, NULL, NULL);
    }
    return place;
}

static struct tine_place place_of_call(Dwarf_Die *inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0) {
        return (struct tine_place){0};
    }
    return (struct tine_place){file_of(inlined, DW_AT_call_file), (int)line};
}

static void add_frame(struct lookup *lookup, const char *function, struct tine_place place) {
    LIST_ADD(lasting, &lookup->frames,
             {function, place.file ? string_of(&lookup->unit, DW_AT_comp_dir) : "", place});
}

/* Adds the functions inside `scope` that hold the address, innermost first. Returns the place in
 * `scope` itself: that of the address, or of the call that was inlined there. */
static struct tine_place add_functions(struct lookup *lookup, Dwarf_Die *scope) {
    Dwarf_Die child;
    FOR_EACH_CHILD(child, scope) {
        int tag = dwarf_tag(&child);
        if (dwarf_haspc(&child, lookup->address) <= 0) {
            continue;
        }
        struct tine_place place = add_functions(lookup, &child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            add_frame(lookup, dwarf_diename(&child), place);
        }
        return tag == DW_TAG_inlined_subroutine ? place_of_call(&child) : place;
    }
    return place_of_address(lookup);
}

/* Each unit is asked in turn, since clang writes no index of addresses. */
debug_frame_list debug_info_frames(Dwarf *debug_info, uint64_t address) {
    struct lookup lookup = {.address = address};
    struct tine_place place = {0};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(debug_info, &unit, &die);) {
        if (dwarf_haspc(&die, address) > 0) {
            lookup.unit = whole_unit(&die);
            place = add_functions(&lookup, &lookup.unit);
            break;
        }
    }
    if (lookup.frames.count == 0) {
        add_frame(&lookup, NULL, place);
    }
    return lookup.frames;
}
