#include "plugins/unity/storage.h"

#include "runtime/support/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <tine/adapter.h>

enum {
    LARGEST_STORAGE = 1024
};

/* These follow one another, each as wide as the others. */
enum field {
    FIELD_LINE,
    FIELD_TESTS,
    FIELD_FAILURES,
    FIELD_IGNORES,
    FIELD_COUNT
};

struct start {
    const char *file;
    const char *test_name;
};

static const char *storage;
static size_t storage_size;
static char earlier[LARGEST_STORAGE];

/* Learned from the first test; the width is 0 until then. */
static struct layout {
    size_t offset;
    size_t width;
} layout;

bool storage_find(void) {
    storage = tine_adapter_find("Unity", &storage_size);
    storage_size = MIN(storage_size, LARGEST_STORAGE);
    return storage && storage_size > sizeof(struct start);
}

const char *storage_file(void) {
    return ((const struct start *)storage)->file;
}

bool storage_has_test_name(void) {
    return ((const struct start *)storage)->test_name != NULL;
}

void storage_remember(void) {
    memcpy(earlier, storage, storage_size);
}

static uint64_t read_field(const char *bytes, struct layout at, enum field field) {
    uint64_t value = 0;
    memcpy(&value, bytes + at.offset + field * at.width, at.width);
    return value;
}

static uint64_t growth(struct layout at, enum field field) {
    return read_field(storage, at, field) - read_field(earlier, at, field);
}

/* The test's line lies just before the count of tests, which has gone up by one. The first such
 * place is the one: saved registers follow, and may hold anything. */
static struct layout find_layout(int line) {
    for (size_t offset = sizeof(struct start); offset < storage_size; offset += sizeof(uint16_t)) {
        for (size_t width = sizeof(uint64_t); width >= sizeof(uint16_t); width /= 2) {
            struct layout at = {offset, width};
            if (offset % width == 0 && offset + FIELD_COUNT * width <= storage_size &&
                read_field(storage, at, FIELD_LINE) == (uint64_t)line &&
                growth(at, FIELD_TESTS) == 1) {
                return at;
            }
        }
    }
    return (struct layout){0};
}

bool storage_has_new_flag(void) {
    for (size_t at = sizeof(struct start); at + sizeof(uint16_t) <= storage_size;
         at += sizeof(uint16_t)) {
        uint16_t was = 0;
        uint16_t is = 0;
        memcpy(&was, earlier + at, sizeof was);
        memcpy(&is, storage + at, sizeof is);
        if (is - was == 1) {
            return true;
        }
    }
    return false;
}

enum storage_verdict storage_compare(int line) {
    if (layout.width == 0) {
        layout = find_layout(line);
    }
    if (layout.width == 0) {
        return storage_has_new_flag() ? STORAGE_UNREADABLE : STORAGE_LEFT_OUT;
    }
    if (growth(layout, FIELD_FAILURES) != 0) {
        return STORAGE_FAILED;
    }
    if (growth(layout, FIELD_IGNORES) != 0) {
        return STORAGE_IGNORED;
    }
    if (growth(layout, FIELD_TESTS) == 0) {
        return STORAGE_LEFT_OUT;
    }
    return growth(layout, FIELD_TESTS) == 1 ? STORAGE_PASSED : STORAGE_UNREADABLE;
}
