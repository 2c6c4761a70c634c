#include "harness/collect/asserts.h"

#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/text.h"

#include <tine/internal/record.h>

enum {
    DEEPEST_CALL = 64
};

struct assertion {
    const struct call *call; /* of `assert` */
    const struct call *site; /* where that is expanded, if it stands in a macro; else the same */
};

/* A source with its headers. Each is compiled apart, and may have its own setting of NDEBUG. */
struct unit {
    const char *path;
    string_list included;           /* the source, and its own headers */
    struct directives directives;   /* of all those */
    LIST(struct assertion) exposed; /* to NDEBUG */
    struct map visited;
};

struct search {
    struct reading *reading;
    struct test_source source;
    struct unit *own;
    LIST(struct unit *) units;
    bool is_marked;        /* by <tine.h>, under NDEBUG */
    string_list asserting; /* the binary's other files that may hold checks */
    string_list helpers;   /* those of them that are named so */
    struct map callees;
    bool has_asserts;
};

static bool is_marked_ndebug(const struct reading *reading) {
    return elf_file_section_has(&reading->file, ".comment", TINE_NDEBUG_MARK);
}

/* Another source may have been compiled with other flags. */
static bool may_have_asserting_helper(const struct reading *reading) {
    struct ingredients ingredients = ingredients_of(reading->settings, reading->module->path);
    size_t sources = 0;
    for (size_t i = 0; ingredients.includes_assert && i < ingredients.paths.count; i++) {
        sources += path_is_source(ingredients.paths.items[i]);
    }
    return sources > 1;
}

bool asserts_may_be_off(const struct reading *reading) {
    return ingredients_of(reading->settings, reading->module->path).defines_ndebug ||
           is_marked_ndebug(reading) || may_have_asserting_helper(reading);
}

static struct unit *unit_of(struct search *search, const char *path) {
    for (size_t i = 0; i < search->units.count; i++) {
        if (text_equal(search->units.items[i]->path, path)) {
            return search->units.items[i];
        }
    }
    struct unit *unit = ARENA_NEW(&search->reading->scratch, struct unit);
    unit->path = path;
    ingredients_add_included(&unit->included, search->reading->settings, path);
    for (size_t i = 0; i < unit->included.count; i++) {
        const struct directives *own = directives_of(unit->included.items[i]);
        unit->directives.includes_tine |= own->includes_tine;
        unit->directives.defines_ndebug |= own->defines_ndebug;
        unit->directives.heeds_flags |= own->heeds_flags;
    }
    LIST_ADD(&search->reading->scratch, &search->units, unit);
    return unit;
}

static void note_libc_assert(const struct elf_symbol *symbol, void *is_found) {
    *(bool *)is_found |= text_equal(symbol->name, LIBC_ASSERT);
}

static bool may_call_libc_assert(const struct reading *reading) {
    bool is_found = reading->module->libraries.count == 0 && reading->module->command;
    elf_file_symbols(&reading->file, SHT_DYNSYM, note_libc_assert, &is_found);
    return is_found;
}

/* gcc still names the variable that a proved assert would have passed. */
bool asserts_are_described(const struct reading *reading) {
    return !may_call_libc_assert(reading) &&
           elf_file_section_has(&reading->file, ".debug_str", "__PRETTY_FUNCTION__");
}

/* Away from the tests, a name such as string_helpers.c or spell_check says little. */
static bool guards_own_work(const struct search *search, const struct routine *routine) {
    const char *file = routine->place.file;
    for (size_t i = 0; i < routine->calls.count; i++) {
        const char *name = routine->calls.items[i].name;
        if (!text_equal(name, "assert") && routines_is_named_for_checks(name)) {
            return false;
        }
    }
    return routine->has_preconditions && routine->has_result &&
           !text_equal(path_parent(file), path_parent(search->source.path)) &&
           !strcasestr(path_relative(search->reading->settings->root, file), "test");
}

static bool only_tells_from_null(const struct call *call) {
    struct cursor cursor = cursor_at(call_arguments(call));
    cursor_take(&cursor);
    const char *rest = cursor.next;
    return TEXT_MATCHES_ANY(text_equal, rest, "", " != NULL", "!=NULL", " != nullptr");
}

/* As ring_close() in ring.h may be, if it has nothing to do but to see that it was given a ring. */
static bool is_idle_part_of_module(const struct routine *routine) {
    const char *file = path_name(routine->place.file);
    size_t stem = strcspn(file, ".");
    bool is_idle = strncmp(routine->name, file, stem) == 0 && routine->name[stem] == '_';
    for (size_t i = 0; i < routine->calls.count && is_idle; i++) {
        is_idle = only_tells_from_null(&routine->calls.items[i]);
    }
    return is_idle;
}

/* The code under test keeps the NDEBUG that it was given. */
static bool belongs_to_tests(const struct search *search, const struct routine *routine) {
    const char *file = routine->place.file;
    bool is_named = routines_is_named_for_checks(path_name(file)) ||
                    (!routine->returns_value && routines_is_named_for_checks(routine->name));
    return !search->source.can_fail || text_equal(file, search->source.path) ||
           (routine->only_asserts && !is_idle_part_of_module(routine)) ||
           (is_named && !guards_own_work(search, routine));
}

static const struct routine *find_routine(const struct search *search, const char *name) {
    const struct routine *found = NULL;
    for (size_t i = 0; i < search->own->included.count && !found; i++) {
        found = routine_find(search->own->included.items[i], name);
    }
    const string_list *others = !search->source.can_fail || routines_is_named_for_checks(name)
                                    ? &search->asserting
                                    : &search->helpers;
    for (size_t i = 0; i < others->count && !found; i++) {
        found = routine_find(others->items[i], name);
        found = found && found->is_static && path_is_source(others->items[i]) ? NULL : found;
    }
    return found;
}

static const struct routine *callee_of(struct search *search, const struct call *call) {
    struct arena *scratch = &search->reading->scratch;
    const struct routine **known = map_get(&search->callees, call->name);
    if (!known) {
        known = ARENA_NEW(scratch, const struct routine *);
        *known = find_routine(search, call->name);
        map_set(scratch, &search->callees, call->name, known);
    }
    return *known;
}

/* Of several definitions under #if, any may be the one that was compiled. But if one is `assert`
 * and the others are nothing, then `assert` must leave its trace. */
static const struct routine *sole_with_effect(const struct routine *routine) {
    const struct routine *found = NULL;
    for (; routine; routine = routine->namesake) {
        if (found && routine->has_effect) {
            return NULL;
        }
        found = routine->has_effect ? routine : found;
    }
    return found;
}

/* How the search has come to a routine. */
struct way {
    struct unit *unit;
    const struct call *site; /* NULL for a function */
    int depth;
};

static void follow(struct search *search, const struct routine *routine, struct way way);

/* A late #define NDEBUG upsets the order of the includes. */
static bool is_secured(const struct search *search, struct way way) {
    return way.site->is_secured && (!way.unit->directives.defines_ndebug || search->is_marked);
}

static void follow_call(struct search *search, const struct call *call, struct way way) {
    const struct routine *callee = callee_of(search, call);
    way.site = way.site ? way.site : call;
    if (text_equal(call->name, "assert") && (!callee || callee->is_conditional)) {
        search->has_asserts = true;
        if (!is_secured(search, way)) {
            LIST_ADD(&search->reading->scratch, &way.unit->exposed, {call, way.site});
        }
    } else if ((callee = sole_with_effect(callee)) && belongs_to_tests(search, callee)) {
        const char *file = callee->place.file;
        bool is_apart = path_is_source(file) && !string_list_has(way.unit->included, file);
        follow(search, callee,
               (struct way){is_apart ? unit_of(search, file) : way.unit,
                            callee->is_macro ? way.site : NULL, way.depth + 1});
    }
}

/* A macro counts once where `assert` is secured, and once where not. */
static void follow(struct search *search, const struct routine *routine, struct way way) {
    const uintptr_t key[] = {(uintptr_t)routine, way.site && way.site->is_secured};
    if (way.depth > DEEPEST_CALL || map_find(&way.unit->visited, key, sizeof key)) {
        return;
    }
    map_add(&search->reading->scratch, &way.unit->visited, key, sizeof key, search);
    for (size_t i = 0; i < routine->calls.count; i++) {
        if (!routine->calls.items[i].is_conditional) {
            follow_call(search, &routine->calls.items[i], way);
        }
    }
}

/* Under an #if, only the binary can tell whether a function was compiled. It cannot tell which of
 * several was, so those count only if it has no `assert` at all. */
static bool is_compiled(const struct reading *reading, const struct routine *routine) {
    if (routine->is_macro || !routine->is_conditional) {
        return !routine->is_macro;
    }
    bool has_name = text_equal(routine->name, "main")
                        ? reading->module->main != 0
                        : reading_find_test(reading, routine->name) != NULL;
    return has_name && (!routine_find(routine->place.file, routine->name)->namesake ||
                        !may_call_libc_assert(reading));
}

static void find_assertions(struct search *search) {
    for (size_t i = 0; i < search->own->included.count; i++) {
        const char *path = search->own->included.items[i];
        if (i > 0 && !strstr(routines_text(path), PLAIN_PREFIX)) {
            continue;
        }
        const struct routines *routines = routines_of(path);
        for (size_t j = 0; j < routines->all.count; j++) {
            const struct routine *routine = routines->all.items[j];
            if (is_compiled(search->reading, routine) &&
                (i == 0 || reading_find_test(search->reading, routine->name))) {
                follow(search, routine, (struct way){.unit = search->own});
            }
        }
    }
}

/* What a macro passes on to `assert` is spelled as its caller had it. */
static bool has_trace(const struct reading *reading, struct assertion assertion) {
    const struct elf_file *file = &reading->file;
    return elf_file_has_string(file, path_name(assertion.site->place.file)) &&
           (assertion.site != assertion.call ||
            elf_file_has_string(file, call_arguments(assertion.call)));
}

static bool has_any_trace(const struct search *search, const struct unit *unit) {
    if (!may_call_libc_assert(search->reading)) {
        return asserts_are_described(search->reading) &&
               !strstr(routines_text(unit->path), "__PRETTY_FUNCTION__");
    }
    for (size_t i = 0; i < unit->exposed.count; i++) {
        if (has_trace(search->reading, unit->exposed.items[i])) {
            return true;
        }
    }
    return false;
}

/* The folders that the build must have given with -I, for what does not lie beside its includer. */
static void add_include_folders(string_list *words, struct arena *arena, const struct unit *unit,
                                const char *includer) {
    const struct directives *directives = directives_of(includer);
    for (size_t i = 0; i < directives->includes.count; i++) {
        const char *name = directives->includes.items[i].name;
        const char *ending = arena_format(arena, "/%s", name);
        for (size_t j = 0; j < unit->included.count; j++) {
            const char *header = unit->included.items[j];
            if (text_ends_with(header, ending) && !folder_has(path_parent(includer), name)) {
                int size = (int)(strlen(header) - strlen(name));
                const char *flag = arena_format(arena, "-I%.*s", size, header);
                if (!string_list_has(*words, flag)) {
                    LIST_ADD(arena, words, flag);
                }
            }
        }
    }
}

static bool is_proved_by(const struct search *search, const char *compiler,
                         const struct unit *unit) {
    const char *start[] = {compiler,  "-O2",      "-S", "-o-",
                           "-w",      "-UNDEBUG", "-I", harness_installed("include"),
                           unit->path};
    string_list words = {0};
    struct arena *scratch = &search->reading->scratch;
    for (size_t i = 0; i < COUNT_OF(start); i++) {
        LIST_ADD(scratch, &words, start[i]);
    }
    for (size_t i = 0; i < unit->included.count; i++) {
        LIST_ADD(scratch, &words, "-iquote");
        LIST_ADD(scratch, &words, path_parent(unit->included.items[i]));
        add_include_folders(&words, scratch, unit, unit->included.items[i]);
    }
    LIST_ADD(scratch, &words, NULL);
    struct buffer code = {0};
    bool is_proved =
        subprocess_ask(&code, words.items) && !strstr(buffer_string(&code), LIBC_ASSERT);
    buffer_dispose(&code);
    return is_proved;
}

/* Asserts that the compiler has proved leave the very binary that NDEBUG leaves. If it proves them
 * again with NDEBUG unset, they hold either way. That shows nothing where flags shape the code. */
static bool are_all_proved(const struct search *search, const struct unit *unit) {
    return !unit->directives.heeds_flags && !unit->directives.defines_ndebug &&
           (is_proved_by(search, "cc", unit) || is_proved_by(search, "clang", unit));
}

/* An executable often holds all the code under test, which is too much to read for each. */
static bool find_asserting_files(struct search *search) {
    struct reading *reading = search->reading;
    string_list paths = ingredients_of(reading->settings, reading->module->path).paths;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_helper = routines_is_named_for_checks(path_name(path));
        if ((is_helper || !reading->module->command) && strstr(routines_text(path), "assert")) {
            LIST_ADD(&reading->scratch, &search->asserting, path);
            if (is_helper) {
                LIST_ADD(&reading->scratch, &search->helpers, path);
            }
        }
    }
    bool is_found = search->asserting.count > 0;
    for (size_t i = 0; i < search->own->included.count && !is_found; i++) {
        is_found = strstr(routines_text(search->own->included.items[i]), "assert");
    }
    return is_found;
}

/* A binary of one source has one setting of NDEBUG, unless that source or <tine.h> changes it. */
static bool are_known_on(const struct search *search) {
    const struct reading *reading = search->reading;
    if (search->own->directives.defines_ndebug || search->is_marked) {
        return false;
    }
    if (search->own->directives.includes_tine) {
        return true;
    }
    string_list units = elf_file_units(&reading->file);
    size_t sources = 0;
    for (size_t i = 0; i < units.count; i++) {
        sources += path_is_source(units.items[i]) && !text_equal(units.items[i], STARTUP_UNIT);
    }
    return sources == 1 && may_call_libc_assert(reading) &&
           !strstr(routines_text(search->source.path), "NDEBUG");
}

static void refuse(struct reading *reading, struct tine_place place) {
    place.file = path_relative(reading->settings->folder, place.file);
    module_error(reading->module, place,
                 "NDEBUG seems to have turned `assert` off, since %s has no trace of it; "
                 "compile this file with -UNDEBUG and -O0, or use ASSERT of <tine.h>; if the "
                 "tests do not rely on it, add `assert` to not_tests in tine.ini",
                 reading->module->shown);
}

bool asserts_require(struct reading *reading, struct test_source source) {
    struct search search = {reading, source, .is_marked = is_marked_ndebug(reading)};
    search.own = unit_of(&search, source.path);
    bool is_known_on = are_known_on(&search);
    if ((is_known_on && source.can_fail && !may_have_asserting_helper(reading)) ||
        plain_is_helper(reading->settings, "assert") || !find_asserting_files(&search)) {
        return false;
    }
    find_assertions(&search);
    for (size_t i = is_known_on ? 1 : 0; i < search.units.count; i++) {
        const struct unit *unit = search.units.items[i];
        if (unit->exposed.count > 0 && !has_any_trace(&search, unit) &&
            !are_all_proved(&search, unit)) {
            refuse(reading, unit->exposed.items[0].site->place);
            break;
        }
    }
    return search.has_asserts;
}
