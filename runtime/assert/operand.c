#include "runtime/assert/operand.h"

#include "runtime/assert/site.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_STRING = 200
};

struct tine_value tine_boxed(enum tine_value_kind kind, const void *value, size_t size) {
    return tine_value_of(kind, (uintptr_t)memcpy(memory_new(1, size), value, size));
}

static void set_integer(struct operand *operand, tine_uint128 bits, bool is_signed) {
    operand->is_negative = is_signed && (tine_int128)bits < 0;
    operand->magnitude = operand->is_negative ? -bits : bits;
    /* The narrow conversion is an instruction, and the wide one a call. */
    long double size = operand->magnitude <= UINT64_MAX ? (long double)(uint64_t)operand->magnitude
                                                        : (long double)operand->magnitude;
    operand->number = operand->is_negative ? -size : size;
}

static void set_address(struct operand *operand, const char *address) {
    set_integer(operand, (uintptr_t)address, false);
    operand->address = address;
}

static void set_sized_string(struct operand *operand, const struct tine_sized_string *string) {
    set_address(operand, string->bytes);
    operand->kind = TINE_STRING;
    operand->size_with_nuls = string->size;
    operand->is_only_text = true;
}

/* By hand, since the compiler that builds Tine may lack _Float16. */
static long double half_number(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 0x1f);
    int fraction = (int)(bits & 0x3ff);
    long double size = ldexpl(exponent > 0 ? fraction + 0x400 : fraction, MAX(exponent, 1) - 25);
    if (exponent == 0x1f) {
        size = fraction > 0 ? NAN : INFINITY;
    }
    return bits & 0x8000 ? -size : size;
}

struct operand operand_from(struct tine_value value) {
    struct operand operand = {.kind = value.kind};
    void *address = (void *)(uintptr_t)value.bits;
    switch (value.kind) {
    case TINE_SIGNED:
        set_integer(&operand, (tine_uint128)(int64_t)value.bits, true);
        break;
    case TINE_UNSIGNED:
        set_integer(&operand, value.bits, false);
        break;
    case TINE_POINTER:
    case TINE_STRING:
        set_address(&operand, address);
        break;
    case TINE_BYTE_POINTER:
        operand = (struct operand){.kind = TINE_POINTER, .may_be_text = true};
        set_address(&operand, address);
        break;
    case TINE_STRING_OBJECT:
        operand = (struct operand){.kind = TINE_STRING, .is_only_text = true};
        set_address(&operand, address);
        break;
    case TINE_HALF:
        operand = (struct operand){.kind = TINE_FLOAT, .number = half_number(value.bits)};
        break;
    case TINE_SIZED_STRING:
        set_sized_string(&operand, address);
        free(address);
        break;
    case TINE_FLOAT:
        operand.number = tine_as_float(value);
        break;
    case TINE_DOUBLE:
        operand.number = tine_as_double(value);
        break;
    case TINE_LONG_DOUBLE:
        operand.number = *(long double *)address;
        free(address);
        break;
    case TINE_SIGNED_128:
    case TINE_UNSIGNED_128:
        set_integer(&operand, *(tine_uint128 *)address, value.kind == TINE_SIGNED_128);
        free(address);
        break;
    }
    return operand;
}

static tine_uint128 load_integer(const void *item, size_t size, bool is_signed) {
    tine_uint128 bits = 0;
    memcpy(&bits, item, size); /* little-endian, as both processors that Tine knows are */
    size_t spare = CHAR_BIT * (sizeof bits - size);
    return is_signed ? (tine_uint128)((tine_int128)(bits << spare) >> spare) : bits;
}

struct operand operand_at(const struct tine_array *array, size_t index) {
    const void *item = (const char *)array->items + index * array->item_size;
    struct operand operand = {.kind = array->kind};
    if (array->kind == TINE_FLOAT) {
        operand.number = *(const float *)item;
    } else if (array->kind == TINE_DOUBLE) {
        operand.number = *(const double *)item;
    } else if (array->kind == TINE_LONG_DOUBLE) {
        operand.number = *(const long double *)item;
    } else if (array->kind == TINE_HALF) {
        return operand_from(tine_value_of(TINE_HALF, *(const uint16_t *)item));
    } else if (array->kind == TINE_STRING) {
        return operand_from(tine_string(*(const char *const *)item));
    } else {
        bool is_signed = array->kind == TINE_SIGNED || array->kind == TINE_SIGNED_128;
        set_integer(&operand, load_integer(item, array->item_size, is_signed), is_signed);
    }
    return operand;
}

bool operand_is_integer(const struct operand *operand) {
    return operand->kind <= TINE_UNSIGNED || operand->kind >= TINE_SIGNED_128;
}

bool operand_is_address(const struct operand *operand) {
    return operand->kind == TINE_POINTER || operand->kind == TINE_STRING;
}

/* mmap(), sbrk() and shmat() return -1 for a failure. */
bool operand_is_text(const struct operand *operand) {
    return operand->kind == TINE_STRING && operand->address && operand->magnitude != UINTPTR_MAX;
}

struct span operand_text(const struct operand *operand) {
    return operand->size_with_nuls > 0 ? (struct span){operand->address, operand->size_with_nuls}
                                       : span_of(operand->address);
}

#define ORDER_OF(left, right) \
    ((left) < (right) ? TINE_LESS : (left) > (right) ? TINE_GREATER : TINE_EQUAL)

static enum tine_relation order_integers(const struct operand *left, const struct operand *right) {
    if (left->is_negative != right->is_negative) {
        return left->is_negative ? TINE_LESS : TINE_GREATER;
    }
    return left->is_negative ? ORDER_OF(right->magnitude, left->magnitude)
                             : ORDER_OF(left->magnitude, right->magnitude);
}

static enum tine_relation order_texts(struct span left, struct span right) {
    int order = memcmp(left.start, right.start, MIN(left.size, right.size));
    return order != 0 ? ORDER_OF(order, 0) : ORDER_OF(left.size, right.size);
}

enum tine_relation operand_order(const struct operand *left, const struct operand *right) {
    if (operand_is_text(left) && operand_is_text(right)) {
        if (left->size_with_nuls > 0 || right->size_with_nuls > 0) {
            return order_texts(operand_text(left), operand_text(right));
        }
        int order = strcmp(left->address, right->address);
        return ORDER_OF(order, 0);
    }
    if (operand_is_address(left) || (operand_is_integer(left) && operand_is_integer(right))) {
        return order_integers(left, right);
    }
    if (__builtin_isunordered(left->number, right->number)) {
        return TINE_UNORDERED;
    }
    return ORDER_OF(left->number, right->number);
}

static void print_digits(struct draft *draft, tine_uint128 magnitude) {
    if (magnitude >= 10) {
        print_digits(draft, magnitude / 10);
    }
    draft_add(draft, "%d", (int)(magnitude % 10));
}

static long double read_real(const char *text, enum tine_value_kind kind) {
    if (kind == TINE_FLOAT) {
        return strtof(text, NULL);
    }
    return kind == TINE_DOUBLE ? strtod(text, NULL) : strtold(text, NULL);
}

/* With as few digits as tell it from its neighbours. */
static void print_real(struct draft *draft, const struct operand *operand) {
    char text[64];
    for (int digits = FLT_DIG; digits <= LDBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, operand->number);
        if (read_real(text, operand->kind) == operand->number) {
            break;
        }
    }
    draft_add(draft, "%s", text);
}

void operand_print(struct draft *draft, const struct operand *operand) {
    if (operand_is_integer(operand)) {
        draft_add(draft, "%s", operand->is_negative ? "-" : "");
        print_digits(draft, operand->magnitude);
    } else if (!operand_is_address(operand)) {
        print_real(draft, operand);
    } else if (!operand->address) {
        draft_add(draft, "NULL");
    } else if (operand_is_text(operand)) {
        draft_add_quoted(draft, operand_text(operand), LONGEST_STRING);
    } else {
        draft_add(draft, "%p", (const void *)operand->address);
    }
}

void operand_explain(struct draft *draft, tine_site site, int index,
                     const struct operand *operand) {
    struct span argument = site_argument(site, index);
    size_t line_start = draft->size;
    draft_add(draft, "\n  %.*s = ", (int)argument.size, argument.start);
    size_t value_start = draft->size;
    operand_print(draft, operand);
    if (span_is(argument, draft->text + value_start)) {
        draft->size = line_start;
        draft->text[line_start] = '\0';
    }
}
