#include "harness/collect/companions.h"

#include "harness/collect/commands.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/inventory.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <limits.h>

#define AGE_OF_A_PACKAGE (SECOND * 24 * 60 * 60)

struct search {
    const struct settings *settings;
    const char *suite;
    const char *folder; /* where the likeliest of several namesakes lies, or nearest to it */
    string_list found;
};

static struct map noted; /* of string_list, by binary */

static bool is_elf(const char *path) {
    static struct map known;
    bool *answer = NULL;
    if (MAP_MAKE(&answer, lasting, &known, path)) {
        struct elf_file file;
        *answer = !elf_file_open(&file, path);
        elf_file_close(&file);
    }
    return *answer;
}

/* Packages keep the times of their files. */
static bool is_unpacked(const char *path) {
    struct file_times times = file_times_of(path);
    return times.born - times.modified > AGE_OF_A_PACKAGE;
}

/* The sources of a stripped one can only be guessed, and wrongly if it is a toolchain's. */
static bool is_projects_program(const struct search *search, const char *path) {
    return is_elf(path) && (!is_unpacked(path) || is_unpacked(search->suite) ||
                            ingredients_of(search->settings, path).paths.count > 0);
}

/* The nearer; or else the newer, as that of a build which is still in use. */
static bool is_likelier(const struct search *search, const char *path, const char *other) {
    size_t nearness = path_nearness(path, search->folder);
    size_t others = path_nearness(other, search->folder);
    return nearness == others ? ingredient_time(path) > ingredient_time(other) : nearness > others;
}

static bool is_out_of_reach(const struct search *search, const char *path) {
    return inventory_is_of_other_build(path, search->folder) &&
           inventory_is_of_other_build(search->folder, path);
}

static void add_named(struct search *search, const char *name) {
    string_list namesakes = inventory_programs_named(search->settings, name);
    const char *best = NULL;
    for (size_t i = 0; i < namesakes.count; i++) {
        const char *path = namesakes.items[i];
        if ((!best || is_likelier(search, path, best)) && is_projects_program(search, path) &&
            !is_out_of_reach(search, path)) {
            best = path;
        }
    }
    if (best && !text_equal(best, search->suite) && !string_list_has(search->found, best)) {
        LIST_ADD(lasting, &search->found, best);
    }
}

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("._+-", letter));
}

/* Takes each word that is not a folder's name; or only the first, as of a command. */
static void add_words(struct search *search, struct tine_text text, bool takes_all) {
    for (size_t start = 0, end = 0; start < text.size; start = end + 1) {
        for (end = start; end < text.size && is_in_name(text.bytes[end]);) {
            end++;
        }
        int after = end < text.size ? (unsigned char)text.bytes[end] : 0;
        if (end > start && end - start <= NAME_MAX && after != '/') {
            char name[NAME_MAX + 1];
            *(char *)mempcpy(name, text.bytes + start, end - start) = '\0';
            add_named(search, name);
        }
        if (!takes_all && after == ' ') {
            return;
        }
    }
}

static void add_strings(const struct elf_section *section, void *search) {
    for (size_t done = 0, size = 0; done < section->size; done += size + 1) {
        size = strnlen(section->bytes + done, section->size - done);
        add_words(search, (struct tine_text){section->bytes + done, size}, false);
    }
}

static bool may_start_or_load(const struct reading *reading) {
    for (size_t i = 0; i < reading->imports.count; i++) {
        if (TEXT_MATCHES_ANY(text_starts_with, reading->imports.items[i].name, "tine_run_program",
                             "system", "popen", "execl", "execv", "posix_spawn", "dlopen")) {
            return true;
        }
    }
    return false;
}

void companions_note(const struct reading *reading) {
    if (may_start_or_load(reading)) {
        const char *path = reading->module->path;
        struct search search = {reading->settings, path, .folder = path};
        elf_file_strings(&reading->file, add_strings, &search);
        string_list *kept = NULL;
        MAP_MAKE(&kept, lasting, &noted, path);
        *kept = search.found;
    }
}

static void add_text(struct search *search, const char *text) {
    add_words(search, (struct tine_text){text, strlen(text)}, true);
}

static bool is_script(const char *path) {
    return path_is_script(path) || TEXT_MATCHES_ANY(text_ends_with, path, ".sh", ".py");
}

/* A script that names no program finds them through other scripts or by patterns. */
static void add_all_below(struct search *search, const char *folder) {
    string_list programs = inventory_of(search->settings)->programs;
    for (size_t i = 0; i < programs.count; i++) {
        const char *path = programs.items[i];
        if (path_is_within(path, folder) && !inventory_is_of_other_build(path, search->folder) &&
            is_projects_program(search, path) && !string_list_has(search->found, path)) {
            LIST_ADD(lasting, &search->found, path);
        }
    }
}

/* A script often runs the program of its own name. */
static void add_of_command(struct search *search, const struct command *command) {
    const char *folder = command->folder ? command->folder : search->settings->folder;
    search->folder = arena_format(lasting, "%s/", folder);
    for (size_t i = 0; i < command->words.count; i++) {
        const char *path = path_absolute(folder, command->words.items[i]);
        if (is_script(path)) {
            add_named(search, path_with_ending(path_name(path), ""));
            add_text(search, routines_text(path));
        } else if (i > 0 && strchr(command->words.items[i], '/')) {
            add_text(search, command->words.items[i]);
        }
    }
    for (size_t i = 0; i < command->variables.count; i++) {
        if (strchr(command->variables.items[i], '/')) {
            add_text(search, command->variables.items[i]);
        }
    }
    if (search->found.count == 0 && command->words.count > 0 && command->folder &&
        is_script(path_absolute(folder, command->words.items[0]))) {
        add_all_below(search, folder);
    }
}

string_list companions_of(const struct settings *settings, const struct module *suite) {
    struct search search = {settings, .suite = suite->path};
    for (const struct module *module = suite; module; module = module->outer) {
        const string_list *named = map_get(&noted, module->path);
        if (named) {
            LIST_ADD_ALL(lasting, &search.found, named);
        }
    }
    for (size_t i = 0; i < suite->commands.count; i++) {
        add_of_command(&search, suite->commands.items[i]->command);
    }
    return search.found;
}
