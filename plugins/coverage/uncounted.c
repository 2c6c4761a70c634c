#include "plugins/coverage/uncounted.h"

#include <strings.h>

static bool equals_in_any_case(const char *left, const char *right) {
    return strcasecmp(left, right) == 0;
}

static bool is_named_for_tests(const struct gathering *gathering, const char *source) {
    for (char *rest = arena_string(gathering->arena, source + strlen(gathering->measured)); rest;) {
        if (TEXT_MATCHES_ANY(equals_in_any_case, strsep(&rest, "/._-"), "test", "tests", "testing",
                             "testsuite", "unittest", "unittests", "conftest")) {
            return true;
        }
    }
    return false;
}

static bool counts_only_tests(const struct gathering *gathering) {
    for (size_t i = 0; i < gathering->sources.count; i++) {
        if (!is_named_for_tests(gathering, gathering->sources.items[i])) {
            return false;
        }
    }
    return true;
}

static string_list uncounted_among(const struct gathering *gathering, const char *const *sources,
                                   size_t count) {
    string_list found = {0};
    for (size_t i = 0; i < count; i++) {
        if (text_starts_with(sources[i], gathering->measured) &&
            !map_get(&gathering->source_set, sources[i]) &&
            !is_named_for_tests(gathering, sources[i])) {
            LIST_ADD(gathering->arena, &found, sources[i]);
        }
    }
    return found;
}

string_list uncounted_sources(const struct gathering *gathering, const struct tine_run *run) {
    if (counts_only_tests(gathering)) {
        return uncounted_among(gathering, gathering->present.items, gathering->present.count);
    }
    return uncounted_among(gathering, run->sources, run->source_count);
}
