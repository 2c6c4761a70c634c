/* An assertion's operand, unpacked from struct tine_value. */
#ifndef RUNTIME_ASSERT_OPERAND_H
#define RUNTIME_ASSERT_OPERAND_H

#include "runtime/assert/draft.h"

#include <stdbool.h>
#include <tine/compare.h>

struct operand {
    tine_uint128 magnitude; /* of an integer, or an address */
    long double number;     /* any number, as nearly as fits; no mode flushes these to zero */
    long double imaginary;  /* of a complex number, whose kind is that of its parts */
    const char *address;
    size_t size_with_nuls; /* of a string that holds some; else 0 */
    enum tine_value_kind kind;
    bool is_negative; /* for an integer */
    bool is_complex;
    uint8_t unit_size; /* of a wide string's characters */
    bool may_be_text;  /* a pointer to `unsigned char` or the like */
    bool is_only_text; /* a C++ string, where a `char *` may be meant as an address */
    bool shows_hex;
    bool is_errno;
};

/* Consumes the value. */
struct operand operand_from(struct tine_value value);

struct operand operand_at(const struct tine_array *array, size_t index);

bool operand_is_integer(const struct operand *operand);
bool operand_is_address(const struct operand *operand);
bool operand_is_text(const struct operand *operand); /* a string, not NULL or (char *)-1 */
struct span operand_text(const struct operand *operand);

/* Both must be numbers, or both addresses. */
enum tine_relation operand_order(const struct operand *left, const struct operand *right);

/* Has the two printed so that their difference shows. */
void operands_tell_apart(struct operand *left, struct operand *right);

/* Has integers printed as the call's first two arguments suggest: in hex too, or as an errno. */
void operands_follow_source(tine_site site, struct operand *left, struct operand *right);

/* Adds a line with its name and meaning, unless it is 0. */
void errno_explain(struct draft *draft, int error);

void operand_print(struct draft *draft, const struct operand *operand);

/* Adds a line "argument = value", unless the argument is the value as it was typed. */
void operand_explain(struct draft *draft, tine_site site, int index, const struct operand *operand);

#endif
