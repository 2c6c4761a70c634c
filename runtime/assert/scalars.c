/* The operands of a comparison in unoptimised C, which arrive as variable arguments. */
#include "runtime/assert/site.h"

#include <limits.h>
#include <tine.h>

/* NOLINTBEGIN(bugprone-branch-clone): the branches read different types */
static struct tine_value take_scalar(tine_site site, int kind, va_list *arguments) {
    switch (kind) {
    case TINE_SIGNED:
    case TINE_UNSIGNED:
        return tine_value_of(kind, va_arg(*arguments, unsigned long long));
    case TINE_SIGNED_128:
        return tine_signed_128(va_arg(*arguments, tine_int128));
    case TINE_UNSIGNED_128:
        return tine_unsigned_128(va_arg(*arguments, tine_uint128));
    case TINE_FLOAT:
        return tine_float((float)va_arg(*arguments, long double));
    case TINE_DOUBLE:
        return tine_double(va_arg(*arguments, double));
    case TINE_LONG_DOUBLE:
        return tine_long_double(va_arg(*arguments, long double));
    case TINE_COMPLEX_FLOAT:
        return tine_complex_float(va_arg(*arguments, tine_cfloat));
    case TINE_COMPLEX_DOUBLE:
        return tine_complex_double(va_arg(*arguments, tine_cdouble));
    case TINE_COMPLEX_LONG_DOUBLE:
        return tine_complex_long_double(va_arg(*arguments, tine_clong_double));
    case TINE_STRING:
    case TINE_BYTE_POINTER:
        return tine_value_of(kind, (uintptr_t)va_arg(*arguments, void *));
    case TINE_OTHER_CLASS + TINE_POINTER_CLASS:
        return tine_pointer(va_arg(*arguments, void *));
    default:
        site_misuse(site, TINE_WRONG_OPERAND);
    }
}
/* NOLINTEND(bugprone-branch-clone) */

int tine_compare_scalars(tine_site site, int relation_and_kinds, ...) {
    int relation = relation_and_kinds & UCHAR_MAX;
    va_list arguments;
    va_start(arguments, relation_and_kinds);
    struct tine_value left = take_scalar(site, relation_and_kinds >> 8 & UCHAR_MAX, &arguments);
    struct tine_value right = take_scalar(site, relation_and_kinds >> 16, &arguments);
    va_end(arguments);
    return tine_conclude(site, tine_expect_order(site, relation, left, right));
}
