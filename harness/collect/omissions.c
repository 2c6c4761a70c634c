#include "harness/collect/omissions.h"

#include "harness/collect/ingredients.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/tokens.h"
#include "runtime/platform/file_times.h"

struct exports {
    struct reading *reading;
    struct map names; /* of its plain tests, without their namespaces */
};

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

void omissions_refuse(struct reading *reading, const source_list *sources) {
    refuse_unused_statics(reading, sources);
    for (size_t i = 0; i < sources->count; i++) {
        refuse_unexported(reading, &sources->items[i]);
    }
}
