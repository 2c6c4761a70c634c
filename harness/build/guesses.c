#include "harness/build/guesses.h"

#include "harness/build/parts.h"
#include "harness/collect/inventory.h"
#include "harness/collect/project.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <sys/param.h>

struct guessing {
    const struct settings *settings;
    const char *binary;
    const struct ingredients *ingredients;
    struct arena scratch;
    struct map known;     /* the paths of ingredients and guesses */
    struct map explained; /* the names whose definitions need not be sought */
    string_list guesses;
};

static void add(struct guessing *guessing, const char *path) {
    if (!map_get(&guessing->known, path) && project_holds(guessing->settings, path)) {
        map_set(&guessing->scratch, &guessing->known, path, guessing);
        LIST_ADD(lasting, &guessing->guesses, path);
    }
}

static size_t nearness(const struct guessing *guessing, const char *path, const char *user) {
    return inventory_is_of_other_build(path, guessing->binary)
               ? 0
               : MAX(path_nearness(path, user), path_nearness(path, guessing->binary));
}

/* One that the binary is known to have settles the matter. Otherwise the nearest are taken. */
static void add_likeliest(struct guessing *guessing, string_list paths, const char *user) {
    for (size_t i = 0; i < paths.count; i++) {
        if (map_get(&guessing->known, paths.items[i])) {
            return;
        }
    }
    size_t best = 1;
    for (size_t i = 0; paths.count > 1 && i < paths.count; i++) {
        size_t own = nearness(guessing, paths.items[i], user);
        best = MAX(best, own);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (paths.count == 1 || nearness(guessing, paths.items[i], user) == best) {
            add(guessing, paths.items[i]);
        }
    }
}

static void add_headers(struct guessing *guessing, const char *path, bool is_guess) {
    const struct inclusions *inclusions = inventory_inclusions(guessing->settings, path);
    for (size_t i = 0; is_guess && i < inclusions->sure.count; i++) {
        add(guessing, inclusions->sure.items[i]);
    }
    for (size_t i = 0; i < inclusions->unsure.count; i++) {
        add_likeliest(guessing, inclusions->unsure.items[i], path);
    }
}

/* A file with a `main` or with tests is no part of another's binary. */
static bool is_library_source(const char *source) {
    const struct routine *main = routine_find(source, "main");
    return (!main || main->is_conditional) && !routine_find(source, "TEST") &&
           !text_starts_with(path_name(source), "test_");
}

static void note_definition(struct map *definers, const char *name, const char *source) {
    string_list *paths = NULL;
    MAP_MAKE(&paths, lasting, definers, name);
    LIST_ADD(lasting, paths, source);
}

static void note_functions(struct map *definers, const char *source) {
    const struct routines *routines = routines_of(source);
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        if (!routine->is_static && !routine->is_macro) {
            note_definition(definers, routine->name, source);
        }
    }
}

/* Those with initial values, as a table has that is all which the binary takes from its file. */
static void note_variables(struct map *definers, const char *source) {
    struct cursor cursor = cursor_at(routines_text(source));
    struct span name = {0};
    bool is_static = false;
    bool is_directive = false;
    int depth = 0;
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        is_directive = cursor.is_at_line_start ? token_is(token, "#") : is_directive;
        if (is_directive) {
            continue;
        }
        depth += !!strchr("([{", *token.start) - !!strchr(")]}", *token.start);
        if (depth == 0 && token_is_name(token)) {
            is_static |= token_is(token, "static");
            name = token;
        } else if (depth == 0 && token_is(token, "=") && name.size > 0 && !is_static) {
            note_definition(definers, arena_copy(lasting, name.start, name.size), source);
        } else if (depth == 0 && !token_is(token, "]")) {
            /* `static struct {...} name` goes on after its braces; a function ends with them. */
            is_static &= !token_is(token, ";") && !(token_is(token, "}") && name.size == 0);
            name.size = 0;
        }
    }
}

static const string_list *definers_of(const struct settings *settings, struct span name) {
    static struct map definers;
    static size_t read;
    for (const string_list *sources = &inventory_of(settings)->sources; read < sources->count;
         read++) {
        if (is_library_source(sources->items[read])) {
            note_functions(&definers, sources->items[read]);
            note_variables(&definers, sources->items[read]);
        }
    }
    return map_find(&definers, name.start, name.size);
}

/* A function or variable that a source names, and that the binary does not import, has been linked
 * in. */
static void add_definers(struct guessing *guessing, const char *source) {
    struct cursor cursor = cursor_at(routines_text(source));
    const struct map *own = &routines_of(source)->by_name;
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        const string_list *definers = definers_of(guessing->settings, token);
        if (definers && !map_find(own, token.start, token.size) &&
            !map_find(&guessing->explained, token.start, token.size)) {
            map_add(&guessing->scratch, &guessing->explained, token.start, token.size, guessing);
            add_likeliest(guessing, *definers, source);
        }
    }
}

static void note_import(const struct elf_symbol *symbol, void *context) {
    struct guessing *guessing = context;
    if (!symbol->is_defined) {
        map_add(&guessing->scratch, &guessing->explained, symbol->name, strlen(symbol->name),
                guessing);
    }
}

static int64_t newest_of(string_list paths) {
    int64_t newest = 0;
    for (size_t i = 0; i < paths.count; i++) {
        int64_t time = ingredient_time(paths.items[i]);
        newest = MAX(newest, time);
    }
    return newest;
}

/* Following calls takes the reading of every source, which is spared where none can matter. */
static bool may_hold_old_code(const struct guessing *guessing) {
    static int64_t newest;
    static bool has_old_parts;
    if (newest == 0) {
        int64_t source = newest_of(inventory_of(guessing->settings)->sources);
        int64_t header = newest_of(inventory_of(guessing->settings)->headers);
        newest = MAX(source, header);
        has_old_parts = parts_may_be_stale(guessing->settings);
    }
    return has_old_parts || newest > ingredient_time(guessing->binary);
}

/* `assert` and most frameworks leave __FILE__ in the binary. */
static void add_quoted(const struct elf_section *section, void *context) {
    struct guessing *guessing = context;
    for (size_t done = 0, size = 0; done < section->size; done += size + 1) {
        const char *text = section->bytes + done;
        size = strnlen(text, section->size - done);
        if (done + size < section->size && path_is_source(text)) {
            add_likeliest(guessing, inventory_named(guessing->settings, path_name(text)),
                          *text == '/' ? text : guessing->binary);
        }
    }
}

/* `model` has the source's name, and folders that are named like its own. */
static void add_most_like(struct guessing *guessing, const char *model) {
    string_list namesakes = inventory_named(guessing->settings, path_name(model));
    string_list best = {0};
    for (size_t i = 0, most = 0; i < namesakes.count; i++) {
        size_t likeness = path_likeness(namesakes.items[i], model);
        best.count = likeness > most ? 0 : best.count;
        if (likeness >= most) {
            most = likeness;
            LIST_ADD(&guessing->scratch, &best, namesakes.items[i]);
        }
    }
    add_likeliest(guessing, best, guessing->binary);
}

/* CMake and Meson keep a program's objects in a folder of its name, as in main.c.o. */
static void add_of_own_objects(struct guessing *guessing, const char *folder) {
    string_list objects = inventory_of(guessing->settings)->objects;
    for (size_t i = 0; i < objects.count; i++) {
        if (path_is_within(objects.items[i], folder)) {
            const char *source = path_with_ending(path_relative(folder, objects.items[i]), "");
            add_most_like(guessing, path_absolute(path_parent(guessing->binary), source));
        }
    }
}

/* Returns whether calls are to be followed. A program that tells of no source at all has most
 * likely one of its own name. */
static bool start_following(struct guessing *guessing) {
    struct elf_file file;
    if (!guessing->ingredients->lacks_names || !may_hold_old_code(guessing) ||
        elf_file_open(&file, guessing->binary)) {
        return false;
    }
    elf_file_symbols(&file, SHT_DYNSYM, note_import, guessing);
    if (guessing->ingredients->paths.count == 0) {
        const char *binary = guessing->binary;
        add_of_own_objects(guessing, arena_format(lasting, "%s/CMakeFiles/%s.dir",
                                                  path_parent(binary), path_name(binary)));
        add_of_own_objects(guessing, arena_format(lasting, "%s.p", binary));
        elf_file_strings(&file, add_quoted, guessing);
        const char *name = path_with_ending(path_name(guessing->binary), ".c");
        add_likeliest(guessing, inventory_named(guessing->settings, name), guessing->binary);
    }
    elf_file_close(&file);
    return true;
}

string_list guesses_of(const struct settings *settings, const char *binary,
                       const struct ingredients *ingredients) {
    struct guessing guessing = {settings, binary, .ingredients = ingredients};
    string_list paths = ingredients->paths;
    for (size_t i = 0; i < paths.count; i++) {
        map_set(&guessing.scratch, &guessing.known, paths.items[i], &guessing);
    }
    bool follows_calls = start_following(&guessing);
    for (size_t i = 0; i < paths.count + guessing.guesses.count; i++) {
        bool is_guess = i >= paths.count;
        const char *path = is_guess ? guessing.guesses.items[i - paths.count] : paths.items[i];
        add_headers(&guessing, path, is_guess);
        if (follows_calls && path_is_source(path)) {
            add_definers(&guessing, path);
        }
    }
    arena_dispose(&guessing.scratch);
    return guessing.guesses;
}
