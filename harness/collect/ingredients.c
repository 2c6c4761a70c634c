#include "harness/collect/ingredients.h"

#include "harness/collect/directives.h"
#include "harness/collect/inventory.h"
#include "harness/collect/namesakes.h"
#include "harness/collect/project.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_INCLUDED = 2000
};

struct survey {
    const struct settings *settings;
    const char *binary;
    const struct elf_file *file;
    struct ingredients found;
    struct arena scratch;
    struct map paths;
    struct map names; /* of all files whose folder is known, in the project or not */
    struct map met;   /* absolute paths, as they were spelled */
    struct map exports;
};

static struct map known; /* of struct ingredients, by binary */

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* Most sources are headers that every suite has. */
int64_t ingredient_time(const char *source) {
    static struct map times;
    int64_t *time = NULL;
    if (MAP_MAKE(&time, lasting, &times, source)) {
        *time = file_times_of(source).modified;
    }
    return *time;
}

/* The compiler may have reached the project through a link. */
static const char *in_project(const struct settings *settings, const char *path) {
    static struct map real_folders;
    if (project_holds(settings, path)) {
        return path;
    }
    const char *name = path_name(path);
    const char *folder = map_find(&real_folders, path, (size_t)(name - path));
    if (!folder) {
        char real[PATH_MAX];
        folder = realpath(path_parent(path), real) ? arena_string(lasting, real) : "";
        map_add(lasting, &real_folders, path, (size_t)(name - path), (void *)folder);
    }
    return *folder && project_holds(settings, folder) ? path_absolute(folder, name) : NULL;
}

static void add(struct survey *survey, const char *path) {
    map_set(&survey->scratch, &survey->names, path_name(path), survey);
    path = in_project(survey->settings, path);
    if (path && !map_get(&survey->paths, path)) {
        map_set(&survey->scratch, &survey->paths, path, survey);
        LIST_ADD(lasting, &survey->found.paths, path);
    }
}

/* Where the compiler ran is not known, so the folders above the binary are tried. */
static void add_relative(struct survey *survey, const char *name) {
    const char *folder = survey->binary;
    do {
        folder = path_parent(folder);
        const char *path = path_absolute(folder, name);
        if (exists(path)) {
            add(survey, path);
            return;
        }
    } while (!path_is_within(project_folder(survey->settings), folder));
}

/* Most units name the same headers. */
static bool is_met_again(struct survey *survey, const char *name) {
    size_t size = strlen(name);
    if (map_find(&survey->met, name, size)) {
        return true;
    }
    map_add(&survey->scratch, &survey->met, name, size, survey);
    return false;
}

static void add_named(const char *folder, const char *name, void *context) {
    struct survey *survey = context;
    if (*name == '/' && is_met_again(survey, name)) {
        return;
    }
    if (*name == '/' || *folder == '/') {
        add(survey, move_apply(survey->found.move, path_absolute(folder, name)));
    } else {
        add_relative(survey, name);
    }
}

static void add_records(struct survey *survey, record_list records) {
    const char *latest = "";
    for (size_t i = 0; i < records.count; i++) {
        const struct record *record = &records.items[i];
        if (!survey->found.is_placed && *record->unit == '/') {
            struct compilation compilation = {path_parent(record->unit), record->unit};
            survey->found.is_placed = true;
            survey->found.move = move_find(&(compilation_list){&compilation, 1}, survey->binary);
        }
        if (!text_equal(record->file, latest)) {
            latest = record->file;
            add_named("", record->unit, survey);
            add_named("", record->file, survey);
        }
    }
}

struct mention {
    struct buffer text;
    bool is_found;
};

static void find_mention(const struct elf_symbol *symbol, void *context) {
    struct mention *mention = context;
    if (!mention->is_found && symbol->is_defined && symbol->is_function && !symbol->is_static) {
        const char *text = buffer_string(&mention->text);
        const char *at = strstr(text, symbol->name);
        size_t size = strlen(symbol->name);
        while (at && size > 0 && at[size + strspn(at + size, " ")] != '(') {
            at = strstr(at + 1, symbol->name);
        }
        mention->is_found = at && !text_equal(symbol->name, "main");
    }
}

static bool mentions_a_function(const struct survey *survey, const char *source) {
    struct mention mention = {0};
    if (file_read(&mention.text, source, LARGEST_SOURCE) == 0) {
        elf_file_symbols(survey->file, SHT_SYMTAB, find_mention, &mention);
    }
    buffer_dispose(&mention.text);
    return mention.is_found;
}

static bool is_any_newer(const struct survey *survey, string_list sources) {
    string_list inputs = {0};
    for (size_t i = 0; i < sources.count; i++) {
        ingredients_add_included(&inputs, survey->settings, sources.items[i]);
    }
    for (size_t i = 0; i < inputs.count; i++) {
        if (ingredient_time(inputs.items[i]) > ingredient_time(survey->binary)) {
            return true;
        }
    }
    return false;
}

/* All of them count, unless objects account for each unit of that name. Those are compared only
 * where it could make a difference. */
static string_list narrow(const struct survey *survey, string_list sources, string_list units) {
    size_t count = 0;
    for (size_t i = 0; sources.count > 1 && i < units.count; i++) {
        count += text_equal(path_name(units.items[i]), path_name(sources.items[0]));
    }
    if (sources.count <= MAX(count, 1) || !is_any_newer(survey, sources)) {
        return sources;
    }
    string_list linked = namesakes_linked(survey->settings, survey->binary, sources);
    return linked.count >= count ? linked : sources;
}

static bool is_unplaced_source(const struct survey *survey, const char *name) {
    return path_is_source(name) && !text_equal(name, STARTUP_UNIT) &&
           !map_get(&survey->names, name);
}

/* The project lacks some of its sources, and those that it has by name show no sign of it. */
static bool is_from_elsewhere(const struct survey *survey, string_list units) {
    if (survey->found.paths.count > 0) {
        return false;
    }
    bool lacks_source = survey->names.count > 0;
    string_list candidates = {0};
    for (size_t i = 0; i < units.count; i++) {
        const char *name = path_name(units.items[i]);
        if (is_unplaced_source(survey, name)) {
            string_list namesakes = inventory_named(survey->settings, name);
            lacks_source |= namesakes.count == 0;
            LIST_ADD_ALL(lasting, &candidates, &namesakes);
        }
    }
    for (size_t i = 0; i < candidates.count && lacks_source; i++) {
        if (mentions_a_function(survey, candidates.items[i])) {
            return false;
        }
    }
    return lacks_source;
}

/* A name alone is enough if one source has it, unless the project compiles with debug info: then
 * a unit without any may well come from an installed archive. */
static string_list sources_meant(struct survey *survey, const char *name, bool has_debug_info) {
    string_list meant = {0};
    if (!is_unplaced_source(survey, name)) {
        return meant;
    }
    string_list namesakes = inventory_named(survey->settings, name);
    for (size_t i = 0; i < namesakes.count; i++) {
        if (namesakes.count > 1 &&
            inventory_is_of_other_build(namesakes.items[i], survey->binary)) {
            continue;
        }
        if ((namesakes.count == 1 && !has_debug_info) ||
            mentions_a_function(survey, namesakes.items[i])) {
            LIST_ADD(&survey->scratch, &meant, namesakes.items[i]);
        }
    }
    return meant;
}

static void add_bare_names(struct survey *survey, string_list units, bool has_debug_info) {
    for (size_t i = 0; i < units.count; i++) {
        string_list meant = sources_meant(survey, path_name(units.items[i]), has_debug_info);
        meant = narrow(survey, meant, units);
        for (size_t j = 0; j < meant.count; j++) {
            add(survey, meant.items[j]);
            if (meant.count > 1) {
                LIST_ADD(lasting, &survey->found.doubted, meant.items[j]);
            }
        }
    }
}

static void note_export(const struct elf_symbol *symbol, void *context) {
    struct survey *survey = context;
    struct function_name name;
    if (symbol->is_defined && symbol->is_function && !symbol->is_weak &&
        function_name_read(&name, &survey->scratch, symbol->name) &&
        !text_equal(name.own, "main")) {
        map_set(&survey->scratch, &survey->exports, name.own, survey);
    }
}

/* Some may be hidden. A test file that fakes one of them has more of its own. */
static bool is_mostly_exported(const struct survey *survey, const char *source) {
    const struct routines *routines = routines_of(source);
    size_t exported = 0;
    size_t others = 0;
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        if (!routine->is_static && !routine->is_macro) {
            bool is_exported = map_get(&survey->exports, routine->name);
            exported += is_exported;
            others += !is_exported && !routine->is_conditional;
        }
    }
    return exported > others;
}

/* A file that lacks their names tells its sources only by the functions that it exports. Of all
 * in the project, those are read that could make it stale or hold its checks. */
static void add_definers(struct survey *survey) {
    elf_file_symbols(survey->file, SHT_DYNSYM, note_export, survey);
    if (survey->exports.count == 0) {
        return;
    }
    int64_t built = file_times_of(survey->binary).modified;
    const struct inventory *inventory = inventory_of(survey->settings);
    bool has_newer_header = false;
    for (size_t i = 0; i < inventory->headers.count && !has_newer_header; i++) {
        has_newer_header = ingredient_time(inventory->headers.items[i]) > built;
    }
    for (size_t i = 0; i < inventory->sources.count; i++) {
        const char *source = inventory->sources.items[i];
        bool may_matter = has_newer_header || ingredient_time(source) > built ||
                          routines_is_named_for_checks(path_name(source));
        if (may_matter && is_mostly_exported(survey, source) &&
            !inventory_is_of_other_build(source, survey->binary)) {
            add(survey, source);
            LIST_ADD(lasting, &survey->found.doubted, source);
        }
    }
}

/* Stripping removes them all. Link-time optimisation leaves a name of its own, or one that is
 * empty, as GNU ld's last always is. */
static bool lacks_names(string_list units) {
    bool has_source = false;
    for (size_t i = 0; i < units.count; i++) {
        const char *name = units.items[i];
        if (TEXT_MATCHES_ANY(text_equal, name, "<artificial>", "ld-temp.o") ||
            (!*name && i + 1 < units.count)) {
            return true;
        }
        has_source |= path_is_source(name) && !text_equal(name, STARTUP_UNIT);
    }
    return !has_source;
}

static void add_units(struct survey *survey, struct Dwarf *debug_info, const record_list *records) {
    compilation_list compilations = debug_info_compilations(debug_info);
    survey->found.is_placed = compilations.count > 0;
    survey->found.move = move_find(&compilations, survey->binary);
    debug_info_files(debug_info, add_named, survey);
    bool has_debug_info = survey->names.count > 0;
    if (!has_debug_info) {
        add_records(survey, *records);
    }
    if (survey->names.count == 0 && exists(path_source_beside(survey->binary))) {
        add(survey, path_source_beside(survey->binary));
    }
    string_list units = elf_file_units(survey->file);
    if (!is_from_elsewhere(survey, units)) {
        add_bare_names(survey, units, has_debug_info);
    }
    survey->found.lacks_names =
        lacks_names(units) && project_holds(survey->settings, survey->binary);
    if (survey->found.lacks_names && !has_debug_info) {
        add_definers(survey);
    }
}

/* Debug info leaves out a header that holds only macros. */
static void add_headers(struct survey *survey) {
    for (size_t i = 0; i < survey->found.paths.count; i++) {
        const char *path = survey->found.paths.items[i];
        const struct directives *directives = directives_of(path);
        survey->found.defines_check |= directives->defines_check;
        survey->found.includes_assert |= directives->includes_assert;
        survey->found.defines_ndebug |= directives->defines_ndebug;
        string_list headers = inventory_inclusions(survey->settings, path)->sure;
        for (size_t j = 0; j < headers.count; j++) {
            if (!map_get(&survey->names, path_name(headers.items[j]))) {
                add(survey, headers.items[j]);
            }
        }
    }
}

void ingredients_add_included(string_list *paths, const struct settings *settings,
                              const char *source) {
    if (string_list_has(*paths, source)) {
        return;
    }
    LIST_ADD(lasting, paths, source);
    string_list headers = inventory_inclusions(settings, source)->sure;
    for (size_t i = 0; i < headers.count && paths->count < MOST_INCLUDED; i++) {
        ingredients_add_included(paths, settings, headers.items[i]);
    }
}

void ingredients_note(const struct settings *settings, const char *binary,
                      const struct elf_file *file, struct Dwarf *debug_info,
                      const record_list *records) {
    struct survey survey = {
        .settings = settings, .binary = binary, .file = file, .found.binary = binary};
    add_units(&survey, debug_info, records);
    add_headers(&survey);
    arena_dispose(&survey.scratch);
    struct ingredients *kept = ARENA_NEW(lasting, struct ingredients);
    *kept = survey.found;
    map_set(lasting, &known, binary, kept);
}

static void read_records(const struct elf_section *section, void *records) {
    /* Damage is for collection to report. */
    (void)records_read(records, lasting, section);
}

struct ingredients ingredients_of(const struct settings *settings, const char *binary) {
    struct elf_file file;
    if (!map_get(&known, binary) && !elf_file_open(&file, binary)) {
        record_list records = {0};
        elf_file_sections(&file, TINE_RECORD_SECTION, read_records, &records);
        struct Dwarf *debug_info = debug_info_open(&file);
        ingredients_note(settings, binary, &file, debug_info, &records);
        debug_info_close(debug_info);
        elf_file_close(&file);
    }
    const struct ingredients *found = map_get(&known, binary);
    return found ? *found : (struct ingredients){.binary = binary};
}
