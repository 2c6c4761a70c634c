#include "harness/select/match.h"

#include "harness/select/letters.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static bool is_none(const char *literal) {
    return TEXT_MATCHES_ANY(text_equal, literal, "None", "NULL", "nullptr");
}

/* The value of a number or a truth, or NaN. `base` is 0 for C, where 010 is eight. */
static long double number_of(const char *literal, int base) {
    if (strcasecmp(literal, "true") == 0 || strcasecmp(literal, "false") == 0) {
        return tolower((unsigned char)*literal) == 't';
    }
    char *end = NULL;
    long double number =
        *literal == '-' ? (long double)strtoll(literal, &end, base) : strtoull(literal, &end, base);
    if (end[strspn(end, "uUlL")] != '\0') {
        number = strtold(literal, &end);
    }
    return end > literal && end[strspn(end, "uUlLfF")] == '\0' ? number : NAN;
}

static bool values_equal(const struct tine_marker_argument *wanted,
                         const struct tine_marker_argument *marked) {
    if (wanted->is_string || marked->is_string) {
        return wanted->is_string == marked->is_string && text_equal(wanted->value, marked->value);
    }
    if (is_none(wanted->value)) {
        return is_none(marked->value);
    }
    return number_of(wanted->value, 10) == number_of(marked->value, 0);
}

static bool has_argument(const struct tine_marker *marker,
                         const struct tine_marker_argument *wanted) {
    for (size_t i = 0; i < marker->argument_count; i++) {
        const struct tine_marker_argument *marked = &marker->arguments[i];
        if (marked->keyword && text_equal(marked->keyword, wanted->keyword)) {
            return values_equal(wanted, marked);
        }
    }
    return false;
}

static bool marker_fits(const struct tine_marker *marker, const struct term *term) {
    bool fits = text_equal(marker->name, term->name);
    for (size_t i = 0; fits && i < term->argument_count; i++) {
        fits = has_argument(marker, &term->arguments[i]);
    }
    return fits;
}

bool match_marker(const struct term *term, const void *subject) {
    const struct tine_case *test = subject;
    for (size_t i = 0; i < test->marker_count; i++) {
        if (marker_fits(test->markers[i], term)) {
            return true;
        }
    }
    return false;
}

struct keyword keyword_of(const char *name) {
    struct buffer lower = {0};
    letters_add_lower(&lower, name);
    struct keyword keyword = {.lower = arena_take(lasting, &lower),
                              .is_ascii = true,
                              .has_slash = strchr(name, '/') != NULL,
                              .has_colon = strchr(name, ':') != NULL};
    for (const char *byte = name; *byte; byte++) {
        keyword.is_ascii = keyword.is_ascii && isascii(*byte);
    }
    return keyword;
}

/* Several times quicker than strcasestr, which prepares for a long text. */
static bool contains_ascii(const char *text, const char *lower) {
    const char first[] = {*lower, (char)toupper((unsigned char)*lower), '\0'};
    size_t size = strlen(lower);
    for (; (text = strpbrk(text, first)); text++) {
        if (strncasecmp(text, lower, size) == 0) {
            return true;
        }
    }
    return false;
}

static bool contains(const char *text, const struct keyword *keyword) {
    if (keyword->is_ascii) {
        return contains_ascii(text, keyword->lower);
    }
    struct buffer lower = {0};
    letters_add_lower(&lower, text);
    bool found = strstr(buffer_string(&lower), keyword->lower) != NULL;
    buffer_dispose(&lower);
    return found;
}

bool keyword_in_suite(const struct keyword *keyword, const struct tine_case *test) {
    return !keyword->has_slash && contains(test->suite, keyword);
}

bool keyword_in_markers(const struct keyword *keyword, const struct tine_case *test) {
    for (size_t i = 0; i < test->marker_count; i++) {
        if (contains(test->markers[i]->name, keyword)) {
            return true;
        }
    }
    return false;
}

bool keyword_in_name(const struct keyword *keyword, const struct tine_case *test,
                     const char *local_id) {
    return contains(keyword->has_colon ? test->name : local_id, keyword);
}
