#include "runtime/checkers/heap.h"

#include "runtime/case/trace.h"
#include "runtime/checkers/ledger.h"
#include "runtime/platform/got.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

__attribute__((weak, visibility("default"))) void __lsan_disable(void);
__attribute__((weak, visibility("default"))) void __asan_init(void);

static bool is_mending;

/* What a freed block begins with. The smallest has room for it, and it is no address. */
static uint64_t mark_of(const void *block) {
    return (uintptr_t)block ^ UINT64_C(0xdeadf4eedeadf4ee);
}

void tine_heap_add(const void *block, size_t size) {
    if (is_mending && block && *(const uint64_t *)block == mark_of(block)) {
        *(uint64_t *)block = 0;
    }
    tine_ledger_add((uintptr_t)block, size);
}

void tine_heap_remove(const void *block) {
    if (is_mending && block) {
        if (*(const uint64_t *)block == mark_of(block)) {
            fputs("free(): double free detected\n", stderr);
            abort();
        }
        *(uint64_t *)block = mark_of(block);
    }
    tine_ledger_remove((uintptr_t)block);
}

static void *tine_realloc(void *block, size_t size) {
    if (!block) {
        return malloc(size);
    }
    void *moved = size > 0 ? malloc(size) : NULL;
    if (moved) {
        memcpy(moved, block, MIN(size, malloc_usable_size(block)));
    }
    if (moved || size == 0) {
        free(block);
    }
    return moved;
}

static void *tine_reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    return tine_realloc(block, total);
}

/* libc's has no frame pointer, so a leak's backtrace would end there. */
static char *tine_strndup(const char *text, size_t most) {
    size_t size = strnlen(text, most);
    char *copy = malloc(size + 1);
    if (copy) {
        *(char *)mempcpy(copy, text, size) = '\0';
    }
    return copy;
}

static char *tine_strdup(const char *text) {
    return tine_strndup(text, strlen(text));
}

static void *replacement_for(const char *name) {
    static const struct {
        const char *name;
        void *function;
    } replacements[] = {{"realloc", (void *)tine_realloc},
                        {"reallocarray", (void *)tine_reallocarray},
                        {"strdup", (void *)tine_strdup},
                        {"strndup", (void *)tine_strndup}};
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (*name == *replacements[i].name && text_equal(name, replacements[i].name)) {
            return replacements[i].function;
        }
    }
    return NULL;
}

/* libc reaches its own through slots too. One that is not yet bound leads into its own object. */
static void cover_slot(const struct got_slot *slot, void *error) {
    void *replacement = replacement_for(slot->name);
    if (!replacement) {
        return;
    }
    const struct link_map *target = object_at(*slot->address);
    bool is_unbound = target == slot->object && slot->symbol->st_shndx == SHN_UNDEF;
    bool is_usual =
        target == object_at((void *)fputs) || target == object_at((void *)__lsan_disable);
    if ((is_unbound || is_usual) && got_write(slot->address, replacement) != 0) {
        *(int *)error = errno;
    }
}

int heap_cover_new_objects(void) {
    if (!__lsan_disable || __asan_init) {
        return 0;
    }
    int error = 0;
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (object != object_at((void *)__lsan_disable)) {
            got_visit(object, NULL, cover_slot, &error);
        }
    }
    if (!is_mending) {
        trace_hide((uintptr_t)object_base(object_at((void *)__lsan_disable)));
    }
    is_mending = true;
    errno = error ? error : errno;
    return error ? -1 : 0;
}
