#include "harness/collect/lost_checks.h"

#include "harness/collect/asserts.h"
#include "harness/collect/counting_checks.h"
#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/test_sources.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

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

void lost_checks_refuse(struct reading *reading, const source_list *sources) {
    bool has_plain_tests = reading->plain_tests_by_name.count > 0;
    bool can_fail = !has_plain_tests;
    if (has_plain_tests) {
        elf_file_symbols(&reading->file, SHT_DYNSYM, note_symbol, &can_fail);
    }
    bool defines_check = ingredients_of(reading->settings, reading->module->path).defines_check;
    for (size_t i = 0; i < sources->count && defines_check && can_fail; i++) {
        refuse_empty_checks(reading, &sources->items[i]);
    }
    bool has_asserts = (has_plain_tests || asserts_may_be_off(reading)) &&
                       require_asserts(reading, sources, can_fail);
    if (!can_fail && !has_asserts) {
        refuse_unfailing(reading, sources);
    }
    counting_checks_refuse_in_tests(reading, sources);
}

void lost_checks_refuse_in_program(struct reading *reading) {
    source_list sources = test_sources_of_program(reading);
    require_asserts(reading, &sources, true);
    counting_checks_refuse_in_program(reading, &sources);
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
void lost_checks_refuse_in_framework(struct reading *reading) {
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
