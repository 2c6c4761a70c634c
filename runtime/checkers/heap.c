#include "runtime/checkers/heap.h"

#include "runtime/case/trace.h"
#include "runtime/checkers/ledger.h"
#include "runtime/checkers/quarantine.h"
#include "runtime/platform/got.h"
#include "runtime/platform/hazards.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <malloc.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

__attribute__((weak, visibility("default"))) void __lsan_disable(void);
__attribute__((weak, visibility("default"))) void __lsan_ignore_object(const void *block);
__attribute__((weak, visibility("default"))) void __asan_init(void);

enum {
    MOST_ESCAPED = 256
};

/* The sizes of blocks that were freed past the quarantine: by the dynamic linker, or before the
 * slots were covered. */
static struct {
    atomic_size_t count;
    size_t sizes[MOST_ESCAPED];
} escaped;

static bool is_mending;
static void (*real_free)(void *);
static _Thread_local volatile bool is_measuring __attribute__((tls_model("initial-exec")));

static bool stands_alone(void) {
    return __lsan_disable && !__asan_init;
}

/* In libc's way, so that it is a crash with a backtrace. */
static _Noreturn void refuse(const char *why) {
    fprintf(stderr, "free(): %s\n", why);
    abort();
}

void heap_explain_exit(void) {
    if (is_measuring) {
        refuse("invalid pointer");
    }
}

/* For an address inside a block, the checker would answer as for the block. */
static size_t size_to_free(void *block) {
    if ((uintptr_t)block % alignof(max_align_t) != 0 || ledger_has_inside((uintptr_t)block)) {
        refuse("invalid pointer");
    }
    is_measuring = true;
    size_t size = malloc_usable_size(block);
    is_measuring = false;
    return size;
}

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

static void mark_freed(const void *block) {
    if (is_mending && block) {
        if (*(const uint64_t *)block == mark_of(block)) {
            refuse("double free detected");
        }
        *(uint64_t *)block = mark_of(block);
    }
    tine_ledger_remove((uintptr_t)block);
}

void tine_heap_remove(const void *block) {
    mark_freed(block);
    size_t index = block && stands_alone() ? escaped.count++ : MOST_ESCAPED;
    if (index < MOST_ESCAPED) {
        escaped.sizes[index] = malloc_usable_size((void *)block);
    }
}

/* An ignored block counts as a root, so it is wiped. Real-time code is watched at the real free().
 */
static void tine_free(void *block) {
    size_t size = block ? size_to_free(block) : 0;
    if (size == 0 || !quarantine_takes(size) || hazards_are_watched()) {
        real_free(block);
        return;
    }
    mark_freed(block);
    if (size > sizeof(uint64_t)) {
        memset((uint64_t *)block + 1, 0, size - sizeof(uint64_t));
    }
    __lsan_ignore_object(block);
    uint64_t *oldest = quarantine_exchange(block, size);
    if (oldest) {
        *oldest = 0;
        real_free(oldest);
    }
}

static void *tine_realloc(void *block, size_t size) {
    if (!block) {
        return malloc(size);
    }
    void *moved = size > 0 ? malloc(size) : NULL;
    if (moved) {
        memcpy(moved, block, MIN(size, size_to_free(block)));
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
    } replacements[] = {{"free", (void *)tine_free},
                        {"_ZdlPv", (void *)tine_free}, /* delete and delete[], also with a size */
                        {"_ZdaPv", (void *)tine_free},
                        {"_ZdlPvm", (void *)tine_free},
                        {"_ZdaPvm", (void *)tine_free},
                        {"realloc", (void *)tine_realloc},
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

static const struct link_map *first_to_define(const char *name) {
    const struct link_map *object = object_first();
    while (object && !object_own_symbol(object, name)) {
        object = object_next(object);
    }
    return object;
}

/* libc reaches its own through slots too. One that is not yet bound leads into its own object. */
static void cover_slot(const struct got_slot *slot, void *error) {
    void *replacement = replacement_for(slot->name);
    if (!replacement) {
        return;
    }
    const struct link_map *target = object_at(*slot->address);
    if (target == slot->object) {
        target = first_to_define(slot->name);
    }
    bool is_usual =
        target == object_at((void *)fputs) || target == object_at((void *)__lsan_disable);
    if (is_usual && got_write(slot->address, replacement) != 0) {
        *(int *)error = errno;
    }
}

/* A case would get these blocks first, and loading has left pointers to them on the stack, which
 * would hide a leak. The allocator hands out last what it got first, so they can be taken back. */
static void quarantine_escaped(void) {
    for (size_t i = 0; i < MIN(escaped.count, MOST_ESCAPED); i++) {
        if (quarantine_takes(escaped.sizes[i])) {
            tine_free(malloc(escaped.sizes[i]));
        }
    }
    escaped.count = 0;
}

int heap_cover_new_objects(void) {
    if (!stands_alone()) {
        return 0;
    }
    const struct link_map *checker = object_at((void *)__lsan_disable);
    if (!is_mending) {
        if (quarantine_open() != 0) {
            return -1;
        }
        real_free = (void (*)(void *))object_own_symbol(checker, "free");
        trace_hide((uintptr_t)object_base(checker));
        is_mending = true;
    }
    int error = 0;
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (object != checker) {
            got_visit(object, NULL, cover_slot, &error);
        }
    }
    quarantine_escaped();
    errno = error ? error : errno;
    return error ? -1 : 0;
}
