#include "runtime/assert/operand.h"

#include "runtime/assert/printed.h"
#include "runtime/assert/site.h"
#include "runtime/platform/error_names.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_STRING = 200,
    LONGEST_NUMBER = 64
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
    set_address(operand, string->size > 0 ? string->bytes : "");
    operand->unit_size = (uint8_t)string->unit_size;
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

static bool is_complex(enum tine_value_kind kind) {
    return kind >= TINE_COMPLEX_FLOAT && kind <= TINE_COMPLEX_LONG_DOUBLE;
}

static struct operand complex_at(enum tine_value_kind kind, const void *parts) {
    static const struct tine_array forms[] = {
        {.item_size = sizeof(float), .kind = TINE_FLOAT},
        {.item_size = sizeof(double), .kind = TINE_DOUBLE},
        {.item_size = sizeof(long double), .kind = TINE_LONG_DOUBLE}};
    struct tine_array array = forms[kind - TINE_COMPLEX_FLOAT];
    array.items = parts;
    struct operand operand = operand_at(&array, 0);
    operand.imaginary = operand_at(&array, 1).number;
    operand.is_complex = true;
    return operand;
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
        operand.size_with_nuls = printed_size_with_nuls(address);
        break;
    case TINE_BYTE_POINTER:
        operand = (struct operand){.kind = TINE_POINTER, .may_be_text = true};
        set_address(&operand, address);
        break;
    case TINE_STRING_OBJECT:
        operand = (struct operand){.kind = TINE_STRING, .is_only_text = true};
        set_address(&operand, address);
        break;
    case TINE_STRING_16:
    case TINE_STRING_32:
        operand = (struct operand){.kind = TINE_STRING,
                                   .unit_size = value.kind == TINE_STRING_16 ? 2 : 4};
        set_address(&operand, address);
        break;
    case TINE_COMPLEX_FLOAT:
    case TINE_COMPLEX_DOUBLE:
    case TINE_COMPLEX_LONG_DOUBLE:
        operand = complex_at(value.kind, address);
        free(address);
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
    } else if (is_complex(array->kind)) {
        return complex_at(array->kind, item);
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

#define RELATION_OF(left, right) \
    ((left) < (right) ? TINE_LESS : (left) > (right) ? TINE_GREATER : TINE_EQUAL)

static enum tine_relation order_integers(const struct operand *left, const struct operand *right) {
    if (left->is_negative != right->is_negative) {
        return left->is_negative ? TINE_LESS : TINE_GREATER;
    }
    return left->is_negative ? RELATION_OF(right->magnitude, left->magnitude)
                             : RELATION_OF(left->magnitude, right->magnitude);
}

static enum tine_relation order_texts(struct span left, struct span right) {
    int order = memcmp(left.start, right.start, MIN(left.size, right.size));
    return order != 0 ? RELATION_OF(order, 0) : RELATION_OF(left.size, right.size);
}

enum tine_relation operand_order(const struct operand *left, const struct operand *right) {
    if (operand_is_text(left) && operand_is_text(right)) {
        if (left->size_with_nuls > 0 || right->size_with_nuls > 0) {
            return order_texts(operand_text(left), operand_text(right));
        }
        int order = strcmp(left->address, right->address);
        return RELATION_OF(order, 0);
    }
    if (operand_is_address(left) || (operand_is_integer(left) && operand_is_integer(right))) {
        return order_integers(left, right);
    }
    if (__builtin_isunordered(left->number, right->number) || left->imaginary != right->imaginary) {
        return TINE_UNORDERED;
    }
    return RELATION_OF(left->number, right->number);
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
static void spell_real(char text[LONGEST_NUMBER], long double number, enum tine_value_kind kind) {
    for (int digits = FLT_DIG; digits <= LDBL_DECIMAL_DIG; digits++) {
        snprintf(text, LONGEST_NUMBER, "%.*Lg", digits, number);
        if (read_real(text, kind) == number) {
            break;
        }
    }
}

static void print_real(struct draft *draft, const struct operand *operand) {
    char text[LONGEST_NUMBER];
    spell_real(text, operand->number, operand->kind);
    draft_add(draft, "%s", text);
    if (operand->is_complex) {
        spell_real(text, operand->imaginary, operand->kind);
        draft_add(draft, "%s%si", *text == '-' ? "" : "+", text);
    }
}

static bool are_spelled_alike(long double left, enum tine_value_kind left_kind, long double right,
                              enum tine_value_kind right_kind) {
    char texts[2][LONGEST_NUMBER];
    spell_real(texts[0], left, left_kind);
    spell_real(texts[1], right, right_kind);
    return left != right && strcmp(texts[0], texts[1]) == 0;
}

static bool is_real(const struct operand *operand) {
    return !operand_is_integer(operand) && !operand_is_address(operand);
}

/* The float nearest to 0.3 is spelled as the double is, until it is taken for a double. */
void operands_tell_apart(struct operand *left, struct operand *right) {
    if (is_real(left) && is_real(right) &&
        (are_spelled_alike(left->number, left->kind, right->number, right->kind) ||
         are_spelled_alike(left->imaginary, left->kind, right->imaginary, right->kind))) {
        left->kind = right->kind = MAX(left->kind, right->kind);
    }
}

static bool has_hex(struct span text) {
    for (size_t i = 0; i + 1 < text.size; i++) {
        bool starts_word =
            i == 0 || !(isalnum((unsigned char)text.start[i - 1]) || text.start[i - 1] == '_');
        if (starts_word && strncasecmp(text.start + i, "0x", 2) == 0) {
            return true;
        }
    }
    return false;
}

void operands_follow_source(tine_site site, struct operand *left, struct operand *right) {
    struct span first = site_argument(site, 0);
    struct span second = site_argument(site, 1);
    left->shows_hex = right->shows_hex = has_hex(first) || has_hex(second);
    left->is_errno = right->is_errno = span_is(first, "errno") || span_is(second, "errno");
}

void errno_explain(struct draft *draft, int error) {
    if (error_name(error)) {
        draft_add(draft, "\n  errno = %s (%s)", error_name(error), strerror(error));
    }
}

static void print_integer(struct draft *draft, const struct operand *operand) {
    const char *sign = operand->is_negative ? "-" : "";
    const char *name = operand->is_errno && operand->magnitude <= INT_MAX && !operand->is_negative
                           ? error_name((int)operand->magnitude)
                           : NULL;
    if (name) {
        draft_add(draft, "%s", name);
        return;
    }
    draft_add(draft, "%s", sign);
    print_digits(draft, operand->magnitude);
    if (operand->shows_hex && operand->magnitude <= UINT64_MAX) {
        draft_add(draft, " (%s0x%" PRIx64 ")", sign, (uint64_t)operand->magnitude);
    }
}

void operand_print(struct draft *draft, const struct operand *operand) {
    if (operand_is_integer(operand)) {
        print_integer(draft, operand);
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
    bool is_hex_literal = operand->shows_hex && isdigit((unsigned char)*argument.start) &&
                          !memchr(argument.start, ' ', argument.size);
    if (is_hex_literal || span_is(argument, draft->text + value_start)) {
        draft->size = line_start;
        draft->text[line_start] = '\0';
    }
}
