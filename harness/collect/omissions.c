#include "harness/collect/omissions.h"

#include "harness/collect/outline.h"
#include "harness/collect/plain.h"
#include "runtime/support/text.h"

#define LIBC_ASSERT "__assert_fail"

/* What the file's symbols say of how it can fail. */
struct failing {
    bool is_possible;
    bool has_libc_assert;
};

struct source {
    const char *file;
    const char *text;
};

struct sources {
    LIST(struct source) found;
    struct map is_tried;
};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(name, names[i])) {
            return true;
        }
    }
    return false;
}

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
                                          "_ck_assert_failed"};
    /* <tine.h> and tables use these, whether or not anything is asserted. */
    static const char *const neutral[] = {"tine_use_unwinder", "tine_report_exception",
                                          "tine_stop_without_unwinding", "tine_add_table"};
    if (text_starts_with(symbol->name, "tine_")) {
        return !symbol->is_defined && !is_among(symbol->name, neutral, COUNT_OF(neutral));
    }
    return !text_starts_with(symbol->name, PLAIN_PREFIX) &&
           (is_among(symbol->name, endings, COUNT_OF(endings)) ||
            text_starts_with(symbol->name, "g_assertion_message"));
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct failing *failing = context;
    failing->is_possible = failing->is_possible || is_way_to_fail(symbol);
    failing->has_libc_assert |= !symbol->is_defined && text_equal(symbol->name, LIBC_ASSERT);
}

static void add_source(struct sources *sources, struct reading *reading, const char *file) {
    if (!map_get(&sources->is_tried, file)) {
        map_set(&reading->scratch, &sources->is_tried, file, sources);
        const char *text = outline_source_text(reading, file);
        if (text) {
            LIST_ADD(&reading->scratch, &sources->found, {file, text});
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
        string_list units = elf_file_units(&reading->file);
        for (size_t i = 0; i < units.count; i++) {
            add_source(&sources, reading, units.items[i]);
        }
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

/* An assert that the compiler can prove leaves no call. gcc still names the variable that it
 * would have passed; clang leaves nothing by which to tell that from NDEBUG. */
static bool shows_no_assert(const struct reading *reading) {
    const struct elf_file *file = &reading->file;
    return !reading->untyped_test && !elf_file_section_has(file, ".debug_str", ".dwo") &&
           !elf_file_section_has(file, ".comment", "clang") &&
           !elf_file_section_has(file, ".debug_str", "__PRETTY_FUNCTION__") &&
           !elf_file_section_has(file, ".debug_str", "__func__");
}

static void refuse_lost_checks(struct reading *reading, const struct outline *outline,
                               struct failing failing) {
    struct module *module = reading->module;
    /* Otherwise `assert` may be the project's own. */
    bool is_libcs = outline->includes_assert || !failing.is_possible;
    if (outline->libc_assert.line > 0 && is_libcs && !failing.has_libc_assert &&
        shows_no_assert(reading)) {
        module_error(module, outline->libc_assert,
                     "NDEBUG has turned `assert` off, so this checks nothing; include <tine.h> "
                     "after the other headers, or compile this file with -UNDEBUG");
    } else if (outline->other_assert.line > 0 && !failing.is_possible) {
        module_error(module, outline->other_assert,
                     "this macro cannot fail a test, since nothing in %s aborts, exits or asserts; "
                     "use the one of <tine.h>, and include that after the other headers",
                     module->shown);
    } else if (reading->untyped_test && !failing.is_possible) {
        module_error(module, NOWHERE,
                     "nothing in %s asserts, aborts, exits or throws, and no readable debug info "
                     "shows that '%s' returns nothing; assert in it, without NDEBUG, or compile "
                     "with -g and no -gz=zstd; " NOT_TESTS_HINT,
                     module->shown, reading->untyped_test);
    }
}

void omissions_refuse(struct reading *reading) {
    if (reading->module->tests.count == 0) {
        return;
    }
    bool has_plain_tests = reading->plain_tests_by_name.count > 0;
    struct failing failing = {0};
    if (has_plain_tests) {
        elf_file_symbols(&reading->file, SHT_DYNSYM, note_symbol, &failing);
    }
    struct sources sources = read_sources(reading);
    bool is_suspect = reading->statics.count > 0 || (has_plain_tests && !failing.is_possible);
    for (size_t i = 0; i < sources.found.count && !is_suspect; i++) {
        const char *text = sources.found.items[i].text;
        is_suspect = outline_may_find_static(text) ||
                     (has_plain_tests && !failing.has_libc_assert && strstr(text, "assert"));
    }
    struct outline outline = {0};
    for (size_t i = 0; i < sources.found.count && is_suspect; i++) {
        const struct source *source = &sources.found.items[i];
        outline_add(&outline, &reading->scratch, source->file, source->text);
    }
    refuse_statics(reading, &outline);
    if (has_plain_tests) {
        refuse_lost_checks(reading, &outline, failing);
    }
}
