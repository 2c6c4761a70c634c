#include "runtime/mock/clauses.h"

#include "runtime/assert/site.h"
#include "runtime/case/scope.h"
#include "runtime/platform/peek.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <limits.h>

enum {
    TEXT_STEP = 256
};

static void dispose(void *clauses) {
    arena_dispose(&((struct tine_clauses *)clauses)->arena);
}

struct tine_clauses *tine_clauses_new(tine_site site) {
    struct tine_clauses *clauses = scope_alloc(sizeof *clauses);
    clauses->site = site;
    tine_defer(dispose, clauses);
    return clauses;
}

void tine_clause_begin(struct tine_clauses *clauses, enum tine_clause_kind kind) {
    LIST_ADD(&clauses->arena, &clauses->list, {.kind = kind});
}

void *datum_address(struct datum datum) {
    void *address = NULL;
    memcpy((void *)&address, datum.bytes, sizeof address);
    return address;
}

/* A `char *` may be meant as an address, and lead to no text. */
static struct span measure_text(const char *text) {
    char piece[TEXT_STEP];
    for (size_t size = 0;; size += sizeof piece) {
        size_t got = peek_memory(piece, text + size, sizeof piece);
        size_t length = strnlen(piece, got);
        if (length < sizeof piece) {
            return length < got ? (struct span){text, size + length} : (struct span){0};
        }
    }
}

static struct span copy_content(struct arena *arena, const struct data_type *type,
                                const char *address, bool is_literal) {
    if (is_literal && type->kind == TYPE_ARRAY) {
        return (struct span){address, type->size - type->target->size};
    }
    struct span content = {type->kind == TYPE_ARRAY ? address : NULL, type->size};
    if (type->target->flags & TYPE_IS_CHAR) {
        struct span text = measure_text(address);
        content = content.start && text.size > content.size ? content : text;
    }
    if (!content.start) {
        return (struct span){0};
    }
    char *copy = arena_alloc(arena, content.size + 1);
    return (struct span){copy, peek_memory(copy, address, content.size)};
}

void tine_typed_value(struct tine_clauses *clauses, const void *probe, const void *value,
                      int is_literal) {
    int saved_errno = errno;
    struct arena *arena = &clauses->arena;
    const struct data_type *type = datum_type_at(clauses->site, probe);
    struct clause_value added = {.datum = {type, value}};
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER) {
        added.content = copy_content(arena, type, datum_address(added.datum), is_literal);
    }
    if (type->kind == TYPE_ARRAY && !is_literal && added.content.size + 1 < type->size) {
        added.array.start = arena_copy(arena, datum_address(added.datum), type->size);
        added.array.size = type->size;
    }
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION) {
        struct data_type *pointer = ARENA_NEW(arena, struct data_type);
        *pointer = (struct data_type){.kind = TYPE_POINTER,
                                      .name = "",
                                      .size = sizeof(void *),
                                      .target = type->kind == TYPE_ARRAY ? type->target : type};
        added.datum.type = pointer;
    }
    added.datum.bytes = arena_copy(arena, value, added.datum.type->size);
    LIST_ADD(arena, &clauses->list.items[clauses->list.count - 1].values, added);
    errno = saved_errno;
}

/* Each compiled file describes a type anew. */
bool type_is_same(const struct data_type *left, const struct data_type *right) {
    return left->kind == right->kind && left->size == right->size &&
           text_equal(left->name, right->name);
}

/* -1 may stand for an unsigned type's largest value, and 0xff for a signed char. */
static bool store_integer(void *out, size_t size, const struct operand *number) {
    tine_uint128 bits = number->is_negative ? -number->magnitude : number->magnitude;
    memcpy(out, &bits, size);
    tine_uint128 sign = (tine_uint128)1 << (CHAR_BIT * size - 1);
    return operand_is_integer(number) &&
           (number->is_negative ? number->magnitude <= sign : number->magnitude / 2 < sign);
}

static bool store_real(void *out, size_t size, long double number) {
    if (size == sizeof(float)) {
        *(float *)out = (float)number;
    } else if (size == sizeof(double)) {
        *(double *)out = (double)number;
    } else if (size == sizeof(long double)) {
        *(long double *)out = number;
    }
    return size >= sizeof(float);
}

static bool may_point_to(const struct data_type *given, const struct data_type *wanted) {
    return given->kind == TYPE_VOID || wanted->kind == TYPE_VOID ||
           (given->size == 1 && wanted->size == 1) || text_equal(given->name, wanted->name) ||
           type_is_compound(given);
}

static bool store(void *out, const struct data_type *type, struct datum value) {
    if (type_is_integer(value.type) || value.type->kind == TYPE_REAL) {
        struct operand number = datum_operand(value);
        if (type_is_integer(type)) {
            return store_integer(out, type->size, &number);
        }
        return type->kind == TYPE_REAL ? store_real(out, type->size, number.number)
                                       : type->kind == TYPE_POINTER && number.number == 0;
    }
    bool fits = type->kind == TYPE_POINTER && value.type->kind == TYPE_POINTER
                    ? may_point_to(value.type->target, type->target)
                    : type_is_same(value.type, type);
    if (fits) {
        memcpy(out, value.bytes, type->size);
    }
    return fits;
}

static void describe_type(struct draft *draft, const struct data_type *type) {
    if (type->kind == TYPE_POINTER) {
        describe_type(draft, type->target);
        draft_add(draft, " *");
    } else {
        draft_add(draft, "%s", *type->name ? type->name : "(unnamed)");
    }
}

static __attribute__((noinline)) void refuse(tine_site site, struct datum value,
                                             const struct data_type *type, const char *role) {
    struct draft draft;
    draft_begin(&draft);
    describe_type(&draft, type);
    draft_add(&draft, ", which cannot hold the ");
    describe_type(&draft, value.type);
    draft_add(&draft, " ");
    datum_print(&draft, value);
    site_misuse(site, "%s has the type %s", role, draft.text);
}

struct datum clause_convert(tine_site site, struct datum value, const struct data_type *type,
                            const char *role) {
    void *bytes = scope_alloc(type->size + 1);
    if (!store(bytes, type, value)) {
        refuse(site, value, type, role);
    }
    return (struct datum){type, bytes};
}
