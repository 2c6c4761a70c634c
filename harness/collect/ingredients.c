#include "harness/collect/ingredients.h"

#include "harness/collect/directives.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_FOLDERS = 10000,
    MOST_INCLUDED = 2000
};

struct survey {
    const struct settings *settings;
    const char *binary;
    const struct elf_file *file;
    struct ingredients found;
    struct arena scratch;
    struct map paths;
    struct map names; /* of all files whose folder is known, under the root or not */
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

/* The compiler may have reached the root through a link. */
static const char *under_root(const char *root, const char *path) {
    static struct map real_folders;
    if (path_is_within(path, root)) {
        return path;
    }
    const char *name = path_name(path);
    const char *folder = map_find(&real_folders, path, (size_t)(name - path));
    if (!folder) {
        char real[PATH_MAX];
        folder = realpath(path_parent(path), real) ? arena_string(lasting, real) : "";
        map_add(lasting, &real_folders, path, (size_t)(name - path), (void *)folder);
    }
    return *folder && path_is_within(folder, root) ? path_absolute(folder, name) : NULL;
}

static void add(struct survey *survey, const char *path) {
    map_set(&survey->scratch, &survey->names, path_name(path), survey);
    path = under_root(survey->settings->root, path);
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
    } while (!path_is_within(survey->settings->root, folder));
}

static void add_named(const char *folder, const char *name, void *context) {
    struct survey *survey = context;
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

struct index {
    string_list sources;
    string_list headers;
    struct map by_name; /* of string_list, for headers too */
    string_list folders;
};

static void list_folder(struct index *index, const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (path_is_source(entry->d_name) || text_ends_with(entry->d_name, ".h")) {
            const char *path = path_absolute(folder, entry->d_name);
            void **slot =
                map_slot(lasting, &index->by_name, path_name(path), strlen(entry->d_name));
            *slot = *slot ? *slot : ARENA_NEW(lasting, string_list);
            LIST_ADD(lasting, (string_list *)*slot, path);
            string_list *kind = path_is_source(path) ? &index->sources : &index->headers;
            LIST_ADD(lasting, kind, path);
        } else if (!path_is_private(entry->d_name) &&
                   (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)) {
            LIST_ADD(lasting, &index->folders, path_absolute(folder, entry->d_name));
        }
    }
    closedir(listing);
}

static const struct index *index_of(const char *root) {
    static struct index index;
    if (index.folders.count == 0) {
        LIST_ADD(lasting, &index.folders, root);
        for (size_t i = 0; i < index.folders.count && i < MOST_FOLDERS; i++) {
            list_folder(&index, index.folders.items[i]);
        }
    }
    return &index;
}

static string_list sources_named(const char *root, const char *name) {
    const string_list *paths = map_get(&index_of(root)->by_name, name);
    return paths ? *paths : (string_list){0};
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

/* Each build of a project generates its own copy of some sources. */
static bool is_of_other_build(const struct survey *survey, const char *source) {
    for (const char *folder = path_parent(source); !path_is_within(survey->binary, folder);
         folder = path_parent(folder)) {
        if (exists(path_absolute(folder, "CMakeCache.txt")) ||
            exists(path_absolute(folder, "meson-info")) ||
            exists(path_absolute(folder, "config.status"))) {
            return true;
        }
    }
    return false;
}

/* A name alone is enough if one source has it, unless the project compiles with debug info: then
 * a unit without any may well come from an installed archive. */
static void add_bare_name(struct survey *survey, const char *name, bool has_debug_info) {
    if (map_get(&survey->names, name) || text_equal(name, STARTUP_UNIT) || !path_is_source(name)) {
        return;
    }
    string_list namesakes = sources_named(survey->settings->root, name);
    for (size_t i = 0; i < namesakes.count; i++) {
        if (namesakes.count > 1 && is_of_other_build(survey, namesakes.items[i])) {
            continue;
        }
        if ((namesakes.count == 1 && !has_debug_info) ||
            mentions_a_function(survey, namesakes.items[i])) {
            add(survey, namesakes.items[i]);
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

/* A stripped file tells its sources only by the functions that it exports. Of all under the root,
 * those are read that could make it stale or hold its checks. */
static void add_definers(struct survey *survey) {
    elf_file_symbols(survey->file, SHT_DYNSYM, note_export, survey);
    if (survey->exports.count == 0) {
        return;
    }
    int64_t built = file_times_of(survey->binary).modified;
    const struct index *index = index_of(survey->settings->root);
    bool has_newer_header = false;
    for (size_t i = 0; i < index->headers.count && !has_newer_header; i++) {
        has_newer_header = ingredient_time(index->headers.items[i]) > built;
    }
    for (size_t i = 0; i < index->sources.count; i++) {
        const char *source = index->sources.items[i];
        bool may_matter = has_newer_header || ingredient_time(source) > built ||
                          routines_is_named_for_checks(path_name(source));
        if (may_matter && is_mostly_exported(survey, source) &&
            !is_of_other_build(survey, source)) {
            add(survey, source);
        }
    }
}

static void add_units(struct survey *survey, struct Dwarf *debug_info, const record_list *records) {
    compilation_list compilations = debug_info_compilations(debug_info);
    survey->found.is_placed = compilations.count > 0;
    survey->found.move = move_find(&compilations, survey->binary);
    for (size_t i = 0; i < compilations.count; i++) {
        LIST_ADD(lasting, &survey->found.folders,
                 move_apply(survey->found.move, compilations.items[i].folder));
    }
    debug_info_files(debug_info, add_named, survey);
    bool has_debug_info = survey->names.count > 0;
    if (!has_debug_info) {
        add_records(survey, *records);
    }
    if (survey->names.count == 0 && exists(path_source_beside(survey->binary))) {
        add(survey, path_source_beside(survey->binary));
    }
    string_list units = elf_file_units(survey->file);
    for (size_t i = 0; i < units.count; i++) {
        add_bare_name(survey, path_name(units.items[i]), has_debug_info);
    }
    if (units.count == 0 && !has_debug_info &&
        path_is_within(survey->binary, survey->settings->root)) {
        add_definers(survey);
    }
}

/* NULL if it is not to be found, or several headers have that name. */
static const char *find_header(const char *root, const char *includer, const char *name) {
    const char *beside = path_absolute(path_parent(includer), name);
    if (exists(beside)) {
        return beside;
    }
    string_list namesakes = sources_named(root, path_name(name));
    bool fits = namesakes.count == 1 && (*name == '.' || text_ends_with(namesakes.items[0], name));
    return fits ? namesakes.items[0] : NULL;
}

/* Debug info leaves out a header that holds only macros. */
static void add_headers(struct survey *survey) {
    for (size_t i = 0; i < survey->found.paths.count; i++) {
        const char *path = survey->found.paths.items[i];
        const struct directives *directives = directives_of(path);
        survey->found.defines_check |= directives->defines_check;
        survey->found.defines_ndebug |= directives->defines_ndebug;
        for (size_t j = 0; j < directives->includes.count; j++) {
            const char *name = directives->includes.items[j];
            const char *header = map_get(&survey->names, path_name(name))
                                     ? NULL
                                     : find_header(survey->settings->root, path, name);
            if (header) {
                add(survey, header);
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
    string_list names = directives_of(source)->includes;
    for (size_t i = 0; i < names.count && paths->count < MOST_INCLUDED; i++) {
        const char *header = find_header(settings->root, source, names.items[i]);
        if (header) {
            ingredients_add_included(paths, settings, header);
        }
    }
}

void ingredients_note(const struct settings *settings, const char *binary,
                      const struct elf_file *file, struct Dwarf *debug_info,
                      const record_list *records) {
    struct survey survey = {.settings = settings, .binary = binary, .file = file};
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
    return found ? *found : (struct ingredients){0};
}
