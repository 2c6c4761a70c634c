#include "harness/collect/omissions.h"

#include "harness/collect/asserts.h"
#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/mains.h"
#include "harness/collect/outline.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/text.h"

struct sources {
    source_list found;
    struct map is_tried;
};

struct exports {
    struct reading *reading;
    struct map names; /* of its plain tests, without their namespaces */
};

static bool is_way_to_fail(const struct elf_symbol *symbol) {
    static const char *const endings[] = {LIBC_ASSERT,
                                          "__assert_perror_fail",
                                          "abort",
                                          "exit",
                                          "_exit",
                                          "_Exit",
                                          "quick_exit",
                                          "err",
                                          "errx",
                                          "error",
                                          "raise",
                                          "__cxa_throw",
                                          "_ZSt9terminatev",
                                          "_ck_assert_failed",
                                          NULL};
    /* <tine.h> and tables use these, whether or not anything is asserted. */
    static const char *const neutral[] = {"tine_use_unwinder", "tine_report_exception",
                                          "tine_stop_without_unwinding", "tine_add_table", NULL};
    if (text_starts_with(symbol->name, "tine_")) {
        return !symbol->is_defined && !text_matches_any(text_equal, symbol->name, neutral);
    }
    return !text_starts_with(symbol->name, PLAIN_PREFIX) &&
           (text_matches_any(text_equal, symbol->name, endings) ||
            text_starts_with(symbol->name, "g_assertion_message"));
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    bool *can_fail = context;
    *can_fail = *can_fail || is_way_to_fail(symbol);
}

static void add_source(struct sources *sources, struct reading *reading, const char *file) {
    if (!map_get(&sources->is_tried, file)) {
        map_set(&reading->scratch, &sources->is_tried, file, sources);
        struct source_text source = outline_read(reading, file);
        if (source.text) {
            LIST_ADD(&reading->scratch, &sources->found, source);
        }
    }
}

/* Whether it defines a plain test, or is named as the sources of tests are. */
static bool holds_tests(struct reading *reading, const struct source_text *source) {
    if (mains_is_named_for_tests(source->path)) {
        return true;
    }
    const struct routines *routines =
        strstr(source->text, PLAIN_PREFIX) ? routines_of(source->path) : NULL;
    for (size_t i = 0; routines && i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        if (text_starts_with(routine->name, PLAIN_PREFIX) && !routine->has_parameters &&
            !plain_is_helper(reading->settings, routine->name)) {
            return true;
        }
    }
    return false;
}

/* For tests that have no place: those without debug info, and whole programs. */
static void add_units(struct sources *sources, struct reading *reading) {
    source_list units = outline_read_units(reading);
    for (size_t i = 0; i < units.count; i++) {
        const struct source_text *unit = &units.items[i];
        bool is_own = text_equal(path_with_ending(path_name(unit->path), ".so"),
                                 path_name(reading->module->path));
        if (!map_get(&sources->is_tried, unit->file) && (is_own || holds_tests(reading, unit))) {
            LIST_ADD(&reading->scratch, &sources->found, *unit);
        }
    }
}

/* Those that hold tests, or statics that are named as tests. */
static struct sources read_sources(struct reading *reading) {
    struct sources sources = {0};
    const char *last = NULL;
    for (size_t i = 0; i < reading->module->tests.count; i++) {
        const char *unit = reading->module->tests.items[i]->origin.unit;
        if (unit != last) {
            add_source(&sources, reading, last = unit);
        }
    }
    for (size_t i = 0; i < reading->statics.count; i++) {
        add_source(&sources, reading, reading->statics.items[i].origin.unit);
        add_source(&sources, reading, reading->statics.items[i].origin.place.file);
    }
    if (map_get(&sources.is_tried, "")) {
        add_units(&sources, reading);
    }
    return sources;
}

static void refuse_if_unused(struct reading *reading, const struct outline *outline,
                             const struct mention *mention) {
    if (!mention->is_used && !outline->pastes_names &&
        !plain_is_helper(reading->settings, mention->name)) {
        module_error(reading->module, mention->as_static,
                     "'%s' is static and nothing calls it, so it is not run; remove "
                     "`static`; " NOT_TESTS_HINT,
                     mention->name);
    }
}

/* Under an #if, only the binary can tell whether a definition was compiled. */
static void refuse_statics(struct reading *reading, const struct outline *outline) {
    for (size_t i = 0; i < outline->mentions.count; i++) {
        const struct mention *mention = outline->mentions.items[i];
        if (mention->as_static.line > 0 && !mention->is_conditional) {
            refuse_if_unused(reading, outline, mention);
        }
    }
    for (size_t i = 0; i < reading->statics.count; i++) {
        const struct declaration *kept = &reading->statics.items[i];
        const struct mention *mention = map_get(&outline->mentions_by_name, kept->name);
        if (mention && mention->is_conditional) {
            refuse_if_unused(reading, outline, mention);
        } else if (!mention && kept->origin.place.line > 0) {
            module_warn(reading->module, kept->origin.place,
                        "'%s' is static, so it runs only if something calls it; " NOT_TESTS_HINT,
                        kept->name);
        }
    }
}

static void refuse_unused_statics(struct reading *reading, const source_list *sources) {
    bool is_suspect = reading->statics.count > 0;
    for (size_t i = 0; i < sources->count && !is_suspect; i++) {
        is_suspect = outline_may_find_static(sources->items[i].text);
    }
    struct outline outline = {0};
    for (size_t i = 0; i < sources->count && is_suspect; i++) {
        outline_add(&outline, &reading->scratch, sources->items[i].file, sources->items[i].text);
    }
    refuse_statics(reading, &outline);
}

/* A quick look, which spares most sources the parsing. */
static bool may_define_other_tests(struct reading *reading, const char *text) {
    static const char start[] = "void " PLAIN_PREFIX;
    for (const char *at = text; (at = strstr(at, start)); at++) {
        struct cursor cursor = cursor_at(at + strlen("void "));
        struct span name = cursor_take(&cursor);
        if (!map_find(&reading->plain_tests_by_name, name.start, name.size)) {
            return true;
        }
    }
    return false;
}

static void note_function(const struct elf_symbol *symbol, void *context) {
    struct exports *exports = context;
    struct arena *scratch = &exports->reading->scratch;
    struct function_name name;
    if (symbol->is_defined && plain_name_read(&name, exports->reading, symbol->name)) {
        map_set(scratch, &exports->names, name.own, exports);
    }
}

/* An inline function, one in an unnamed namespace and a hidden one may all leave no symbol. So does
 * one that was written after the build, but that is for the rule on stale binaries to tell. */
static void refuse_unexported(struct reading *reading, const struct source_text *source) {
    struct module *module = reading->module;
    if (module->is_broken || reading->is_driven || !may_define_other_tests(reading, source->text) ||
        ingredient_time(source->path) > file_times_of(module->path).modified) {
        return;
    }
    struct exports exports = {.reading = reading};
    elf_file_symbols(&reading->file, SHT_DYNSYM, note_function, &exports);
    struct outline outline = outline_of(reading, source->file);
    const struct routines *routines = routines_of(source->path);
    for (size_t i = 0; i < routines->all.count && !outline.pastes_names; i++) {
        const struct routine *routine = routines->all.items[i];
        const struct mention *mention = map_get(&outline.mentions_by_name, routine->name);
        bool is_test = mention && !mention->is_used && !routine->is_macro &&
                       !routine->is_conditional && !routine->is_member && !routine->has_attribute &&
                       !routine->has_parameters;
        if (is_test && !map_get(&exports.names, routine->name) &&
            !plain_is_helper(reading->settings, routine->name)) {
            module_error(
                module, (struct tine_place){source->file, routine->place.line},
                "'%s' is not exported, so it is not run; write it with TEST; " NOT_TESTS_HINT,
                routine->name);
        }
    }
}

static const struct call *find_call(const struct routines *routines, const char *name) {
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        for (size_t j = 0; j < routine->calls.count && !routine->is_macro; j++) {
            if (text_equal(routine->calls.items[j].name, name)) {
                return &routine->calls.items[j];
            }
        }
    }
    return NULL;
}

/* Whether it is unconditional, does nothing, and is named as Tine's assertions are. */
static bool is_empty_check(const struct routine *routine) {
    return routine->is_macro && !routine->has_effect && !routine->is_conditional &&
           !routine->namesake && directive_names_check(routine->name);
}

static void refuse_empty_checks(struct reading *reading, const struct source_text *source) {
    string_list files = {0};
    ingredients_add_included(&files, reading->settings, source->path);
    for (size_t i = 0; i < files.count && !reading->module->is_broken; i++) {
        const struct routines *routines =
            directives_of(files.items[i])->defines_check ? routines_of(files.items[i]) : NULL;
        for (size_t j = 0; routines && j < routines->all.count; j++) {
            const struct routine *macro = routines->all.items[j];
            const struct call *call =
                is_empty_check(macro) ? find_call(routines_of(source->path), macro->name) : NULL;
            if (call) {
                module_error(reading->module, (struct tine_place){source->file, call->place.line},
                             "this macro cannot fail a test, since %s defines %s as nothing; use "
                             "the one of <tine.h>, with TINE_ before its name if need be",
                             path_name(files.items[i]), macro->name);
            }
        }
    }
}

/* Returns whether the sources have any. */
static bool require_asserts(struct reading *reading, const source_list *sources, bool can_fail) {
    bool has_asserts = false;
    for (size_t i = 0; i < sources->count; i++) {
        has_asserts |=
            asserts_require(reading, (struct test_source){sources->items[i].path, can_fail});
    }
    return has_asserts;
}

/* The compiler may have proved that it never comes to such a call. */
static bool may_end_process(const string_list *files, const char *macro) {
    static const char *const endings[] = {"abort", "exit", "_Exit", "trap", "raise", "throw"};
    for (size_t i = 0; i < files->count; i++) {
        const char *text = routines_text(files->items[i]);
        for (size_t j = 0; j < COUNT_OF(endings) && routine_find(files->items[i], macro); j++) {
            if (strstr(text, endings[j])) {
                return true;
            }
        }
    }
    return false;
}

static bool is_idle_check(const string_list *files, const struct call *call) {
    if (call->is_conditional || text_equal(call->name, "assert") ||
        !routines_is_named_for_checks(call->name) || may_end_process(files, call->name)) {
        return false;
    }
    bool is_macro =
        text_starts_with(call->name, "ASSERT") || text_starts_with(call->name, "EXPECT");
    for (size_t i = 0; i < files->count && !is_macro; i++) {
        const struct routine *routine = routine_find(files->items[i], call->name);
        is_macro = routine && routine->is_macro;
    }
    return is_macro;
}

/* In a file that cannot fail, such a macro does nothing, or counts for a `main` that is not there.
 */
static bool refuse_idle_check(struct reading *reading, const struct source_text *source) {
    string_list files = {0};
    ingredients_add_included(&files, reading->settings, source->path);
    const struct routines *routines = routines_of(source->path);
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        for (size_t j = 0; j < routine->calls.count && reading_find_test(reading, routine->name);
             j++) {
            const struct call *call = &routine->calls.items[j];
            if (is_idle_check(&files, call)) {
                module_error(reading->module, (struct tine_place){source->file, call->place.line},
                             "this macro cannot fail a test, since nothing in %s aborts, exits or "
                             "asserts; use the one of <tine.h>, and include that after the other "
                             "headers",
                             reading->module->shown);
                return true;
            }
        }
    }
    return false;
}

/* A trap is an instruction, and so leaves no symbol. */
static bool has_trap(const struct reading *reading, const source_list *sources) {
    string_list files = {0};
    for (size_t i = 0; i < sources->count; i++) {
        ingredients_add_included(&files, reading->settings, sources->items[i].path);
    }
    for (size_t i = 0; i < files.count; i++) {
        const struct routines *routines = routines_of(files.items[i]);
        for (size_t j = 0; j < routines->all.count; j++) {
            if (routine_sure_call(routines->all.items[j], "__builtin_trap")) {
                return true;
            }
        }
    }
    return false;
}

static void refuse_unfailing(struct reading *reading, const source_list *sources) {
    struct module *module = reading->module;
    for (size_t i = 0; i < sources->count; i++) {
        if (refuse_idle_check(reading, &sources->items[i])) {
            return;
        }
    }
    if (reading->untyped_test && !has_trap(reading, sources)) {
        module_error(module, NOWHERE,
                     "nothing in %s asserts, aborts, exits or throws, and no readable debug info "
                     "shows that '%s' returns nothing; assert in it, without NDEBUG, or compile "
                     "with -g and no -gz=zstd; " NOT_TESTS_HINT,
                     module->shown, reading->untyped_test);
    } else if (sources->count == 0 && !asserts_are_described(reading)) {
        module_error(module, NOWHERE,
                     "nothing in %s asserts, aborts, exits or throws, and its source is not at "
                     "hand to show that NDEBUG has removed no `assert`; compile it with -UNDEBUG "
                     "and -O0, or use ASSERT of <tine.h>",
                     module->shown);
    }
}

void omissions_refuse(struct reading *reading) {
    if (reading->module->tests.count == 0) {
        return;
    }
    bool has_plain_tests = reading->plain_tests_by_name.count > 0;
    bool can_fail = !has_plain_tests;
    if (has_plain_tests) {
        elf_file_symbols(&reading->file, SHT_DYNSYM, note_symbol, &can_fail);
    }
    struct sources sources = read_sources(reading);
    refuse_unused_statics(reading, &sources.found);
    bool defines_check = ingredients_of(reading->settings, reading->module->path).defines_check;
    for (size_t i = 0; i < sources.found.count; i++) {
        refuse_unexported(reading, &sources.found.items[i]);
        if (defines_check && can_fail) {
            refuse_empty_checks(reading, &sources.found.items[i]);
        }
    }
    bool has_asserts = (has_plain_tests || asserts_may_be_off(reading)) &&
                       require_asserts(reading, &sources.found, can_fail);
    if (!can_fail && !has_asserts) {
        refuse_unfailing(reading, &sources.found);
    }
}

void omissions_refuse_in_program(struct reading *reading) {
    struct sources sources = {0};
    add_units(&sources, reading);
    require_asserts(reading, &sources.found, true);
}

/* Without a longer name around it, as in g_assert. */
static bool mentions_assert(const char *text) {
    for (const char *at = text; (at = strstr(at, "assert")); at++) {
        const char *after = at + strlen("assert");
        if (at > text && at[-1] != '_' && after[strspn(after, " ")] == '(') {
            return true;
        }
    }
    return false;
}

/* A name such as test_a, a_test, TEST_F or START_TEST, and no result. */
static bool may_be_test(const struct routine *routine) {
    return !routine->is_macro && !routine->is_conditional && !routine->returns_value &&
           strcasestr(routine->name, "test");
}

static bool only_checks_by_assert(const struct routine *routine) {
    bool asserts = false;
    for (size_t i = 0; i < routine->calls.count; i++) {
        const char *name = routine->calls.items[i].name;
        if (text_equal(name, "assert")) {
            asserts = true;
        } else if (routines_is_named_for_checks(name) || strcasestr(name, "fail")) {
            return false;
        }
    }
    return asserts;
}

static bool has_test_of_asserts(const struct settings *settings, const char *path) {
    bool may_have = path_is_source(path) &&
                    routines_is_named_for_checks(path_relative(settings->root, path)) &&
                    mentions_assert(routines_text(path));
    const struct routines *routines = may_have ? routines_of(path) : NULL;
    for (size_t i = 0; routines && i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        if (may_be_test(routine) && only_checks_by_assert(routine)) {
            return true;
        }
    }
    return false;
}

/* Programs share most of their sources. */
void omissions_refuse_in_framework(struct reading *reading) {
    static struct map cleared;
    string_list paths = ingredients_of(reading->settings, reading->module->path).paths;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (map_get(&cleared, path)) {
            continue;
        }
        if (has_test_of_asserts(reading->settings, path)) {
            asserts_require(reading, (struct test_source){path, true});
        } else {
            map_set(lasting, &cleared, path, &cleared);
        }
    }
}
