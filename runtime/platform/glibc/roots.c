#include "runtime/platform/roots.h"

#include "runtime/platform/objects.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/single_threaded.h>

enum {
    /* Any other stack lies further from the main one than this. */
    DEEPEST_STACK = 8 << 20,
    /* Their values lie in the thread's control block. */
    FIRST_KEYS = 32,
    LARGEST_LINK_MAP = 2048
};

extern void *__libc_stack_end;

/* Their data is megabytes, and leads to no block. */
static bool is_sanitizer(const char *path) {
    return strstr(path, "san.so") || strstr(path, "libclang_rt.");
}

/* What is read-only once it is relocated leads to no block either. */
static uintptr_t end_of_constants(const struct dl_phdr_info *object) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_GNU_RELRO) {
            return object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

static bool visit_pointer(root_visitor *visit, const void *pointer) {
    return visit(&pointer, sizeof pointer);
}

static bool visit_segment(root_visitor *visit, const struct dl_phdr_info *object,
                          const Elf64_Phdr *segment) {
    if (segment->p_type == PT_TLS && object->dlpi_tls_data) {
        return visit_pointer(visit, object->dlpi_tls_data) &&
               visit(object->dlpi_tls_data, segment->p_memsz);
    }
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) {
        return true;
    }
    uintptr_t end = segment->p_vaddr + segment->p_memsz;
    uintptr_t start = end_of_constants(object);
    if (start < segment->p_vaddr || start > end) {
        start = segment->p_vaddr;
    }
    return visit((const void *)(object->dlpi_addr + start), end - start);
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *visit) {
    (void)size;
    for (size_t i = is_sanitizer(object->dlpi_name) ? SIZE_MAX : 0; i < object->dlpi_phnum; i++) {
        if (!visit_segment((root_visitor *)visit, object, &object->dlpi_phdr[i])) {
            return 1;
        }
    }
    return 0;
}

/* The public members are the first of many. Behind the last lies the first entry in the list of
 * its names, whose two pointers lead to that name and to the entries that were added later. */
static size_t whole_size(const struct link_map *object) {
    const struct {
        struct link_map public;
        void *real;
        long name_space;
        uintptr_t names;
    } *whole = (const void *)object;
    size_t size = whole->names + 2 * sizeof(void *) - (uintptr_t)object;
    return size < LARGEST_LINK_MAP ? size : 0;
}

/* LeakSanitizer takes all that the dynamic linker allocates for roots. */
static bool visit_linkers_blocks(root_visitor *visit) {
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (!visit_pointer(visit, object) || !visit(object, whole_size(object))) {
            return false;
        }
    }
    return true;
}

static bool visit_thread(root_visitor *visit, const void *frame) {
    for (pthread_key_t key = 0; key < FIRST_KEYS; key++) {
        if (!visit_pointer(visit, pthread_getspecific(key))) {
            return false;
        }
    }
    size_t depth = (uintptr_t)__libc_stack_end - (uintptr_t)frame;
    return depth > DEEPEST_STACK || visit(frame, depth);
}

void roots_visit(const void *frame, root_visitor *visit) {
    if (visit_thread(visit, frame) && visit_linkers_blocks(visit)) {
        dl_iterate_phdr(visit_object, (void *)visit);
    }
}

bool roots_may_be_in_threads(void) {
    return !__libc_single_threaded;
}
