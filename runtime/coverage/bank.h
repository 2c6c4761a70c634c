/* Holds the counts of rewound cases, in shared memory, so that no later case can lose them. */
#ifndef RUNTIME_COVERAGE_BANK_H
#define RUNTIME_COVERAGE_BANK_H

#include "runtime/support/buffer.h"

#include <stdbool.h>
#include <stdint.h>

struct count_array {
    int64_t *values;
    size_t count;
};

void count_array_zero(const struct count_array *array);

struct bank;

/* For those arrays, which must outlive it. NULL if there is no memory. */
struct bank *bank_open(const struct buffer *arrays);
void bank_close(struct bank *bank);

/* These move all counts from the arrays to the bank, and back. */
void bank_deposit(struct bank *bank);
void bank_withdraw(struct bank *bank);

bool bank_is_empty(const struct bank *bank);

#endif
