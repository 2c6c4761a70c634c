#include "runtime/mock/call_log.h"

#include "runtime/assert/site.h"
#include "runtime/platform/peek.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <tine.h>

enum {
    MOST_CALLS = 1 << 20,
    LOG_CAPACITY = 128 << 20,
    ALIGNMENT = 8
};

/* No leak checker looks in here, so a pointer that was only passed to a stub is still lost. */
static struct log {
    const struct call *_Atomic calls[MOST_CALLS];
    char bytes[LOG_CAPACITY];
} * log_memory;

static atomic_size_t call_count;
static atomic_size_t bytes_used;
static size_t users;

/* Returns false if a scalar is not aligned, as in a packed struct. */
static bool add_scalars(struct call_shape *shape, const struct data_type *type, size_t offset) {
    bool is_aligned = true;
    if (type_is_compound(type)) {
        for (size_t i = 0; i < type->members.count; i++) {
            const struct type_member *member = &type->members.items[i];
            size_t start = offset + member->number / CHAR_BIT;
            is_aligned &= add_scalars(shape, member->type,
                                      member->width ? start - start % member->type->size : start);
        }
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX) {
        for (size_t at = 0; at < type->size; at += type->target->size) {
            is_aligned &= add_scalars(shape, type->target, offset + at);
        }
    } else if (type->kind == TYPE_REAL) {
        shape->real_size = shape->real_size == 0 || shape->real_size == type->size ? type->size : 1;
        is_aligned = offset % type->size == 0;
    } else if (type->size > 0) {
        shape->integer_bytes |= ((1U << type->size) - 1) << offset;
        is_aligned = offset % type->size == 0;
    }
    return is_aligned;
}

static struct call_shape shape_of(tine_site site, const struct data_type *type) {
    struct call_shape shape = {.size = type->size};
    bool is_empty = type_is_compound(type) && type->members.count == 0;
    if (type->flags & TYPE_IS_PASSED_ODDLY || is_empty ||
        (type->size <= LARGEST_IN_REGISTERS && !add_scalars(&shape, type, 0))) {
        site_misuse(site, "it cannot follow a call that passes %s by value; use MOCK",
                    *type->name ? type->name : "this type");
    }
    shape.real_size = shape.integer_bytes || shape.real_size == 1 ? 0 : shape.real_size;
    return shape;
}

void callee_describe(struct callee *callee, tine_site site) {
    const struct data_type *type = callee->type;
    if (type->members.count > MOST_PARAMETERS) {
        site_misuse(site, "it takes a function of at most %d parameters", MOST_PARAMETERS);
    }
    callee->result = shape_of(site, type->target);
    for (size_t i = 0; i < type->members.count; i++) {
        callee->parameters[i] = shape_of(site, type->members.items[i].type);
    }
}

size_t call_log_count(void) {
    return MIN(call_count, MOST_CALLS);
}

/* The memory stays, since another thread may be in a call still. */
static void close_log(void *unused) {
    (void)unused;
    if (--users == 0) {
        memset((void *)log_memory->calls, 0, call_log_count() * sizeof *log_memory->calls);
        call_count = 0;
        bytes_used = 0;
    }
}

void call_log_open(tine_site site) {
    if (!log_memory) {
        log_memory = memory_map(sizeof *log_memory, MAP_PRIVATE | MAP_NORESERVE);
        if (!log_memory) {
            site_misuse(site, "cannot map memory: %s", strerror(errno));
        }
    }
    users++;
    tine_defer(close_log, NULL);
}

bool call_log_is_full(void) {
    return call_count > MOST_CALLS || bytes_used > LOG_CAPACITY;
}

static size_t size_of_snapshot(const struct data_type *type) {
    bool leads_to_data = type->kind == TYPE_POINTER && type->target->kind != TYPE_FUNCTION;
    return leads_to_data ? SNAPSHOT_SIZE : 0;
}

static size_t size_of_call(const struct data_type *function) {
    size_t size = sizeof(struct call) + function->members.count * sizeof(struct call_argument);
    for (size_t i = 0; i < function->members.count; i++) {
        const struct data_type *type = function->members.items[i].type;
        size += type->size + size_of_snapshot(type);
    }
    return roundup(size, ALIGNMENT);
}

static void read_arguments(struct call *call, struct call_frame *frame) {
    const struct callee *callee = call->callee;
    char *next = (char *)&call->arguments[callee->type->members.count];
    call_begin(frame, &callee->result);
    for (size_t i = 0; i < callee->type->members.count; i++) {
        const struct data_type *type = callee->type->members.items[i].type;
        call_read_argument(next, frame, &callee->parameters[i]);
        call->arguments[i] = (struct call_argument){.datum = {type, next}};
        const void *address = NULL;
        memcpy((void *)&address, next, MIN(type->size, sizeof address));
        next += type->size;
        size_t size = address ? peek_memory(next, address, size_of_snapshot(type)) : 0;
        call->arguments[i].snapshot = (struct span){next, size};
        next += size;
    }
}

const struct call *call_log_add(const struct callee *callee, struct call_frame *frame) {
    size_t size = size_of_call(callee->type);
    size_t start = atomic_fetch_add(&bytes_used, size);
    if (start + size > LOG_CAPACITY) {
        return NULL;
    }
    size_t index = call_count++;
    if (index >= MOST_CALLS) {
        return NULL;
    }
    struct call *call = (struct call *)(void *)(log_memory->bytes + start);
    call->callee = callee;
    read_arguments(call, frame);
    call->return_address = frame->return_address;
    log_memory->calls[index] = call;
    return call;
}

const struct call *call_log_at(size_t index) {
    return log_memory->calls[index];
}
