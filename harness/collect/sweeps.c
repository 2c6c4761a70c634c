#include "harness/collect/sweeps.h"

#include "harness/collect/markers.h"
#include "runtime/support/text.h"

static enum call_family family_of(const struct tine_marker *marker) {
    return text_equal(marker->name, "fail_io") ? FAMILY_IO : FAMILY_ALLOCATIONS;
}

static bool is_true(const char *value) {
    return value && (text_equal(value, "true") || text_equal(value, "1"));
}

static bool is_valid(const struct tine_marker_argument *argument, enum call_family family) {
    const char *value = argument->value;
    if (!argument->keyword) {
        return swept_functions(family, value) != 0;
    }
    return text_equal(argument->keyword, "keep_failing") &&
           (is_true(value) || text_equal(value, "false") || text_equal(value, "0"));
}

bool sweep_marker_is_valid(const struct tine_marker *marker) {
    for (size_t i = 0; i < marker->argument_count; i++) {
        if (!is_valid(&marker->arguments[i], family_of(marker))) {
            return false;
        }
    }
    return true;
}

static function_set read_marker(const struct tine_marker *marker, function_set *lasting_ones) {
    if (!marker) {
        return 0;
    }
    function_set named = 0;
    for (size_t i = 0; i < marker->argument_count; i++) {
        if (!marker->arguments[i].keyword) {
            named |= swept_functions(family_of(marker), marker->arguments[i].value);
        }
    }
    function_set functions = named ? named : swept_functions(family_of(marker), NULL);
    *lasting_ones |= is_true(marker_argument(marker, "keep_failing")) ? functions : 0;
    return functions;
}

/* A program's markers are its framework's labels, whatever they are called. */
struct sweep_marks sweep_marks_of(const struct test *test) {
    struct sweep_marks marks = {0};
    if (!test->listed.series && !test->command) {
        marks.allocations =
            read_marker(markers_find(&test->markers, "fail_allocations"), &marks.lasting);
        marks.io = read_marker(markers_find(&test->markers, "fail_io"), &marks.lasting);
    }
    return marks;
}

bool sweeps_are_marked(const marker_list *markers) {
    return markers_find(markers, "fail_allocations") || markers_find(markers, "fail_io");
}

bool sweeps_are_asked(const struct settings *settings, const marker_list *markers) {
    return settings->fail_allocations || settings->fail_io || settings->fail_call != 0 ||
           sweeps_are_marked(markers);
}

bool sweeps_need_wrappers(const struct settings *settings, const struct module *suite) {
    bool is_needed = settings->leaks || sweeps_are_asked(settings, &(marker_list){0});
    for (size_t i = 0; i < suite->tests.count && !is_needed; i++) {
        is_needed = sweeps_are_asked(settings, &suite->tests.items[i]->markers);
    }
    return is_needed;
}
