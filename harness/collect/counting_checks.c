#include "harness/collect/counting_checks.h"

#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/plain.h"
#include "harness/collect/tallies.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

struct survey {
    struct reading *reading;
    bool is_program; /* its `main` runs the tests, and not Tine */
    const char *source;
    const char *shown;
    string_list files; /* the source, its headers, and the helpers that are linked with it */
    struct map effects;
    struct map judged_tallies;
};

/* Of a function or macro, with all that it calls. */
struct effect {
    bool may_fail;
    string_list tallies;
    string_list relied_on; /* the tallies of checks that can do no more than count */
};

static bool is_named_as_check(const char *name) {
    return routines_is_named_for_checks(name) || strcasestr(name, "fail");
}

static bool only_prints_or_compares(const char *name) {
    return strstr(name, "printf") || strstr(name, "cmp") ||
           TEXT_MATCHES_ANY(text_starts_with, name, "put", "fput", "fabs", "str") ||
           TEXT_MATCHES_ANY(text_equal, name, "perror", "fflush", "abs", "isnan");
}

/* <tine.h> may come later, and the source may make the name an alias of another. */
static bool may_be_replaced(const struct survey *survey, const struct routine *macro) {
    const char *undoing = arena_format(&survey->reading->scratch, "undef %s", macro->name);
    bool is_tines = directives_of(survey->source)->includes_tine &&
                    (directive_names_check(macro->name) || text_equal(macro->name, "FAIL"));
    return !text_equal(macro->place.file, survey->source) &&
           (strstr(routines_text(survey->source), undoing) ||
            (is_tines && !strstr(routines_text(macro->place.file), undoing)));
}

/* NULL for the code under test, and where the text does not show which definition holds. */
static const struct routine *find_helper(const struct survey *survey, const char *name) {
    const struct routine *routine = NULL;
    for (size_t i = 0; i < survey->files.count && !routine; i++) {
        routine = routine_find(survey->files.items[i], name);
    }
    if (!routine || routine->is_conditional || routine->namesake) {
        return NULL;
    }
    if (routine->is_macro) {
        return may_be_replaced(survey, routine) ? NULL : routine;
    }
    bool is_helper = text_equal(routine->place.file, survey->source) || is_named_as_check(name) ||
                     is_named_as_check(path_name(routine->place.file));
    return is_helper ? routine : NULL;
}

static const struct effect *effect_of(struct survey *survey, const char *name);

static void add_new(string_list *names, string_list more) {
    for (size_t i = 0; i < more.count; i++) {
        if (!string_list_has(*names, more.items[i])) {
            LIST_ADD(lasting, names, more.items[i]);
        }
    }
}

static struct effect trace(struct survey *survey, const struct routine *routine) {
    struct effect all = {.may_fail = tokens_have(routine->text, "throw") ||
                                     tokens_have(routine->text, "goto"),
                         .tallies = tallies_of_check(routine)};
    for (size_t i = 0; i < routine->calls.count; i++) {
        const struct effect *called = effect_of(survey, routine->calls.items[i].name);
        all.may_fail |= called->may_fail;
        add_new(&all.tallies, called->tallies);
        add_new(&all.relied_on, called->relied_on);
    }
    if (routine->is_macro && all.may_fail) {
        all.relied_on = (string_list){0};
    } else if (!all.may_fail && !routine->returns_value && is_named_as_check(routine->name)) {
        all.relied_on = all.tallies;
    }
    return all;
}

static const struct effect *effect_of(struct survey *survey, const char *name) {
    struct effect *effect = NULL;
    if (MAP_MAKE(&effect, &survey->reading->scratch, &survey->effects, name)) {
        const struct routine *helper = find_helper(survey, name);
        *effect = helper ? trace(survey, helper)
                         : (struct effect){.may_fail = !only_prints_or_compares(name)};
    }
    return effect;
}

static bool is_test(const struct survey *survey, const struct routine *routine) {
    if (routine->is_macro || routine->is_static) {
        return false;
    }
    if (TEXT_MATCHES_ANY(text_equal, routine->name, "TEST", "PROPERTY")) {
        return !routine->is_conditional && !survey->reading->module->program;
    }
    return reading_find_test(survey->reading, routine->name) != NULL;
}

/* `subject` is the name that the question is about. */
typedef bool question(struct survey *survey, const struct routine *routine, const char *subject);

static bool holds_for_any(struct survey *survey, question *holds, const char *subject) {
    for (size_t i = 0; i < survey->files.count; i++) {
        const char *path = survey->files.items[i];
        const struct routines *routines =
            strstr(routines_text(path), subject) ? routines_of(path) : NULL;
        for (size_t j = 0; routines && j < routines->all.count; j++) {
            if (holds(survey, routines->all.items[j], subject)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_driver(const struct survey *survey, const struct routine *routine) {
    bool drives = text_equal(routine->name, "main");
    for (size_t i = 0; i < routine->calls.count; i++) {
        drives |= reading_find_test(survey->reading, routine->calls.items[i].name) != NULL;
    }
    return drives && !is_test(survey, routine);
}

static bool uses(struct survey *survey, const struct routine *routine, const char *name) {
    return tokens_have(routine->text, name) && !is_driver(survey, routine);
}

/* Tests share no memory, so one of them cannot judge the others. */
static bool judges_all_tests(struct survey *survey, const struct routine *routine,
                             const char *tally) {
    if (is_test(survey, routine) || !tally_is_read(tally, routine->text)) {
        return false;
    }
    if (routine->has_attribute || text_equal(routine->name, "FIXTURE")) {
        return true;
    }
    return effect_of(survey, routine->name)->relied_on.count == 0 &&
           holds_for_any(survey, uses, routine->name);
}

/* Unless it is static, a source that is not at hand may read it. */
static bool may_be_read_in_program(const struct survey *survey, const char *tally) {
    bool is_static = false;
    for (size_t i = 0; i < survey->files.count; i++) {
        const char *text = routines_text(survey->files.items[i]);
        if (tally_is_read(tally, span_of(text))) {
            return true;
        }
        is_static |= tally_is_static(tally, text);
    }
    return !is_static;
}

static bool is_judged(struct survey *survey, const struct routine *caller, const char *tally) {
    bool *for_all = NULL;
    if (MAP_MAKE(&for_all, &survey->reading->scratch, &survey->judged_tallies, tally)) {
        *for_all = survey->is_program ? may_be_read_in_program(survey, tally)
                                      : holds_for_any(survey, judges_all_tests, tally);
    }
    return *for_all || tally_is_read(tally, caller->text);
}

static void require_verdict(struct survey *survey, const struct routine *caller,
                            string_list tallies, int line) {
    struct reading *reading = survey->reading;
    bool has_verdict = tallies.count == 0 || reading->module->is_broken;
    for (size_t i = 0; i < tallies.count && !has_verdict; i++) {
        has_verdict = plain_is_helper(reading->settings, tallies.items[i]) ||
                      is_judged(survey, caller, tallies.items[i]);
    }
    if (!has_verdict) {
        module_error(
            reading->module, (struct tine_place){survey->shown, line},
            "a failure here is only counted in '%s', which no verdict depends on; use "
            "ASSERT of <tine.h>, or have a `main` fail unless the count is 0; if it counts "
            "something else, add its name to not_tests in tine.ini",
            tallies.items[0]);
    }
}

static void judge_calls(struct survey *survey, const struct routine *caller) {
    for (size_t i = 0; i < caller->calls.count; i++) {
        const struct call *call = &caller->calls.items[i];
        if (!call->is_conditional) {
            require_verdict(survey, caller, effect_of(survey, call->name)->relied_on,
                            call->place.line);
        }
    }
}

static void judge_routine(struct survey *survey, const struct routine *routine) {
    if (survey->is_program) {
        if (!routine->is_macro && !routine->is_conditional) {
            judge_calls(survey, routine);
        }
    } else if (is_test(survey, routine)) {
        judge_calls(survey, routine);
        require_verdict(survey, routine, tallies_of_test(routine), routine->place.line);
    }
}

/* The sources that are linked with the tests' own and may count for them. */
static string_list find_helpers(struct reading *reading, const source_list *sources) {
    string_list helpers = {0};
    string_list linked = ingredients_of(reading->settings, reading->module->path).paths;
    for (size_t i = 0; i < linked.count; i++) {
        const char *path = linked.items[i];
        bool is_helper = directives_of(path)->may_raise_tally && path_is_source(path) &&
                         routines_is_named_for_checks(path_name(path));
        for (size_t j = 0; j < sources->count && is_helper; j++) {
            is_helper = !text_equal(path, sources->items[j].path);
        }
        if (is_helper) {
            LIST_ADD(&reading->scratch, &helpers, path);
        }
    }
    return helpers;
}

static bool may_count(string_list files) {
    bool may_raise = false;
    for (size_t i = 0; i < files.count; i++) {
        may_raise |= directives_of(files.items[i])->may_raise_tally;
    }
    for (size_t i = 0; i < files.count && may_raise; i++) {
        if (tallies_may_be_declared_in(routines_text(files.items[i]))) {
            return true;
        }
    }
    return false;
}

static void judge_source(struct survey *survey) {
    const struct routines *routines = may_count(survey->files) ? routines_of(survey->source) : NULL;
    for (size_t i = 0; routines && i < routines->all.count; i++) {
        judge_routine(survey, routines->all.items[i]);
    }
}

static void judge_sources(struct reading *reading, const source_list *sources, bool is_program) {
    string_list helpers = find_helpers(reading, sources);
    for (size_t i = 0; i < sources->count && !reading->module->is_broken; i++) {
        struct survey survey = {.reading = reading,
                                .is_program = is_program,
                                .source = sources->items[i].path,
                                .shown = sources->items[i].file};
        ingredients_add_included(&survey.files, reading->settings, survey.source);
        add_new(&survey.files, helpers);
        judge_source(&survey);
    }
}

void counting_checks_refuse_in_tests(struct reading *reading, const source_list *sources) {
    judge_sources(reading, sources, false);
}

void counting_checks_refuse_in_program(struct reading *reading, const source_list *sources) {
    const struct module *module = reading->module;
    for (size_t i = 0; i < module->commands.count; i++) {
        if (!command_is_judged_by_status(module->commands.items[i]->command)) {
            return;
        }
    }
    judge_sources(reading, sources, true);
}
