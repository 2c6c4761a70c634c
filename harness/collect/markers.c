#include "harness/collect/markers.h"

#include "harness/collect/sweeps.h"
#include "runtime/protocol/choices.h"
#include "runtime/support/regex.h"
#include "runtime/support/text.h"

#include <math.h>
#include <stdlib.h>

#define LONGEST_TIMEOUT 1e9

const struct tine_marker *markers_find(const marker_list *markers, const char *name) {
    for (size_t i = 0; i < markers->count; i++) {
        if (text_equal(markers->items[i]->name, name)) {
            return markers->items[i];
        }
    }
    return NULL;
}

const char *marker_argument(const struct tine_marker *marker, const char *keyword) {
    for (size_t i = 0; i < marker->argument_count; i++) {
        const char *its_keyword = marker->arguments[i].keyword;
        if (keyword ? its_keyword && text_equal(its_keyword, keyword) : !its_keyword) {
            return marker->arguments[i].value;
        }
    }
    return NULL;
}

double marker_number(const struct tine_marker *marker) {
    if (marker->argument_count != 1 || marker->arguments[0].is_string ||
        marker->arguments[0].keyword) {
        return NAN;
    }
    char *suffix = NULL;
    double number = strtod(marker->arguments[0].value, &suffix);
    return suffix[strspn(suffix, "fFlLuU")] == '\0' ? number : NAN;
}

static bool takes_nothing(const struct tine_marker *marker) {
    return marker->argument_count == 0;
}

static bool takes_anything(const struct tine_marker *marker) {
    (void)marker;
    return true;
}

static bool takes_names(const struct tine_marker *marker) {
    for (size_t i = 0; i < marker->argument_count; i++) {
        const struct tine_marker_argument *argument = &marker->arguments[i];
        if (!argument->is_string || argument->keyword || !*argument->value) {
            return false;
        }
    }
    return marker->argument_count > 0;
}

static bool is_reason(const struct tine_marker_argument *argument) {
    return argument->is_string && (!argument->keyword || text_equal(argument->keyword, "reason"));
}

static bool takes_reason(const struct tine_marker *marker) {
    return takes_nothing(marker) || (marker->argument_count == 1 && is_reason(marker->arguments));
}

static bool is_match(const struct tine_marker_argument *argument) {
    regex_t regex;
    if (!argument->is_string || !argument->keyword || !text_equal(argument->keyword, "match") ||
        !regex_compile(&regex, NULL, argument->value)) {
        return false;
    }
    regfree(&regex);
    return true;
}

static bool takes_reason_and_match(const struct tine_marker *marker) {
    size_t reasons = 0;
    size_t matches = 0;
    for (size_t i = 0; i < marker->argument_count; i++) {
        reasons += is_reason(&marker->arguments[i]);
        matches += is_match(&marker->arguments[i]);
    }
    return reasons <= 1 && matches <= 1 && reasons + matches == marker->argument_count;
}

static bool takes_seconds(const struct tine_marker *marker) {
    double seconds = marker_number(marker);
    return seconds > 0 && seconds <= LONGEST_TIMEOUT;
}

static bool takes_level(const struct tine_marker *marker) {
    double level = marker_number(marker);
    return level >= 1 && level <= HIGHEST_LEVEL && level == (int)level;
}

static bool takes_count_of_examples(const struct tine_marker *marker) {
    double count = marker_number(marker);
    return count >= 1 && count <= MOST_EXAMPLES && count == (int)count;
}

static bool takes_codes(const struct tine_marker *marker) {
    bool are_codes = takes_names(marker);
    for (size_t i = 0; i < marker->argument_count; i++) {
        are_codes &= choices_are_code(marker->arguments[i].value);
    }
    return are_codes;
}

const struct builtin_marker builtin_markers[] = {
    {"slow", "slow", "a label; the default timeout becomes 600 s", takes_anything},
    {"integration", "integration", "a label", takes_anything},
    {"smoke", "smoke", "a label", takes_anything},
    {"external", "external", "skipped unless --external is given", takes_anything},
    {"skip", "skip(\"why\")", "never run", takes_reason},
    {"requires_env", "requires_env(\"NAME\")", "skipped if the variable is unset or empty",
     takes_names},
    {"requires_program", "requires_program(\"name\")", "skipped unless it is on PATH", takes_names},
    {"xfail", "xfail(\"why\", match=\"regex\")",
     "must fail; a crash, timeout or sanitizer finding needs a valid POSIX extended regex",
     takes_reason_and_match},
    {"timeout", "timeout(seconds)", "fails after that long, a number above 0", takes_seconds},
    {"level", "level(n)", "1 to 10; --level n keeps the levels up to n", takes_level},
    {"serial", "serial", "runs alone", takes_nothing},
    {"lock", "lock(\"name\")", "never runs beside another holder of that lock", takes_names},
    {"fail_allocations", "fail_allocations(\"malloc\", keep_failing=true)",
     "runs again for each allocation, or each by the functions named, with that one failing",
     sweep_marker_is_valid},
    {"fail_io", "fail_io(\"write\", keep_failing=true)",
     "the same for each call that opens, reads, writes, syncs, closes or renames",
     sweep_marker_is_valid},
    {"tine_property", "tine_property", "PROPERTY gives this to its test", takes_nothing},
    {"examples", "examples(n)", "how many a property tries, a whole number above 0",
     takes_count_of_examples},
    {"pin_example", "pin_example(\"1,20,-3\")",
     "a property always tries this example, named as for --replay", takes_codes},
    {"autouse", "autouse", "on a fixture: every test that can see it gets it", takes_nothing},
    {"once", "once",
     "on a module or session fixture: built only once, so other cases may see its effects",
     takes_nothing},
    {0},
};

static string_list known_names;

string_list markers_known(const struct settings *settings) {
    if (known_names.count == 0) {
        for (const struct builtin_marker *marker = builtin_markers; marker->name; marker++) {
            LIST_ADD(lasting, &known_names, marker->name);
        }
        for (size_t i = 0; i < settings->markers.count; i++) {
            LIST_ADD(lasting, &known_names, settings->markers.items[i].name);
        }
    }
    return known_names;
}

void markers_admit(const struct settings *settings, const char *name) {
    static struct map admitted;
    if (!map_get(&admitted, name)) {
        map_set(lasting, &admitted, name, &admitted);
        markers_known(settings);
        LIST_ADD(lasting, &known_names, name);
    }
}

static struct tine_marker_argument read_argument(struct span text) {
    struct tine_marker_argument argument = {0};
    struct span rest = text;
    struct span keyword = ctext_take_name(&rest);
    if (keyword.size > 0 && rest.size > 0 && rest.start[0] == '=') {
        argument.keyword = arena_copy(lasting, keyword.start, keyword.size);
        text = span_trimmed((struct span){rest.start + 1, rest.size - 1});
    }
    char *value = arena_alloc(lasting, text.size + 1);
    argument.is_string = ctext_unquote(value, text);
    argument.value = argument.is_string ? value : arena_copy(lasting, text.start, text.size);
    return argument;
}

/* Returns NULL unless the text is `name` or `name(arguments)`. */
static struct tine_marker *read_marker(struct span text) {
    struct span name = ctext_take_name(&text);
    if (name.size == 0 || (text.size > 0 && !ctext_unwrap(&text, '('))) {
        return NULL;
    }
    LIST(struct tine_marker_argument) arguments = {0};
    for (struct span item; ctext_next_item(&item, &text);) {
        LIST_ADD(lasting, &arguments, read_argument(item));
    }
    struct tine_marker *marker = ARENA_NEW(lasting, struct tine_marker);
    marker->name = arena_copy(lasting, name.start, name.size);
    marker->arguments = arguments.items;
    marker->argument_count = arguments.count;
    return marker;
}

static void complain_of_unknown(struct module *module, const struct settings *settings,
                                const struct tine_marker *marker) {
    string_list known = markers_known(settings);
    struct nearest_name nearest = {.typed = marker->name};
    for (size_t i = 0; i < known.count; i++) {
        nearest_name_offer(&nearest, known.items[i]);
    }
    (settings->strict_markers ? module_error : module_warn)(
        module, marker->place,
        "unknown marker '%s'; did you mean '%s'? Register a new one under [markers] in tine.ini",
        marker->name, nearest.best);
}

static void check_marker(struct module *module, const struct settings *settings,
                         const struct tine_marker *marker, struct span text) {
    for (const struct builtin_marker *builtin = builtin_markers; builtin->name; builtin++) {
        if (text_equal(builtin->name, marker->name)) {
            if (!builtin->accepts(marker)) {
                module_error(module, marker->place,
                             "marker %.*s has wrong arguments; it takes literals, as in %s: %s",
                             (int)text.size, text.start, builtin->usage, builtin->help);
            }
            return;
        }
    }
    for (size_t i = 0; i < settings->markers.count; i++) {
        if (text_equal(settings->markers.items[i].name, marker->name)) {
            return;
        }
    }
    complain_of_unknown(module, settings, marker);
}

void markers_read(marker_list *out, struct module *module, const struct settings *settings,
                  struct tine_place place, struct span text) {
    for (struct span item; ctext_next_item(&item, &text);) {
        struct tine_marker *marker = read_marker(item);
        if (!marker) {
            module_error(module, place, "'%.*s' is not a marker; write name or name(arguments)",
                         (int)item.size, item.start);
            continue;
        }
        marker->place = place;
        check_marker(module, settings, marker, item);
        LIST_ADD(lasting, out, marker);
    }
}
