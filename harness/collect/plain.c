#include "harness/collect/plain.h"

#include "harness/binary/debug_info.h"
#include "harness/collect/computed.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/outline.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <fnmatch.h>

struct candidate {
    struct elf_symbol symbol;
    struct function_name name;
    bool has_debug_info;
    struct debug_function debug;
    bool is_unfit;              /* its type, by debug info or by its source, is not a test's */
    struct candidate *namesake; /* statics may share a name */
};

struct survey {
    struct reading *reading;
    LIST(struct candidate *) candidates;
    struct map by_symbol;
    struct map spellings;   /* of source paths, by what debug info calls them */
    struct outline outline; /* see find_mention() */
    struct map outlined;
    bool has_computed_names;
    struct map computed_names;
    bool has_sought_sources;
    string_list sources; /* and headers, that may define a test of another type */
};

bool plain_is_helper(const struct settings *settings, const char *name) {
    for (size_t i = 0; i < settings->not_tests.count; i++) {
        if (fnmatch(settings->not_tests.items[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

bool plain_name_read(struct function_name *name, struct reading *reading, const char *symbol) {
    return strstr(symbol, PLAIN_PREFIX) && function_name_read(name, &reading->scratch, symbol) &&
           text_starts_with(name->own, PLAIN_PREFIX) &&
           !plain_is_helper(reading->settings, name->own);
}

static void consider(struct survey *survey, const struct elf_symbol *symbol) {
    struct reading *reading = survey->reading;
    struct function_name name;
    if (!plain_name_read(&name, reading, symbol->name)) {
        return;
    }
    struct candidate *candidate = ARENA_NEW(&reading->scratch, struct candidate);
    candidate->symbol = *symbol;
    candidate->name = name;
    candidate->debug.place = NOWHERE;
    candidate->namesake = map_get(&survey->by_symbol, symbol->name);
    map_set(&reading->scratch, &survey->by_symbol, symbol->name, candidate);
    LIST_ADD(&reading->scratch, &survey->candidates, candidate);
}

static void consider_local(const struct elf_symbol *symbol, void *context) {
    /* mold names its stubs after their targets, as in test_a$plt. */
    if (symbol->is_function && symbol->is_defined && !strchr(symbol->name, '$')) {
        consider(context, symbol);
    }
}

static void add_debug_info(const struct debug_function *function, void *context) {
    const struct survey *survey = context;
    struct candidate *candidate = map_get(&survey->by_symbol, function->symbol);
    for (; candidate; candidate = candidate->namesake) {
        if (!candidate->has_debug_info && (function->is_external || candidate->symbol.is_local)) {
            candidate->has_debug_info = true;
            candidate->debug = *function;
            return;
        }
    }
}

static const char *find_spelling(struct reading *reading, const char *folder, const char *path) {
    const char *absolute = path_absolute(folder, path);
    const char *tried = "";
    for (size_t i = 0; i < reading->records.count; i++) {
        const struct record *record = &reading->records.items[i];
        if (text_equal(record->file, tried)) {
            continue;
        }
        tried = record->file;
        if (text_equal(path_absolute(folder, record->file), absolute)) {
            return record->file;
        }
        if (text_equal(path_absolute(folder, record->unit), absolute)) {
            return record->unit;
        }
    }
    return folder[0] == '/' && path_is_within(absolute, folder) ? path_relative(folder, absolute)
                                                                : path;
}

/* A path from debug info as the records spell it, so that MARK_FILE and GROUP find their tests. */
static const char *spell(struct survey *survey, const char *folder, const char *path) {
    struct reading *reading = survey->reading;
    const char *key = origin_key(&reading->scratch, folder, path);
    void **spelling = map_slot(&reading->scratch, &survey->spellings, key, strlen(key));
    if (!*spelling) {
        *spelling = (void *)reading_keep_path(reading, find_spelling(reading, folder, path));
    }
    return *spelling;
}

static struct origin origin_of(struct survey *survey, const struct candidate *candidate) {
    const struct debug_function *debug = &candidate->debug;
    if (!candidate->has_debug_info) {
        return (struct origin){.place = NOWHERE, .unit = ""};
    }
    return (struct origin){
        .place = {spell(survey, debug->folder, debug->place.file), debug->place.line},
        .unit = spell(survey, debug->folder, debug->unit),
    };
}

static bool may_be_test(const struct candidate *candidate) {
    return !candidate->name.has_parameters && !candidate->is_unfit;
}

/* A quick look, which spares most sources the parsing. */
static bool may_have_unfit_test(const char *text) {
    static const char before[] = "void ";
    for (const char *at = text; (at = strstr(at, PLAIN_PREFIX)); at++) {
        const char *list = strchrnul(at, '(');
        if ((size_t)(at - text) < strlen(before) ||
            !text_starts_with(at - strlen(before), before) ||
            !(text_starts_with(list, "(void)") || text_starts_with(list, "()"))) {
            return true;
        }
    }
    return false;
}

static void seek_sources(struct survey *survey) {
    survey->has_sought_sources = true;
    source_list units = outline_read_units(survey->reading);
    string_list sources = {0};
    for (size_t i = 0; i < units.count; i++) {
        ingredients_add_included(&sources, survey->reading->settings, units.items[i].path);
    }
    for (size_t i = 0; i < sources.count; i++) {
        if (may_have_unfit_test(routines_text(sources.items[i]))) {
            LIST_ADD(lasting, &survey->sources, sources.items[i]);
        }
    }
}

/* Of several definitions under #if, any may be the one that was compiled. */
static bool is_unfit_by_source(struct survey *survey, const char *name) {
    if (!survey->has_sought_sources) {
        seek_sources(survey);
    }
    bool is_found = false;
    for (size_t i = 0; i < survey->sources.count; i++) {
        const struct routine *routine = routine_find(survey->sources.items[i], name);
        for (; routine; routine = routine->namesake) {
            if (routine->is_static || routine->is_macro) {
                continue;
            }
            if (!routine->returns_value && !routine->has_parameters) {
                return false;
            }
            is_found = true;
        }
    }
    return is_found;
}

static bool is_unfit(struct survey *survey, const struct candidate *candidate) {
    if (candidate->debug.has_types) {
        return !candidate->debug.is_void_of_void;
    }
    return !candidate->symbol.is_local && is_unfit_by_source(survey, candidate->name.own);
}

static void judge_local(struct survey *survey, const struct candidate *candidate) {
    struct reading *reading = survey->reading;
    const char *name = candidate->name.qualified;
    bool is_static =
        candidate->has_debug_info ? !candidate->debug.is_external : candidate->symbol.is_static;
    if (!is_static && !candidate->name.is_internal) {
        module_error(reading->module, origin_of(survey, candidate).place,
                     "'%s' is hidden, so it cannot be run; include <tine.h> before it, or drop "
                     "-fvisibility=hidden; " NOT_TESTS_HINT,
                     name);
    } else if (may_be_test(candidate)) {
        LIST_ADD(&reading->scratch, &reading->statics,
                 {.name = candidate->name.own, .origin = origin_of(survey, candidate)});
    }
}

static void judge_exported(struct survey *survey, const struct candidate *candidate) {
    struct reading *reading = survey->reading;
    const struct function_name *name = &candidate->name;
    struct origin origin = origin_of(survey, candidate);
    if (candidate->symbol.is_indirect) {
        module_error(reading->module, origin.place,
                     "'%s' is chosen at load time (target_clones or ifunc); give it another name, "
                     "and call it from a test; " NOT_TESTS_HINT,
                     name->qualified);
    } else if (name->is_nested && !candidate->has_debug_info) {
        module_error(reading->module, origin.place,
                     "without debug info, '%s' could be a method or a test; compile with "
                     "-g; " NOT_TESTS_HINT,
                     name->qualified);
    } else if (!may_be_test(candidate)) {
        module_error(reading->module, origin.place,
                     "'%s' is not `void %s(void)`: a test gets no arguments, and its return value "
                     "would be ignored; " NOT_TESTS_HINT,
                     name->qualified, name->own);
    } else {
        if (!candidate->debug.has_types) {
            reading->untyped_test = name->qualified;
        }
        reading_add_test(reading,
                         &(struct test){.name = arena_string(lasting, name->qualified),
                                        .groups = "",
                                        .origin = origin,
                                        .address = candidate->symbol.address,
                                        .is_plain = true,
                                        .arguments = ""},
                         NULL);
    }
}

static void outline_unit(struct survey *survey, const char *unit) {
    struct reading *reading = survey->reading;
    if (!map_get(&survey->outlined, unit)) {
        map_set(&reading->scratch, &survey->outlined, unit, survey);
        const char *text = outline_read(reading, unit).text;
        outline_add(&survey->outline, &reading->scratch, unit, text ? text : "");
    }
}

static void outline_unit_of(const struct debug_function *function, void *context) {
    outline_unit(context, function->unit);
}

/* NULL if none of the file's sources that can be found has the name. */
static const struct mention *find_mention(struct survey *survey, const char *name) {
    if (survey->outlined.count == 0) {
        debug_info_functions(survey->reading->debug_info, "", outline_unit_of, survey);
        source_list units = outline_read_units(survey->reading);
        for (size_t i = 0; i < units.count; i++) {
            outline_unit(survey, units.items[i].file);
        }
    }
    return map_get(&survey->outline.mentions_by_name, name);
}

static bool is_computed(struct survey *survey, const char *name) {
    if (!survey->has_computed_names) {
        survey->has_computed_names = true;
        survey->computed_names = computed_names(survey->reading);
    }
    return map_get(&survey->computed_names, name + strlen(PLAIN_PREFIX)) != NULL;
}

/* Beside a `main` that runs tests, test_* is a common name for helpers and fixtures. A use that the
 * compiler or the linker has bound leaves no relocation, but still stands in the source. */
static void judge_in_program(struct survey *survey, const struct candidate *candidate) {
    if (!may_be_test(candidate) || candidate->symbol.is_static ||
        reading_refers_to(survey->reading, candidate->symbol.name)) {
        return;
    }
    const struct mention *mention = find_mention(survey, candidate->name.own);
    if ((mention && mention->is_used) || is_computed(survey, candidate->name.own)) {
        return;
    }
    if (!candidate->symbol.is_local) {
        judge_exported(survey, candidate);
    } else if (mention) {
        judge_local(survey, candidate);
    }
}

/* A weak member is an inline method or a template's, from some header. */
static bool is_member(const struct candidate *candidate) {
    return candidate->debug.is_method || (candidate->name.is_nested && candidate->symbol.is_weak);
}

void plain_tests_read(struct reading *reading) {
    struct survey survey = {.reading = reading};
    for (size_t i = 0; i < reading->functions.count; i++) {
        if (!reading->functions.items[i].test) {
            consider(&survey, &reading->functions.items[i].symbol);
        }
    }
    elf_file_local_symbols(&reading->file, consider_local, &survey);
    if (survey.candidates.count == 0) {
        return;
    }
    debug_info_functions(reading->debug_info, PLAIN_PREFIX, add_debug_info, &survey);
    for (size_t i = 0; i < survey.candidates.count; i++) {
        struct candidate *candidate = survey.candidates.items[i];
        if (is_member(candidate)) {
            continue;
        }
        candidate->is_unfit = is_unfit(&survey, candidate);
        if (reading->is_driven) {
            judge_in_program(&survey, candidate);
        } else {
            (candidate->symbol.is_local ? judge_local : judge_exported)(&survey, candidate);
        }
    }
}
