#include "harness/collect/bypasses.h"

#include "harness/binary/debug_info.h"
#include "harness/binary/plt.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"
#include "runtime/platform/branches.h"
#include "runtime/platform/processor.h"
#include "runtime/support/text.h"

#include <ctype.h>

/* What one binary tells of one function. */
struct inquiry {
    const char *path;
    const char *name;
    const struct elf_file *file;
    struct Dwarf *debug_info;
    string_list sources;
    struct elf_symbol exported; /* not defined if there is none */
    bool is_local;
    bool has_slot;
    bool is_bound; /* some call or pointer leads straight to it */
    bool is_inlined;
    bool is_described; /* debug info has a definition */
    bool is_fortified;
    bool has_substitute;      /* which the compiler may have called in its place */
    bool has_sure_substitute; /* which is imported, though no source names it */
    struct {
        const char *static_definer;
        const char *definer; /* if it also calls it */
        const char *caller;
        const char *header;        /* that defines it as static */
        const char *seeker;        /* that asks dlsym() for it */
        bool has_replaceable_call; /* in any file, if only in a macro */
    } source;
};

/* What compilers call in the place of some calls, even when they do not optimise. */
static const char *const substitutes[][2] = {
    {"printf", "puts"},   {"printf", "putchar"}, {"fprintf", "fwrite"}, {"fprintf", "fputs"},
    {"fprintf", "fputc"}, {"fputs", "fwrite"},   {"fputs", "fputc"},    {"sprintf", "strcpy"},
    {"malloc", "calloc"}, {"fwrite", "fputc"},   {"sin", "sincos"},     {"cos", "sincos"},
};

/* Compilers, or libc's headers, do without some calls of these and keep others. */
static bool is_expandable(const char *name) {
    return TEXT_MATCHES_ANY(text_equal, name, "memcpy", "memmove", "memset", "memcmp", "memchr",
                            "bzero", "strlen", "strcpy", "strncpy", "strcat", "strncat", "strcmp",
                            "strncmp", "strchr", "strrchr", "strstr", "sprintf", "snprintf", "abs",
                            "labs", "fabs", "sqrt", "sqrtf", "pow", "powf", "floor", "ceil", "atoi",
                            "atol", "atof", "getchar", "putchar", "vprintf", "bsearch", "tolower",
                            "toupper");
}

static bool is_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (text_equal(substitutes[i][0], name)) {
            return true;
        }
    }
    return is_expandable(name);
}

/* Those that are surely compiled. */
static size_t count_calls(const struct routine *routine, const char *name) {
    if (routine->is_macro || routine->is_conditional) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct call *call = &routine->calls.items[i];
        count += !call->is_conditional && text_equal(call->name, name);
    }
    return count;
}

static bool has_call(const struct routine *routine, const char *name) {
    for (size_t i = 0; routine && i < routine->calls.count; i++) {
        if (text_equal(routine->calls.items[i].name, name)) {
            return true;
        }
    }
    return false;
}

/* Whether its first literal needs no formatting. */
static bool has_plain_text(const struct call *call) {
    struct span rest = span_of(call_arguments(call));
    for (struct span argument; ctext_next_item(&argument, &rest);) {
        if (memchr(argument.start, '"', argument.size)) {
            return !memchr(argument.start, '%', argument.size) || span_is(argument, "\"%s\"") ||
                   span_is(argument, "\"%s\\n\"") || span_is(argument, "\"%c\"");
        }
    }
    return false;
}

/* Most calls of malloc() and of those that print are of no kind that a compiler replaces. */
static bool has_replaceable_call(const struct routine *routine, const char *name) {
    if (text_equal(name, "malloc")) {
        return has_call(routine, name) && has_call(routine, "memset");
    }
    bool prints = TEXT_MATCHES_ANY(text_equal, name, "printf", "fprintf", "sprintf", "snprintf",
                                   "fputs", "fwrite");
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct call *call = &routine->calls.items[i];
        if (text_equal(call->name, name) && (!prints || has_plain_text(call))) {
            return true;
        }
    }
    return false;
}

/* As `dlsym(library, "name")` does, or `LOAD(name)` where that calls dlsym(). */
static bool seeks(const struct routine *routine, const char *name) {
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct call *call = &routine->calls.items[i];
        if (!text_equal(call->name, "dlsym") &&
            !has_call(routine_find(routine->place.file, call->name), "dlsym")) {
            continue;
        }
        struct span rest = span_of(call_arguments(call));
        for (struct span argument; ctext_next_item(&argument, &rest);) {
            if (span_is(argument, name) ||
                span_is(argument, arena_format(lasting, "\"%s\"", name))) {
                return true;
            }
        }
    }
    return false;
}

/* Returns whether it surely calls the function, other than from within that. */
static bool read_calls(struct inquiry *inquiry, const char *source) {
    const struct routines *routines = routines_of(source);
    bool may_seek = strstr(routines_text(source), "dlsym");
    bool is_caller = false;
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        is_caller |=
            !text_equal(routine->name, inquiry->name) && count_calls(routine, inquiry->name) > 0;
        inquiry->source.has_replaceable_call |= has_replaceable_call(routine, inquiry->name);
        if (may_seek && seeks(routine, inquiry->name)) {
            inquiry->source.seeker = source;
        }
    }
    return is_caller;
}

static void read_source(struct inquiry *inquiry, const char *source) {
    const struct routine *routine = routine_find(source, inquiry->name);
    bool is_caller = read_calls(inquiry, source);
    if (!path_is_source(source)) {
        if (routine && routine->is_static && !routine->is_macro && !routine->is_member) {
            inquiry->source.header = source;
        }
        return;
    }
    if (is_caller && routine && !routine->is_macro && !routine->is_conditional) {
        *(routine->is_static ? &inquiry->source.static_definer : &inquiry->source.definer) = source;
    }
    /* In C++ most names may mean a method. */
    if (is_caller && !routine && (!path_is_cxx(source) || is_builtin(inquiry->name))) {
        inquiry->source.caller = source;
    }
}

/* Headers give functions other symbols, such as open64 and __isoc99_sscanf; C++ mangles them. */
static bool stands_for(const char *symbol, const char *name) {
    struct span plain = mocked_name_of(symbol);
    return span_is(plain, name) || span_is(mocked_name_without_width(plain), name);
}

static bool is_fortified_form(const char *symbol, const char *name) {
    return text_starts_with(symbol, "__") && text_starts_with(symbol + strlen("__"), name) &&
           TEXT_MATCHES_ANY(text_equal, symbol + strlen("__") + strlen(name), "_chk", "64_chk",
                            "_2", "64_2");
}

static bool is_only_imported(const struct inquiry *inquiry, const char *name) {
    for (size_t i = 0; i < inquiry->sources.count; i++) {
        const char *text = routines_text(inquiry->sources.items[i]);
        for (const char *at = text; (at = strstr(at, name)); at++) {
            if (at == text || !isalpha((unsigned char)at[-1])) {
                return false;
            }
        }
    }
    return true;
}

static void note_relocation(const struct elf_relocation *relocation, void *context) {
    struct inquiry *inquiry = context;
    const char *symbol = relocation->symbol;
    inquiry->is_bound |=
        !*symbol && inquiry->exported.is_defined && relocation->addend == inquiry->exported.address;
    if (processor_relocation_kind(relocation->type) != RELOCATION_SLOT) {
        return;
    }
    inquiry->has_slot |= stands_for(symbol, inquiry->name);
    inquiry->is_fortified |= is_fortified_form(symbol, inquiry->name);
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (text_equal(substitutes[i][0], inquiry->name) && text_equal(substitutes[i][1], symbol)) {
            inquiry->has_substitute = true;
            inquiry->has_sure_substitute |= is_only_imported(inquiry, symbol);
        }
    }
}

/* A copy that the compiler has made for some of the callers. */
static bool is_clone(const char *symbol, const char *name) {
    return text_starts_with(symbol, name) &&
           TEXT_MATCHES_ANY(text_starts_with, symbol + strlen(name), ".constprop", ".isra");
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct inquiry *inquiry = context;
    struct function_name name;
    inquiry->is_inlined |= is_clone(symbol->name, inquiry->name);
    if (!symbol->is_defined || !symbol->is_function || !strstr(symbol->name, inquiry->name) ||
        !function_name_read(&name, lasting, symbol->name) || !text_equal(name.own, inquiry->name)) {
        return;
    }
    if (symbol->is_local) {
        inquiry->is_local = true;
    } else {
        inquiry->exported = *symbol;
    }
}

/* For its reports, gcc's AddressSanitizer stores the address of a function in the frame of that
 * function, if it has one to guard. Such a frame is asked for by its class of size. */
static bool labels_its_frame(const struct inquiry *inquiry) {
    enum {
        LARGEST_CLASS = 10
    };
    for (int size = 0; size <= LARGEST_CLASS; size++) {
        const char *allocator = arena_format(lasting, "__asan_stack_malloc_%d", size);
        if (plt_count_calls(inquiry->file, inquiry->exported.name, allocator) > 0) {
            return true;
        }
    }
    return false;
}

/* Its calls of itself come only after one that the mock has seen. */
static void find_branch(const struct elf_section *section, void *context) {
    struct inquiry *inquiry = context;
    const unsigned char *code = (const unsigned char *)section->bytes;
    uint64_t target = inquiry->exported.address;
    uint64_t start = target - section->address;
    uint64_t end = start + inquiry->exported.size;
    if (start > end || end > section->size) {
        return;
    }
    size_t addresses = branches_count_addresses(code, section->size, section->address, target);
    bool is_label = addresses == 1 &&
                    branches_count_addresses(code + start, end - start, target, target) == 1 &&
                    labels_its_frame(inquiry);
    inquiry->is_bound |=
        (addresses > 0 && !is_label) || branches_to(code, start, section->address, target) > 0 ||
        branches_to(code + end, section->size - end, section->address + end, target) > 0;
}

/* A packed relocation leaves the address in the pointer itself. */
static void find_pointer(const struct elf_section *section, void *context) {
    struct inquiry *inquiry = context;
    const uint64_t address = inquiry->exported.address;
    for (size_t at = 0; at + sizeof address <= section->size; at += sizeof address) {
        inquiry->is_bound |= memcmp(section->bytes + at, &address, sizeof address) == 0;
    }
}

static void read_packed_relocations(const struct elf_section *section, void *context) {
    (void)section;
    struct inquiry *inquiry = context;
    elf_file_sections(inquiry->file, ".data", find_pointer, inquiry);
    elf_file_sections(inquiry->file, ".data.rel.ro", find_pointer, inquiry);
}

static void note_definition(const struct debug_function *function, void *context) {
    struct inquiry *inquiry = context;
    if (!function->is_method && text_equal(function->name, inquiry->name)) {
        inquiry->is_described = true;
        inquiry->is_inlined |= function->is_inlined;
    }
}

/* The body of a TEST or a FIXTURE has another name in the binary. */
static bool has_lost_calls(const struct inquiry *inquiry, const struct routine *caller) {
    size_t written = count_calls(caller, inquiry->name);
    return written > 0 && has_replaceable_call(caller, inquiry->name) &&
           !isupper((unsigned char)caller->name[strlen(caller->name) - 1]) &&
           plt_count_calls(inquiry->file, caller->name, inquiry->name) < written;
}

/* A function's calls of itself count only if `is_own` says so, and then no others. */
static bool source_has_lost_calls(const struct inquiry *inquiry, const char *source, bool is_own) {
    const struct routines *routines = routines_of(source);
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *caller = routines->all.items[i];
        if (text_equal(caller->name, inquiry->name) == is_own && has_lost_calls(inquiry, caller)) {
            return true;
        }
    }
    return false;
}

static bool any_has_lost_calls(const struct inquiry *inquiry, bool is_own) {
    for (size_t i = 0; i < inquiry->sources.count; i++) {
        const char *source = inquiry->sources.items[i];
        if (path_is_source(source) && strstr(routines_text(source), inquiry->name) &&
            source_has_lost_calls(inquiry, source, is_own)) {
            return true;
        }
    }
    return false;
}

/* clang folds a call into its result with no trace, so without debug info only the code can tell.
 */
static bool may_be_folded(const struct inquiry *inquiry) {
    enum calling calling =
        debug_info_calling(inquiry->debug_info, path_name(inquiry->source.definer), inquiry->name);
    return !inquiry->has_slot || calling == CALLING_NONE ||
           (calling == CALLING_UNKNOWN &&
            elf_file_section_has(inquiry->file, ".comment", "clang") &&
            source_has_lost_calls(inquiry, inquiry->source.definer, false));
}

static bool may_be_inlined(const struct inquiry *inquiry) {
    return inquiry->exported.is_defined &&
           (inquiry->is_inlined || (inquiry->source.definer && may_be_folded(inquiry)));
}

static bool may_be_replaced(const struct inquiry *inquiry) {
    if (inquiry->has_sure_substitute && inquiry->source.has_replaceable_call) {
        return true;
    }
    return inquiry->source.caller && !inquiry->is_local &&
           (!inquiry->has_slot || ((inquiry->has_substitute || is_expandable(inquiry->name)) &&
                                   any_has_lost_calls(inquiry, false)));
}

/* Each finding is a format that takes the names of the binary and of the function. */
#define BYPASS(inquiry, format) \
    arena_format(lasting, format, path_name((inquiry)->path), (inquiry)->name)

static const char *judge_defined(const struct inquiry *inquiry) {
    if (inquiry->is_fortified) {
        return BYPASS(inquiry,
                      "%s calls __%s_chk in its place. Build that with -U_FORTIFY_SOURCE.");
    }
    if (may_be_replaced(inquiry)) {
        return BYPASS(inquiry, "In %s, the compiler has replaced or removed calls to %s. Build "
                               "that with -O0 -fno-builtin -U_FORTIFY_SOURCE.");
    }
    return NULL;
}

static const char *judge(const struct inquiry *inquiry, enum mocked_kind kind) {
    bool is_exported = inquiry->exported.is_defined;
    if (inquiry->source.header && !is_exported &&
        (inquiry->is_local || inquiry->is_described || inquiry->source.caller)) {
        return BYPASS(inquiry, "%s has a copy of its own of %s, from a header. Compile all files "
                               "that call it into the suite with -O0 -g.");
    }
    if (kind == MOCKED_STATIC) {
        return NULL;
    }
    if (inquiry->is_bound) {
        return BYPASS(inquiry, "Calls within %s go straight to %s. Give it default visibility, "
                               "compile with -fsemantic-interposition, and link without -Bsymbolic "
                               "or -Bsymbolic-functions.");
    }
    if (may_be_inlined(inquiry)) {
        return BYPASS(inquiry, "In %s, the compiler may have inlined %s. Compile the file that "
                               "defines it with -g, and with -O0 or -fsemantic-interposition.");
    }
    if (kind == MOCKED_PASSED_ON && is_exported && any_has_lost_calls(inquiry, true)) {
        return BYPASS(inquiry, "In %s, %s calls itself directly. Compile its file into the suite "
                               "with -O0 -g.");
    }
    if (inquiry->source.seeker) {
        return BYPASS(inquiry, "%s gets the address of %s from dlsym(). Mock dlsym instead.");
    }
    if (kind != MOCKED_UNDEFINED) {
        return judge_defined(inquiry);
    }
    if (inquiry->is_local || inquiry->source.static_definer ||
        (inquiry->source.definer && !is_exported)) {
        return BYPASS(
            inquiry, "In %s, %s is static or hidden. Compile its file into the suite with -O0 -g.");
    }
    return NULL;
}

/* A library may be built from sources outside the project. The system's headers are not its own. */
static void add_source(const char *folder, const char *name, void *context) {
    struct inquiry *inquiry = context;
    if (TEXT_MATCHES_ANY(text_starts_with, name, "/usr/include/", "/usr/lib/") ||
        strstr(name, "include/tine") || (*folder != '/' && *name != '/')) {
        return;
    }
    const char *path = path_absolute(folder, name);
    if (!string_list_has(inquiry->sources, path)) {
        LIST_ADD(lasting, &inquiry->sources, path);
    }
}

static void inquire(struct inquiry *inquiry) {
    debug_info_files(inquiry->debug_info, add_source, inquiry);
    for (size_t i = 0; i < inquiry->sources.count; i++) {
        if (strstr(routines_text(inquiry->sources.items[i]), inquiry->name)) {
            read_source(inquiry, inquiry->sources.items[i]);
        }
    }
    elf_file_symbols(inquiry->file, SHT_DYNSYM, note_symbol, inquiry);
    elf_file_local_symbols(inquiry->file, note_symbol, inquiry);
    elf_file_relocations(inquiry->file, note_relocation, inquiry);
    if (inquiry->exported.is_defined) {
        elf_file_sections(inquiry->file, ".text", find_branch, inquiry);
        elf_file_sections(inquiry->file, ".relr.dyn", read_packed_relocations, inquiry);
    }
    if (inquiry->exported.is_defined || inquiry->source.header) {
        debug_info_functions(inquiry->debug_info, inquiry->name, note_definition, inquiry);
    }
}

static const char *examine(const struct settings *settings, const char *path, const char *name,
                           enum mocked_kind kind) {
    struct elf_file file;
    const char *problem = elf_file_open(&file, path);
    if (problem) {
        return arena_format(lasting, "Tine must look for them in %s, but that %s.", path, problem);
    }
    struct inquiry inquiry = {
        .path = path, .name = name, .file = &file, .debug_info = debug_info_open(&file)};
    string_list ingredients = ingredients_of(settings, path).paths;
    LIST_ADD_ALL(lasting, &inquiry.sources, &ingredients);
    inquire(&inquiry);
    const char *bypass = judge(&inquiry, kind);
    debug_info_close(inquiry.debug_info);
    elf_file_close(&file);
    return bypass;
}

/* Many cases mock the same functions, and many suites link one library. */
const char *bypasses_find(const struct settings *settings, const char *path, const char *name,
                          enum mocked_kind kind) {
    static struct map known;
    struct buffer key = {0};
    buffer_format(&key, "%c%s %s", kind, name, path);
    const char **bypass = map_find(&known, key.bytes, key.size);
    if (!bypass) {
        bypass = ARENA_NEW(lasting, const char *);
        *bypass = examine(settings, arena_string(lasting, path), name, kind);
        map_add(lasting, &known, key.bytes, key.size, (void *)bypass);
    }
    buffer_dispose(&key);
    return *bypass;
}
