#include "plugins/unity/storage.h"

#include "runtime/support/memory.h"

#include <limits.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <tine/adapter.h>

enum {
    LARGEST_STORAGE = 1024,
    ANY_LINE = -1,
    MOST_NESTED = INT16_MAX /* tests that one test runs; more means that the counts are misread */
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
static char latest[LARGEST_STORAGE];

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

const char *storage_test_name(void) {
    return ((const struct start *)storage)->test_name;
}

bool storage_has_jump_buffer(void) {
    return storage_size > sizeof(struct start) + sizeof(jmp_buf);
}

bool storage_holds(const void *address) {
    return (uintptr_t)address - (uintptr_t)storage < storage_size;
}

/* The size of a symbol may include the padding that a sanitizer has poisoned. */
__attribute__((no_sanitize("address"))) static void copy_storage(char *out) {
    for (size_t i = 0; i < storage_size; i++) {
        out[i] = ((const volatile char *)storage)[i];
    }
}

void storage_remember(void) {
    copy_storage(earlier);
}

static uint64_t read_field(const char *bytes, struct layout at, enum field field) {
    uint64_t value = 0;
    memcpy(&value, bytes + at.offset + field * at.width, at.width);
    return value;
}

static uint64_t growth(struct layout at, enum field field) {
    return read_field(latest, at, field) - read_field(earlier, at, field);
}

static bool is_line(uint64_t value, int line) {
    return line == ANY_LINE ? value > 1 && value <= INT_MAX : value == (uint64_t)line;
}

/* The test's line lies just before the count of tests, which has gone up by one. The first such
 * place is the one: saved registers follow, and may hold anything. */
static struct layout find_layout(int line, uint64_t most_tests) {
    for (size_t offset = sizeof(struct start); offset < storage_size; offset += sizeof(uint16_t)) {
        for (size_t width = sizeof(uint64_t); width >= sizeof(uint16_t); width /= 2) {
            struct layout at = {offset, width};
            if (offset % width == 0 && offset + FIELD_COUNT * width <= storage_size &&
                is_line(read_field(latest, at, FIELD_LINE), line) && growth(at, FIELD_TESTS) > 0 &&
                growth(at, FIELD_TESTS) <= most_tests) {
                return at;
            }
        }
    }
    return (struct layout){0};
}

bool storage_has_new_flag(void) {
    copy_storage(latest);
    for (size_t at = sizeof(struct start); at + sizeof(uint16_t) <= storage_size;
         at += sizeof(uint16_t)) {
        uint16_t was = 0;
        uint16_t is = 0;
        memcpy(&was, earlier + at, sizeof was);
        memcpy(&is, latest + at, sizeof is);
        if (is - was == 1) {
            return true;
        }
    }
    return false;
}

int storage_remember_counted(void) {
    copy_storage(latest);
    if (layout.width == 0) {
        memset(earlier, 0, storage_size); /* this is the first test */
        layout = find_layout(ANY_LINE, 1);
    }
    if (layout.width == 0) {
        return 0;
    }
    memcpy(earlier, latest, storage_size);
    uint64_t tests = read_field(latest, layout, FIELD_TESTS) - 1;
    memcpy(earlier + layout.offset + FIELD_TESTS * layout.width, &tests, layout.width);
    return (int)read_field(latest, layout, FIELD_LINE);
}

enum storage_verdict storage_compare(int line) {
    copy_storage(latest);
    if (layout.width == 0) {
        layout = find_layout(line, 1);
    }
    if (layout.width == 0) {
        layout = find_layout(ANY_LINE, MOST_NESTED); /* the test has run others */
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
    return growth(layout, FIELD_TESTS) <= MOST_NESTED ? STORAGE_PASSED : STORAGE_UNREADABLE;
}
