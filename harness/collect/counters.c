#include "harness/collect/counters.h"

#include "harness/binary/elf.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/linkage.h"
#include "harness/collect/tested_code.h"
#include "harness/events/events.h"

/* The host finds the coverage runtime by its symbols. */
static bool hides_runtime(const struct elf_file *file) {
    return elf_file_symbol_count(file, SHT_SYMTAB) == 0 &&
           !elf_file_exports(file, "__gcov_master") && !elf_file_exports(file, "__gcov_dump");
}

/* Each counted unit holds the name of the file that its counts go to, even when stripped. */
static bool read_has_counters(const struct elf_file *file, const char *path) {
    bool found = elf_file_section_has(file, ".rodata", ".gcda");
    if (found && hides_runtime(file)) {
        harness_exit(TINE_EXIT_USAGE,
                     "--cov: %s is stripped and hides the coverage runtime, so its counts would be "
                     "lost; do not strip it",
                     path);
    }
    return found;
}

static bool file_has_counters(const char *path) {
    static struct map known;
    bool *found = NULL;
    if (MAP_MAKE(&found, lasting, &known, path)) {
        struct elf_file file;
        if (!elf_file_open(&file, path)) {
            *found = read_has_counters(&file, path);
            elf_file_close(&file);
        }
    }
    return *found;
}

/* What it starts may count. */
static bool is_script(const struct module *suite) {
    struct elf_file file;
    if (elf_file_open(&file, suite->path)) {
        return true;
    }
    elf_file_close(&file);
    return false;
}

/* A command that the project has not compiled, such as an interpreter, cannot be given the flag. */
static void tell_of_no_counters(const struct settings *settings, const struct module *suite) {
    const char *least = settings_option("cov-fail-under");
    bool is_fatal =
        least && strtod(least, NULL) > 0 &&
        (module_is_loaded(suite) || ingredients_of(settings, suite->path).paths.count > 0);
    events_notify(is_fatal ? TINE_NOTICE_ERROR : TINE_NOTICE_WARNING, suite->shown,
                  "--cov: %s and its libraries count nothing; compile and link them with "
                  "--coverage",
                  suite->shown);
}

void counters_require(const struct settings *settings, const struct collection *collection,
                      struct tine_run *run) {
    struct tested_code code = {0};
    for (size_t i = 0; i < collection->suites.count; i++) {
        const struct module *suite = collection->suites.items[i];
        string_list files = linkage_of(suite).own;
        bool found = false;
        for (size_t j = 0; j < files.count; j++) {
            found |= file_has_counters(files.items[j]);
            tested_code_add(&code, settings, suite, files.items[j]);
        }
        if (!found && !is_script(suite)) {
            tell_of_no_counters(settings, suite);
        }
    }
    run->sources = code.sources.items;
    run->source_count = code.sources.count;
}
