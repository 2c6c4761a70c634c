/* ASSERT_EQ and its relatives. */
#include "runtime/assert/diff.h"
#include "runtime/assert/operand.h"
#include "runtime/assert/printed.h"
#include "runtime/assert/site.h"
#include "runtime/assert/wide.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <tine.h>

static bool is_zero(const struct operand *operand) {
    return (operand_is_integer(operand) || operand_is_address(operand)) && operand->magnitude == 0;
}

static void read_as_text(tine_site site, struct operand *operand) {
    if (operand->kind != TINE_STRING && !operand->may_be_text && !is_zero(operand)) {
        site_misuse(site, "it takes strings, of any kind of char");
    }
    operand->kind = TINE_STRING;
}

/* A 0 beside a pointer is a null pointer, as it is in C. A `char *` beside an address is one too,
 * and need not be readable; beside NULL its text is worth showing. */
static void adapt(struct operand *operand, const struct operand *other, int relation) {
    bool is_null = operand_is_integer(operand) && is_zero(operand) && operand_is_address(other);
    bool is_address = relation & TINE_BY_ADDRESS || (!operand_is_text(other) && !is_zero(other));
    if (is_null || (operand->kind == TINE_STRING && is_address)) {
        operand->kind = TINE_POINTER;
    }
}

static bool is_char_pointer(const struct operand *operand) {
    return operand->kind == TINE_STRING && !operand->is_only_text;
}

static bool is_order(int relation) {
    return !(relation & TINE_LESS) != !(relation & TINE_GREATER);
}

/* Why the call could as well mean contents as addresses, or NULL. */
static const char *find_ambiguity(int relation, const struct operand *a, const struct operand *b) {
    if (is_order(relation) && is_char_pointer(a) && is_char_pointer(b)) {
        return "it orders two `char *`";
    }
    if ((a->kind == TINE_STRING && b->may_be_text) || (b->kind == TINE_STRING && a->may_be_text)) {
        return "it compares a string with a pointer to another kind of char";
    }
    bool is_by_address = a->kind == TINE_POINTER || b->kind == TINE_POINTER;
    if (relation & TINE_DISTINCT_OBJECTS && is_by_address && a->address && b->address) {
        return "it compares two arrays, or a pointer and a string literal";
    }
    return NULL;
}

static __attribute__((cold, noinline)) void refuse(tine_site site, const char *ambiguity) {
    const char *verb = site_call(site);
    const char *suffix = verb + strlen("ASSERT_");
    site_misuse(site,
                "%s, which could mean their addresses or their contents\n"
                "Write %.6s_PTR_%.2s for addresses, or %.6s_STR_%.2s for texts.",
                ambiguity, verb, suffix, verb, suffix);
}

/* As in ASSERT_NE(size, -1), which is meant as C's test for an error. */
static bool is_against_error_value(tine_site site) {
    struct span actual = span_trimmed(site_argument(site, 0));
    struct span expected = span_trimmed(site_argument(site, 1));
    return actual.size > 0 && islower((unsigned char)*actual.start) && expected.size > 0 &&
           *expected.start == '-';
}

/* C would convert the negative number, and then call the two equal. */
static bool is_converted_to(const struct operand *negative, const struct operand *other,
                            int relation) {
    tine_uint128 sum = negative->magnitude + other->magnitude;
    return operand_is_integer(negative) && operand_is_integer(other) && negative->is_negative &&
           !other->is_negative &&
           ((other->kind == TINE_UNSIGNED && sum == (tine_uint128)UINT64_MAX + 1) ||
            (relation & TINE_HAS_UNSIGNED_INT && sum == (tine_uint128)UINT32_MAX + 1));
}

static void settle_meaning(tine_site site, int relation, struct operand *a, struct operand *b) {
    if (relation & TINE_BY_TEXT) {
        read_as_text(site, a);
        read_as_text(site, b);
        return;
    }
    const char *ambiguity = relation & TINE_BY_ADDRESS ? NULL : find_ambiguity(relation, a, b);
    if (ambiguity) {
        refuse(site, ambiguity);
    }
    if ((relation & TINE_UNEQUAL) == TINE_UNEQUAL && is_converted_to(b, a, relation) &&
        is_against_error_value(site)) {
        site_misuse(site,
                    "an unsigned number differs from a negative one, but C's != says that "
                    "these two do not\nCast one of them to the other's type, as in (size_t)-1.");
    }
    adapt(a, b, relation);
    adapt(b, a, relation);
    if (operand_is_address(a) != operand_is_address(b)) {
        site_misuse(site, "it compares a pointer with a number");
    }
    if ((a->is_complex || b->is_complex) && is_order(relation)) {
        site_misuse(site, "complex numbers have no order");
    }
}

static const char *symbol_of(int relation) {
    switch (relation & (TINE_UNEQUAL | TINE_EQUAL)) {
    case TINE_UNEQUAL:
        return "!=";
    case TINE_LESS:
        return "<";
    case TINE_AT_MOST:
        return "<=";
    case TINE_GREATER:
        return ">";
    case TINE_AT_LEAST:
        return ">=";
    default:
        return "==";
    }
}

/* -1 and NULL are how the system's calls fail. */
static bool is_failed_call(const struct operand *operand) {
    return operand_is_address(operand) ? !operand->address || operand->magnitude == UINTPTR_MAX
                                       : operand->is_negative && operand->magnitude == 1;
}

static __attribute__((noinline)) void explain(tine_site site, int relation, struct operand *left,
                                              struct operand *right) {
    int error = errno;
    operands_tell_apart(left, right);
    operands_follow_source(site, left, right);
    struct draft draft;
    draft_begin(&draft);
    bool are_texts =
        (relation & ~TINE_BY_TEXT) == TINE_EQUAL && operand_is_text(left) && operand_is_text(right);
    if (are_texts && !(diff_is_short(operand_text(left)) && diff_is_short(operand_text(right)))) {
        diff_explain(&draft, (struct diff_side){site_argument(site, 0), operand_text(left)},
                     (struct diff_side){site_argument(site, 1), operand_text(right)});
        tine_report(site, "%s", draft.text);
        return;
    }
    operand_print(&draft, left);
    draft_add(&draft, " %s ", symbol_of(relation));
    operand_print(&draft, right);
    draft_add(&draft, " is false");
    if (are_texts) {
        draft_add(&draft, "; they part at [%zu]",
                  diff_common_prefix(operand_text(left), operand_text(right)));
    }
    operand_explain(&draft, site, 0, left);
    operand_explain(&draft, site, 1, right);
    if (is_failed_call(left)) {
        errno_explain(&draft, error);
    }
    errno = error;
    tine_report(site, "%s", draft.text);
}

static bool is_plain_text(struct tine_value value) {
    return value.kind == TINE_STRING && value.bits != 0 && value.bits != UINTPTR_MAX &&
           printed_size_with_nuls((const char *)(uintptr_t)value.bits) == 0;
}

/* The commonest pass that reaches the runtime, which needs none of the rules above. */
static bool are_equal_texts(int relation, struct tine_value left, struct tine_value right) {
    return (relation & ~TINE_BY_TEXT) == TINE_EQUAL && is_plain_text(left) &&
           is_plain_text(right) &&
           strcmp((const char *)(uintptr_t)left.bits, (const char *)(uintptr_t)right.bits) == 0;
}

int tine_compare(tine_site site, int relation, struct tine_value left, struct tine_value right) {
    if (are_equal_texts(relation, left, right)) {
        return 1;
    }
    struct operand a = operand_from(left);
    struct operand b = operand_from(right);
    settle_meaning(site, relation, &a, &b);
    if (a.unit_size > 1 || b.unit_size > 1) {
        wide_narrow(&a);
        wide_narrow(&b);
    }
    /* NULL comes neither before nor after a text. */
    bool lacks_text = relation & TINE_BY_TEXT && operand_is_text(&a) != operand_is_text(&b);
    if ((lacks_text ? TINE_UNORDERED : operand_order(&a, &b)) & relation) {
        return 1;
    }
    explain(site, relation, &a, &b);
    return 0;
}

void tine_fail_order(tine_site site, int relation, struct tine_value left,
                     struct tine_value right) {
    tine_compare(site, relation, left, right);
    tine_stop(site);
}

void tine_fail_int_order(tine_site site, int relation, int left, int right) {
    tine_fail_order(site, relation, tine_signed(left), tine_signed(right));
}
