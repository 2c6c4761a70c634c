#include "harness/collect/executables.h"

#include "harness/collect/commands.h"
#include "harness/collect/flavour.h"
#include "harness/collect/own_build.h"
#include "harness/collect/rows.h"
#include "harness/collect/shelf.h"
#include "harness/collect/stand_ins.h"
#include "harness/events/events.h"
#include "runtime/support/text.h"

#define SUMMARY_HOOK "__sanitizer_report_error_summary"

static bool imports(const struct reading *reading, const char *name) {
    for (size_t i = 0; i < reading->imports.count; i++) {
        if (text_equal(reading->imports.items[i].name, name)) {
            return true;
        }
    }
    return false;
}

static bool has_own_sanitizer(const struct reading *reading) {
    return elf_file_section_has(&reading->file, ".rodata", "SanitizerTool");
}

/* Why it cannot be its own host, or NULL. */
static const char *find_obstacle(const struct reading *reading) {
    const struct elf_file *file = &reading->file;
    if (!imports(reading, "__libc_start_main")) {
        return "it is linked statically";
    }
    if (file->status.st_mode & (S_ISUID | S_ISGID)) {
        return "it runs with another's rights";
    }
    if (elf_file_exports(file, "__msan_init")) {
        return "it was built with MemorySanitizer";
    }
    if (has_own_sanitizer(reading) && !elf_file_exports(file, SUMMARY_HOOK)) {
        return "its sanitizer is linked in, and hidden";
    }
    return NULL;
}

static bool is_sanitizer_hook(const char *symbol, const void *unused) {
    (void)unused;
    return text_equal(symbol, SUMMARY_HOOK) || text_equal(symbol, "__sanitizer_on_print");
}

/* clang links its runtimes into the program, where they call their own hooks. */
static void adopt_sanitizer(struct reading *reading) {
    if (elf_file_exports(&reading->file, SUMMARY_HOOK)) {
        reading->module->flavour |= flavour_linked_into(&reading->file);
        stand_in_add(reading, harness_installed(ENTRY_LIBRARY), is_sanitizer_hook, NULL);
    }
}

bool executable_is_hosted(struct reading *reading) {
    struct module *module = reading->module;
    const struct adapter *adapter = reading->adapter;
    const char *obstacle = NULL;
    if (adapter || reading->records.count > 0) {
        obstacle = find_obstacle(reading);
    } else if ((adapter = adapter_mentioned_in(reading->settings, &reading->file))) {
        bool is_stripped = elf_file_symbol_count(&reading->file, SHT_SYMTAB) == 0;
        obstacle = is_stripped ? "it is stripped" : "the framework is inlined";
    } else {
        return false;
    }
    module->has_framework = adapter != NULL;
    if (obstacle && reading->records.count > 0) {
        module_error(module, NOWHERE, "the TESTs of %s cannot be reached: %s", module->shown,
                     obstacle);
    } else if (obstacle) {
        command_fall_back(module, adapter->name, obstacle);
    } else {
        adopt_sanitizer(reading);
    }
    return !obstacle;
}

/* A program that is started several times, or judged by what it prints, cannot be split up. */
static bool may_be_split(const struct settings *settings, const struct found_file *file) {
    const struct command *command = file->commands.items[0];
    return file->commands.count == 1 && !command->is_indirect &&
           command_is_judged_by_status(command) &&
           !settings_name_suite(settings, "one_case", file->path);
}

/* Meson lets tests share a name. */
static void add_cases(struct module *module, const struct found_file *file) {
    const char **names = arena_alloc(lasting, file->commands.count * sizeof *names);
    for (size_t i = 0; i < file->commands.count; i++) {
        names[i] = file->commands.items[i]->name;
    }
    ids_make_distinct(names, file->commands.count, sizeof *names);
    for (size_t i = 0; i < file->commands.count; i++) {
        command_add_case(module, file->commands.items[i]);
        module->commands.items[i]->name = names[i];
    }
}

static const struct module *read_alone(const struct settings *settings, const char *path) {
    return module_read_executable(settings, path, command_new(path), true);
}

static bool is_asked_for(const struct found_file *file) {
    return file->is_named || file->is_listed || file->is_declared;
}

/* One that is asked for runs all the same. */
static void tell_of_problem(struct module *module, const struct found_file *file) {
    if (is_asked_for(file)) {
        module_warn(module, NOWHERE, "%s does not run as it is declared: %s", module->shown,
                    file->problem);
    } else {
        module_error(module, NOWHERE,
                     "%s cannot run as it is declared: %s; to run it by itself, name it or list it "
                     "under `programs`",
                     module->shown, file->problem);
    }
}

static struct module *read_executable(const struct settings *settings, struct found_file *file) {
    if (!file->is_declared) {
        own_build_consult(settings, file);
    }
    const struct command *command = file->commands.items[0];
    bool is_splittable = may_be_split(settings, file);
    struct module *module = module_read_executable(settings, file->path, command, is_splittable);
    if (file->problem && !file->is_declared) {
        tell_of_problem(module, file);
    }
    if (!is_splittable && !is_asked_for(file)) {
        const struct module *alone = read_alone(settings, command->words.items[0]);
        module->has_framework = alone->has_framework;
        module->identity = alone->identity;
    }
    if (command->relinked && read_alone(settings, command->relinked)->has_framework) {
        module->has_framework = true;
        module_warn(module, NOWHERE,
                    "%s runs as one case, since libtool links it anew when it starts; link it "
                    "with -no-install to have each test reported",
                    module->shown);
    }
    if (!module->program && module->commands.count == 0) {
        add_cases(module, file);
    }
    return module;
}

static void tell_of_unstarted(const string_list *unstarted) {
    if (unstarted->count > 0) {
        size_t more = unstarted->count - 1;
        events_notify(TINE_NOTICE_INFO, "",
                      "not started, for want of a known framework: %s%s; to run such programs, "
                      "use --from-build, or list them under `programs` in tine.ini",
                      unstarted->items[0],
                      more ? arena_format(lasting, " and %zu more", more) : "");
    }
}

found_files executables_read(const struct settings *settings, found_files files,
                             program_preparer *prepare) {
    found_files kept = {0};
    string_list unstarted = {0};
    for (size_t i = 0; i < files.count; i++) {
        struct found_file *file = files.items[i];
        struct module *module = file->is_executable ? read_executable(settings, file) : NULL;
        if (module) {
            shelf_put(file->path, module);
        }
        if (module && module->program && !module->is_broken) {
            prepare(settings, module);
        }
        if (!module || module->has_framework || is_asked_for(file)) {
            LIST_ADD(lasting, &kept, file);
        } else if (module->identity != 0) {
            LIST_ADD(lasting, &unstarted, module->shown); /* scripts are too many to tell of */
        }
    }
    tell_of_unstarted(&unstarted);
    own_build_tell_of_others(settings, kept);
    return kept;
}
