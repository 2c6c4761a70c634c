/* An assertion's operand, with enough of its type to compare and print it. */
#ifndef TINE_INTERNAL_VALUE_H
#define TINE_INTERNAL_VALUE_H

#include <tine/internal/macros.h>

/* Built suites hold these numbers, so a new kind goes at the end. */
enum tine_value_kind {
    TINE_SIGNED,
    TINE_UNSIGNED,
    TINE_FLOAT, /* not widened, which might flush a subnormal one to zero */
    TINE_DOUBLE,
    TINE_POINTER,
    TINE_STRING,
    TINE_LONG_DOUBLE,  /* in these four `bits` points to a copy, which the comparison frees */
    TINE_SIZED_STRING, /* a struct tine_sized_string */
    TINE_SIGNED_128,
    TINE_UNSIGNED_128,
    TINE_BYTE_POINTER,  /* to `unsigned char` or the like, which may be text or not */
    TINE_STRING_OBJECT, /* the text of a C++ string, which never stands for its address */
    TINE_HALF,          /* a _Float16 in an array; one by itself becomes a float */
    TINE_COMPLEX_FLOAT, /* these three are copies too */
    TINE_COMPLEX_DOUBLE,
    TINE_COMPLEX_LONG_DOUBLE,
    TINE_STRING_16, /* in C++, a pointer to wide characters */
    TINE_STRING_32
};

/* TINE_KIND gives any other type this, plus its class by __builtin_classify_type. */
enum {
    TINE_OTHER_CLASS = 64,
    TINE_POINTER_CLASS = 5
};

/* Small enough to travel in registers. */
struct tine_value {
    uint64_t bits;
    enum tine_value_kind kind;
};

/* A C++ string that its first NUL does not end, or a wide one. */
struct tine_sized_string {
    const char *bytes;
    size_t size; /* in characters */
    size_t unit_size;
};

TINE_API struct tine_value tine_boxed(enum tine_value_kind kind, const void *value, size_t size);

TINE_INLINE struct tine_value tine_value_of(enum tine_value_kind kind, uint64_t bits) {
    struct tine_value value = {bits, kind};
    return value;
}

TINE_INLINE struct tine_value tine_signed(long long number) {
    return tine_value_of(TINE_SIGNED, TINE_CAST(uint64_t, number));
}

TINE_INLINE struct tine_value tine_unsigned(unsigned long long number) {
    return tine_value_of(TINE_UNSIGNED, number);
}

TINE_INLINE struct tine_value tine_double(double number) {
    uint64_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    return tine_value_of(TINE_DOUBLE, bits);
}

TINE_INLINE struct tine_value tine_float(float number) {
    uint32_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    return tine_value_of(TINE_FLOAT, bits);
}

TINE_INLINE float tine_as_float(struct tine_value value) {
    uint32_t bits = TINE_CAST(uint32_t, value.bits);
    float number;
    __builtin_memcpy(&number, &bits, sizeof number);
    return number;
}

TINE_INLINE double tine_as_double(struct tine_value value) {
    double number;
    __builtin_memcpy(&number, &value.bits, sizeof number);
    return number;
}

#ifdef __cplusplus
#define TINE_ADDRESS(pointer) reinterpret_cast<uintptr_t>(pointer)
#else
#define TINE_ADDRESS(pointer) ((uintptr_t)(pointer))
#endif

TINE_INLINE struct tine_value tine_byte_pointer(const volatile void *pointer) {
    return tine_value_of(TINE_BYTE_POINTER, TINE_ADDRESS(pointer));
}

TINE_INLINE struct tine_value tine_pointer(const volatile void *pointer) {
    return tine_value_of(TINE_POINTER, TINE_ADDRESS(pointer));
}

TINE_INLINE struct tine_value tine_string(const char *text) {
    return tine_value_of(TINE_STRING, TINE_ADDRESS(text));
}

TINE_INLINE struct tine_value tine_long_double(long double number) {
    return tine_boxed(TINE_LONG_DOUBLE, &number, sizeof number);
}

__extension__ typedef __int128 tine_int128;
__extension__ typedef unsigned __int128 tine_uint128;

TINE_INLINE struct tine_value tine_signed_128(tine_int128 number) {
    return tine_boxed(TINE_SIGNED_128, &number, sizeof number);
}

TINE_INLINE struct tine_value tine_unsigned_128(tine_uint128 number) {
    return tine_boxed(TINE_UNSIGNED_128, &number, sizeof number);
}

__extension__ typedef _Complex float tine_cfloat;
__extension__ typedef _Complex double tine_cdouble;
__extension__ typedef _Complex long double tine_clong_double;

TINE_INLINE struct tine_value tine_complex_float(tine_cfloat number) {
    return tine_boxed(TINE_COMPLEX_FLOAT, &number, sizeof number);
}

TINE_INLINE struct tine_value tine_complex_double(tine_cdouble number) {
    return tine_boxed(TINE_COMPLEX_DOUBLE, &number, sizeof number);
}

TINE_INLINE struct tine_value tine_complex_long_double(tine_clong_double number) {
    return tine_boxed(TINE_COMPLEX_LONG_DOUBLE, &number, sizeof number);
}

#define TINE_WRONG_OPERAND "Tine takes numbers, pointers, strings; for structs use ASSERT_STRUCT_EQ"
#define TINE_WRONG_ITEMS "Tine compares arrays of numbers or strings; for others use ASSERT_MEM_EQ"

#ifdef __cplusplus
#include <tine/internal/value.hpp>
#else
#pragma GCC system_header

/* Where the compiler lacks _Float16, a type that no operand has. */
/* clang-format off */
#ifdef __FLT16_MAX__
__extension__ typedef _Float16 tine_float16;
#else
typedef struct tine_no_float16 *tine_float16;
#endif

/* A call of it is the one error that a struct gets: what follows it is never compiled. */
TINE_API TINE_NORETURN __attribute__((error(TINE_WRONG_OPERAND))) int tine_wrong_operand(void);

/* `nullptr` is the one other operand that a conditional cannot pair with 0. */
#if __STDC_VERSION__ > 201710L && (__GNUC__ >= 13 || (defined(__clang__) && __clang_major__ >= 16))
#define TINE_CHECKED(operand)                                                                \
    __builtin_choose_expr(TINE_IS_COMPOUND(operand), tine_wrong_operand(),                   \
                          _Generic(operand, __typeof__(nullptr): (void *)0, default: operand))
#define TINE_CLASS(operand) __builtin_classify_type(TINE_CHECKED(operand))
#else
#define TINE_CHECKED(operand) \
    __builtin_choose_expr(TINE_IS_COMPOUND(operand), tine_wrong_operand(), operand)
#define TINE_CLASS __builtin_classify_type
#endif

/* Each token of the macros below is paid for at every assertion, so their types have one each. */
typedef long long tine_llong;
typedef unsigned long long tine_ullong;
typedef long double tine_ldouble;
typedef char *tine_chars;
typedef const char *tine_const_chars;
typedef unsigned char *tine_uchars;
typedef const unsigned char *tine_const_uchars;
typedef signed char *tine_schars;
typedef const signed char *tine_const_schars;

/* The conditional widens integers and bit-fields to `long long`, and decays arrays. */
#define TINE_VALUE(operand)                                                                  \
    __extension__ _Generic(1 ? TINE_CHECKED(operand) : 0LL,                                  \
        tine_llong: tine_signed, tine_ullong: tine_unsigned,                                 \
        tine_int128: tine_signed_128, tine_uint128: tine_unsigned_128,                       \
        tine_float16: tine_float, float: tine_float, double: tine_double,                    \
        tine_ldouble: tine_long_double, tine_cfloat: tine_complex_float,                     \
        tine_cdouble: tine_complex_double, tine_clong_double: tine_complex_long_double,      \
        tine_uchars: tine_byte_pointer, tine_const_uchars: tine_byte_pointer,                \
        tine_schars: tine_byte_pointer, tine_const_schars: tine_byte_pointer,                \
        tine_chars: tine_string, tine_const_chars: tine_string,                              \
        default: tine_pointer)(TINE_CHECKED(operand))

/* The same in two parts, for variable arguments. A float travels as a long double, since making it
 * a double would flush a subnormal one to zero in some modes. The types are listed again, since
 * a macro that served both lists would slow every assertion's compiling. */
#define TINE_KIND(operand)                                                                   \
    _Generic(1 ? TINE_CHECKED(operand) : 0LL,                                                \
        tine_llong: TINE_SIGNED, tine_ullong: TINE_UNSIGNED,                                 \
        tine_int128: TINE_SIGNED_128, tine_uint128: TINE_UNSIGNED_128,                       \
        tine_float16: TINE_FLOAT, float: TINE_FLOAT, double: TINE_DOUBLE,                    \
        tine_ldouble: TINE_LONG_DOUBLE, tine_cfloat: TINE_COMPLEX_FLOAT,                     \
        tine_cdouble: TINE_COMPLEX_DOUBLE, tine_clong_double: TINE_COMPLEX_LONG_DOUBLE,      \
        tine_uchars: TINE_BYTE_POINTER, tine_const_uchars: TINE_BYTE_POINTER,                \
        tine_schars: TINE_BYTE_POINTER, tine_const_schars: TINE_BYTE_POINTER,                \
        tine_chars: TINE_STRING, tine_const_chars: TINE_STRING,                              \
        default: sizeof(char[TINE_OTHER_CLASS + TINE_CLASS(operand)]))
#define TINE_SCALAR(operand)                                                                 \
    1 ? TINE_CHECKED(operand) : _Generic(operand, float: 0.0L, tine_float16: 0.0L, default: 0LL)

/* The operand is not evaluated. Numbers are kept from __typeof__, which refuses a bit-field. */
#define TINE_IS_ARRAY(operand)                                                               \
    TINE_DECAYS(__builtin_choose_expr(                                                       \
        sizeof(char[2 + __builtin_classify_type(operand)]) == 2 + TINE_POINTER_CLASS,        \
        operand, 0))
#define TINE_DECAYS(operand)                                                                 \
    !__builtin_types_compatible_p(__typeof__(operand), __typeof__((void)0, operand))

#define TINE_IS_UNSIGNED_INT(operand) __extension__ _Generic(operand, unsigned: 1, default: 0)

/* The kind of an array's item, which is not evaluated. */
#define TINE_KIND_OR_NONE(item)                                                              \
    __extension__ _Generic(item, char: (char)-1 < 0 ? TINE_SIGNED : TINE_UNSIGNED,           \
        signed char: TINE_SIGNED, short: TINE_SIGNED, int: TINE_SIGNED, long: TINE_SIGNED,   \
        long long: TINE_SIGNED, _Bool: TINE_UNSIGNED, unsigned char: TINE_UNSIGNED,          \
        unsigned short: TINE_UNSIGNED, unsigned: TINE_UNSIGNED,                              \
        unsigned long: TINE_UNSIGNED, unsigned long long: TINE_UNSIGNED,                     \
        float: TINE_FLOAT, double: TINE_DOUBLE, long double: TINE_LONG_DOUBLE,               \
        tine_int128: TINE_SIGNED_128, tine_uint128: TINE_UNSIGNED_128,                       \
        tine_cfloat: TINE_COMPLEX_FLOAT, tine_cdouble: TINE_COMPLEX_DOUBLE,                  \
        tine_clong_double: TINE_COMPLEX_LONG_DOUBLE,                                         \
        tine_float16: TINE_HALF,                                                             \
        default: _Generic(&(item), char **: TINE_STRING, char *const *: TINE_STRING,         \
            const char **: TINE_STRING, const char *const *: TINE_STRING,                    \
            default: TINE_POINTER))
#define TINE_ITEM_KIND(item)                                                                 \
    (TINE_REQUIRE(TINE_KIND_OR_NONE(item) != TINE_POINTER, TINE_WRONG_ITEMS),                \
     TINE_KIND_OR_NONE(item))
/* clang-format on */
#endif

#endif
