#include "runtime/coverage/bank.h"
#include "runtime/support/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>

struct bank {
    size_t size;
    const struct count_array *begin;
    const struct count_array *end;
    atomic_bool holds_counts;
    int64_t sums[];
};

/* Pages that hold only zeros stay shared with the parent. ASan would refuse memset(), since the
 * arrays of clang's take in their red zones. */
void count_array_zero(const struct count_array *array) {
    for (size_t i = 0; i < array->count; i++) {
        if (array->values[i] != 0) {
            array->values[i] = 0;
        }
    }
}

struct bank *bank_open(const struct buffer *arrays) {
    const struct count_array *begin = (const void *)arrays->bytes;
    const struct count_array *end = (const void *)(arrays->bytes + arrays->size);
    size_t size = sizeof(struct bank);
    for (const struct count_array *array = begin; array < end; array++) {
        size += array->count * sizeof *array->values;
    }
    struct bank *bank = memory_map(size, MAP_SHARED);
    if (!bank) {
        return NULL;
    }
    *bank = (struct bank){.size = size, .begin = begin, .end = end};
    return bank;
}

void bank_close(struct bank *bank) {
    munmap(bank, bank->size);
}

/* Most counts are zero, and their pages are left untouched. */
static void move(int64_t *to, int64_t *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (from[i] != 0) {
            to[i] += from[i];
            from[i] = 0;
        }
    }
}

void bank_deposit(struct bank *bank) {
    int64_t *sums = bank->sums;
    atomic_store(&bank->holds_counts, true);
    for (const struct count_array *array = bank->begin; array < bank->end; array++) {
        move(sums, array->values, array->count);
        sums += array->count;
    }
}

/* A case and its children may all come for them. */
void bank_withdraw(struct bank *bank) {
    if (!atomic_exchange(&bank->holds_counts, false)) {
        return;
    }
    int64_t *sums = bank->sums;
    for (const struct count_array *array = bank->begin; array < bank->end; array++) {
        move(array->values, sums, array->count);
        sums += array->count;
    }
}

bool bank_is_empty(const struct bank *bank) {
    return !atomic_load(&bank->holds_counts);
}
