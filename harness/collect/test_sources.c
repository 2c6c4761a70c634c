#include "harness/collect/test_sources.h"

#include "harness/collect/mains.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

struct sources {
    source_list found;
    struct map is_tried;
};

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

source_list test_sources_of(struct reading *reading) {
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
    return sources.found;
}

source_list test_sources_of_program(struct reading *reading) {
    struct sources sources = {0};
    add_units(&sources, reading);
    return sources.found;
}
