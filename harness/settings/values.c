#include "harness/settings/values.h"

#include "runtime/protocol/choices.h"
#include "runtime/support/clock.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <tine/internal/macros.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 1000000,
    CHOSEN_SEEDS = 1000000000 /* few enough digits to read out */
};

/* Reads decimal digits that are followed by `ending`. */
static bool read_whole(uint64_t *out, const char *text, char ending) {
    char *end = NULL;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 && *end == ending;
}

const char *store_bool(void *field, const struct option_spec *spec, const char *value TINE_UNUSED) {
    *(bool *)field = spec->constant;
    return NULL;
}

const char *store_action(void *field, const struct option_spec *spec,
                         const char *value TINE_UNUSED) {
    *(enum action *)field = (enum action)spec->constant;
    return NULL;
}

const char *store_one(void *field, const struct option_spec *spec TINE_UNUSED,
                      const char *value TINE_UNUSED) {
    *(size_t *)field = 1;
    return NULL;
}

const char *store_text(void *field, const struct option_spec *spec TINE_UNUSED, const char *value) {
    *(const char **)field = value;
    return NULL;
}

const char *store_item(void *field, const struct option_spec *spec TINE_UNUSED, const char *value) {
    string_list *list = field;
    LIST_ADD(lasting, list, value);
    return NULL;
}

const char *store_int(void *field, const struct option_spec *spec, const char *value) {
    uint64_t number = 0;
    if (!read_whole(&number, value, '\0') || number < (uint64_t)spec->least ||
        number > (uint64_t)spec->most) {
        return arena_format(lasting, "a whole number from %d to %d", spec->least, spec->most);
    }
    *(int *)field = (int)number;
    return NULL;
}

const char *store_size(void *field, const struct option_spec *spec, const char *value) {
    int number = 0;
    const char *expected = store_int(&number, spec, value);
    *(size_t *)field = (size_t)number;
    return expected;
}

const char *store_jobs(void *field, const struct option_spec *spec, const char *value) {
    *(int *)field = 0;
    return text_equal(value, "auto") ? NULL : store_int(field, spec, value);
}

const char *store_choice(void *field, const struct option_spec *spec, const char *value) {
    char *rest = arena_string(lasting, spec->value);
    for (unsigned index = 0; rest; index++) {
        if (text_equal(strsep(&rest, "|"), value)) {
            *(unsigned *)field = index;
            return NULL;
        }
    }
    return arena_format(lasting, "one of %s", spec->value);
}

const char *store_seconds(void *field, const struct option_spec *spec TINE_UNUSED,
                          const char *value) {
    char *end = NULL;
    double seconds = strtod(value, &end);
    if (*end == '\0' && seconds > 0 && seconds <= MOST_SECONDS) {
        *(double *)field = seconds;
        return NULL;
    }
    return arena_format(lasting, "a number of seconds above 0 and up to %d", MOST_SECONDS);
}

const char *store_seed(void *field, const struct option_spec *spec TINE_UNUSED, const char *value) {
    if (*value == '\0') {
        int64_t now = clock_now();
        *(uint64_t *)field = hash_bytes((uint64_t)getpid(), &now, sizeof now) % CHOSEN_SEEDS;
        return NULL;
    }
    return read_whole(field, value, '\0') ? NULL : "a whole number of up to 64 bits";
}

const char *store_example_seed(void *field, const struct option_spec *spec, const char *value) {
    return store_seed(field, spec, text_equal(value, "random") ? "" : value)
               ? "random, or a whole number of up to 64 bits"
               : NULL;
}

const char *store_code(void *field, const struct option_spec *spec, const char *value) {
    return choices_are_code(value) ? store_text(field, spec, value)
                                   : "whole numbers with commas between them, such as 1,20,-3";
}

const char *store_shard(void *field, const struct option_spec *spec TINE_UNUSED,
                        const char *value) {
    uint64_t number = 0;
    uint64_t count = 0;
    if (!read_whole(&number, value, '/') || !read_whole(&count, strchr(value, '/') + 1, '\0') ||
        number < 1 || number > count || count > INT_MAX) {
        return "I/N with I from 1 to N, such as 2/4";
    }
    *(struct shard *)field = (struct shard){.number = number, .count = count};
    return NULL;
}
