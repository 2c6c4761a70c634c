#include "harness/collect/bypasses.h"

#include "harness/binary/debug_info.h"
#include "harness/binary/plt.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"
#include "runtime/platform/branches.h"
#include "runtime/platform/processor.h"
#include "runtime/protocol/bypass.h"
#include "runtime/protocol/wire.h"
#include "runtime/support/text.h"

#include <ctype.h>

enum {
    BYPASS_ALWAYS = BYPASS_IF_DEFINED | BYPASS_IF_UNDEFINED
};

struct bypass {
    unsigned flags; /* 0 if there is none */
    const char *text;
};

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
    bool lacks_plt;
    bool has_substitute; /* which is imported, though no source names it */
    struct {
        const char *static_definer;
        const char *definer; /* if it also calls it */
        const char *caller;
        const char *mocker; /* likewise */
    } source;
};

/* What compilers call in the place of some calls, even when they do not optimise. */
static const char *const substitutes[][2] = {
    {"printf", "puts"},   {"printf", "putchar"}, {"fprintf", "fwrite"},
    {"fprintf", "fputs"}, {"fprintf", "fputc"},  {"fputs", "fwrite"},
    {"fputs", "fputc"},   {"sprintf", "strcpy"}, {"malloc", "calloc"},
};

/* Those that are surely compiled, and come before any that the function makes of itself. */
static size_t count_calls(const struct routine *routine, const char *name) {
    if (routine->is_macro || routine->is_conditional || text_equal(routine->name, name)) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct call *call = &routine->calls.items[i];
        count += !call->is_conditional && text_equal(call->name, name);
    }
    return count;
}

static bool source_calls(const char *source, const char *name) {
    const struct routines *routines =
        strstr(routines_text(source), name) ? routines_of(source) : NULL;
    for (size_t i = 0; routines && i < routines->all.count; i++) {
        if (count_calls(routines->all.items[i], name) > 0) {
            return true;
        }
    }
    return false;
}

static void read_source(struct inquiry *inquiry, const char *source) {
    const struct routine *routine = routine_find(source, inquiry->name);
    if (!source_calls(source, inquiry->name) || (routine && routine->is_macro)) {
        return;
    }
    if (routine && !routine->is_conditional) {
        *(routine->is_static ? &inquiry->source.static_definer : &inquiry->source.definer) = source;
    }
    if (!routine && !path_is_cxx(source)) {
        inquiry->source.caller = source; /* in C++ it may mean a method */
    }
    if (source_calls(source, "MOCK") || source_calls(source, "STUB")) {
        inquiry->source.mocker = source;
    }
}

/* Headers give functions other symbols, such as open64 and __isoc99_sscanf; C++ mangles them. */
static bool may_stand_for(const char *symbol, const char *name) {
    const char *at = strstr(symbol, name);
    const char *rest = at ? at + strlen(name) : "";
    return at && (at == symbol || !isalpha((unsigned char)at[-1])) &&
           (!*rest || strstr(rest, "64") || text_starts_with(symbol, "_Z"));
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
    inquiry->has_slot |= may_stand_for(symbol, inquiry->name);
    inquiry->lacks_plt |= !relocation->is_in_plt &&
                          (text_equal(symbol, "tine_mock") || text_equal(symbol, "tine_stub"));
    for (size_t i = 0; i < COUNT_OF(substitutes); i++) {
        if (text_equal(substitutes[i][0], inquiry->name) && text_equal(substitutes[i][1], symbol) &&
            is_only_imported(inquiry, symbol)) {
            inquiry->has_substitute = true;
        }
    }
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct inquiry *inquiry = context;
    struct function_name name;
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

/* Its calls of itself come only after one that the mock has seen. */
static void find_branch(const struct elf_section *section, void *context) {
    struct inquiry *inquiry = context;
    const unsigned char *code = (const unsigned char *)section->bytes;
    uint64_t target = inquiry->exported.address;
    uint64_t start = target - section->address;
    uint64_t end = start + inquiry->exported.size;
    inquiry->is_bound |=
        start <= end && end <= section->size &&
        (branches_to(code, start, section->address, target) > 0 ||
         branches_to(code + end, section->size - end, section->address + end, target) > 0);
}

static void note_definition(const struct debug_function *function, void *context) {
    struct inquiry *inquiry = context;
    inquiry->is_inlined |=
        function->is_inlined && !function->is_method && text_equal(function->name, inquiry->name);
}

static bool is_by_clang(const struct inquiry *inquiry) {
    return elf_file_section_has(inquiry->file, ".comment", "clang");
}

static bool has_kept_all_calls(const struct inquiry *inquiry) {
    const struct routines *routines = routines_of(inquiry->source.definer);
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *caller = routines->all.items[i];
        size_t written = count_calls(caller, inquiry->name);
        if (written > 0 && plt_count_calls(inquiry->file, caller->name, inquiry->name) < written) {
            return false;
        }
    }
    return true;
}

/* clang folds a call into its result with no trace, so without debug info only the code can tell.
 */
static bool may_be_folded(const struct inquiry *inquiry) {
    enum calling calling =
        debug_info_calling(inquiry->debug_info, path_name(inquiry->source.definer), inquiry->name);
    return !inquiry->has_slot || calling == CALLING_NONE ||
           (calling == CALLING_UNKNOWN && is_by_clang(inquiry) && !has_kept_all_calls(inquiry));
}

static bool may_keep_address(const struct inquiry *inquiry) {
    return inquiry->lacks_plt && (gcc_keeps_addresses || is_by_clang(inquiry)) &&
           debug_info_calling(inquiry->debug_info, path_name(inquiry->source.mocker),
                              inquiry->name) != CALLING_UNOPTIMISED;
}

/* Each format takes the names of the binary and of the function. */
#define BYPASS(flags, inquiry, format) \
    ((struct bypass){flags,            \
                     arena_format(lasting, format, path_name((inquiry)->path), (inquiry)->name)})

static struct bypass judge(const struct inquiry *inquiry, bool is_library) {
    bool is_exported = inquiry->exported.is_defined;
    if (inquiry->is_bound) {
        return BYPASS(BYPASS_ALWAYS | BYPASS_SPOILS_COUNTS, inquiry,
                      "Calls within %s go straight to %s. Give it default visibility, compile with "
                      "-fsemantic-interposition, and link without -Bsymbolic or "
                      "-Bsymbolic-functions.");
    }
    if (is_exported &&
        (inquiry->is_inlined || (inquiry->source.definer && may_be_folded(inquiry)))) {
        return BYPASS(BYPASS_ALWAYS | BYPASS_SPOILS_COUNTS, inquiry,
                      "In %s, the compiler may have inlined %s. Compile the file that defines it "
                      "with -g, and with -O0 or -fsemantic-interposition.");
    }
    if (is_library && (inquiry->is_local || inquiry->source.static_definer ||
                       (inquiry->source.definer && !is_exported))) {
        return BYPASS(
            BYPASS_IF_UNDEFINED | BYPASS_SPOILS_COUNTS, inquiry,
            "In %s, %s is static or hidden. Compile its file into the suite with -O0 -g.");
    }
    if (inquiry->source.caller && !inquiry->is_local &&
        (!inquiry->has_slot || inquiry->has_substitute)) {
        return BYPASS(
            BYPASS_IF_DEFINED, inquiry,
            "In %s, the compiler has replaced or removed calls to %s. Build that with -O0 "
            "-fno-builtin -U_FORTIFY_SOURCE.");
    }
    if (inquiry->source.mocker && may_keep_address(inquiry)) {
        return BYPASS(BYPASS_ALWAYS, inquiry,
                      "Under -fno-plt, %s may keep the address that %s had before it was mocked. "
                      "Compile it with -fplt, or with -O0 -g.");
    }
    return (struct bypass){0};
}

static struct bypass inquire(struct inquiry *inquiry, bool is_library) {
    for (size_t i = 0; i < inquiry->sources.count; i++) {
        if (path_is_source(inquiry->sources.items[i])) {
            read_source(inquiry, inquiry->sources.items[i]);
        }
    }
    elf_file_symbols(inquiry->file, SHT_DYNSYM, note_symbol, inquiry);
    elf_file_local_symbols(inquiry->file, note_symbol, inquiry);
    elf_file_relocations(inquiry->file, note_relocation, inquiry);
    if (inquiry->exported.is_defined) {
        elf_file_sections(inquiry->file, ".text", find_branch, inquiry);
        debug_info_functions(inquiry->debug_info, inquiry->name, note_definition, inquiry);
    }
    return judge(inquiry, is_library);
}

/* Many suites link one library, and mock the same functions. */
static struct bypass inquire_library(const struct settings *settings, const char *path,
                                     const char *name) {
    static struct map known;
    const char *key = origin_key(lasting, path, name);
    struct bypass *bypass = map_get(&known, key);
    if (bypass) {
        return *bypass;
    }
    bypass = ARENA_NEW(lasting, struct bypass);
    map_set(lasting, &known, key, bypass);
    struct elf_file file;
    if (!elf_file_open(&file, path)) {
        struct inquiry inquiry = {.path = path,
                                  .name = name,
                                  .file = &file,
                                  .debug_info = debug_info_open(&file),
                                  .sources = ingredients_of(settings, path).paths};
        *bypass = inquire(&inquiry, true);
        debug_info_close(inquiry.debug_info);
        elf_file_close(&file);
    }
    return *bypass;
}

static bool put(struct buffer *out, const char *name, struct bypass bypass) {
    if (bypass.flags) {
        wire_put_string(out, name);
        wire_put_number(out, bypass.flags);
        wire_put_string(out, bypass.text);
    }
    return bypass.flags != 0;
}

size_t bypasses_put(struct buffer *out, const struct reading *reading, const string_list *names) {
    const struct settings *settings = reading->settings;
    const string_list *libraries = &reading->linkage.own;
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        struct inquiry own = {.path = reading->module->path,
                              .name = name,
                              .file = &reading->file,
                              .debug_info = reading->debug_info,
                              .sources = ingredients_of(settings, reading->module->path).paths};
        count += put(out, name, inquire(&own, false));
        for (size_t j = 0; j < libraries->count; j++) {
            const char *path = path_absolute(settings->folder, libraries->items[j]);
            if (!text_starts_with(path_name(path), "libtine") && !text_starts_with(path, "/lib") &&
                !text_starts_with(path, "/usr/lib")) {
                count += put(out, name, inquire_library(settings, path, name));
            }
        }
    }
    return count;
}
