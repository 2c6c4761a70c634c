#include "runtime/protocol/mocked.h"

#include "runtime/support/text.h"

#include <ctype.h>

/* Each part of a mangled name is its length and then its letters. Parameters follow the last. */
static struct span last_part_of(const char *next) {
    bool is_nested = *next == 'N';
    next += is_nested;
    struct span part = span_of("");
    while (isdigit((unsigned char)*next) && (is_nested || part.size == 0)) {
        char *letters = NULL;
        size_t size = strtoul(next, &letters, 10);
        part = (struct span){letters, strnlen(letters, size)};
        next = letters + part.size;
    }
    return text_equal(next, is_nested ? "E" : "") ? span_of("") : part;
}

struct span mocked_name_of(const char *symbol) {
    if (text_starts_with(symbol, "_Z")) {
        return last_part_of(symbol + strlen("_Z"));
    }
    bool is_variant =
        text_starts_with(symbol, "__") &&
        TEXT_MATCHES_ANY(text_starts_with, symbol, "__isoc", "__xpg_", "__posix_", "__sysv_") &&
        strchr(symbol + strlen("__"), '_');
    return span_of(is_variant ? strchr(symbol + strlen("__"), '_') + 1 : symbol);
}

struct span mocked_name_without_width(struct span name) {
    size_t size = strlen("64");
    if (name.size > size && memcmp(name.start + name.size - size, "64", size) == 0) {
        name.size -= size;
    }
    return name;
}
