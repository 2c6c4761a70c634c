#include "harness/select/order.h"

#include "harness/collect/model.h"
#include "runtime/support/clock.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <stdlib.h>

typedef const struct tine_case *case_ref;

size_t order_suite_size(const case_ref *cases, size_t count) {
    const char *suite = cases[0]->suite;
    size_t size = 1;
    while (size < count && (cases[size]->suite == suite || text_equal(cases[size]->suite, suite))) {
        size++;
    }
    return size;
}

/* Cases that go to one shard. */
struct load {
    case_ref *cases;
    size_t count;
    size_t suite_start;
    double weight;
};

static int by_suite_and_id(const void *left_load, const void *right_load) {
    const struct load *left = left_load;
    const struct load *right = right_load;
    if (left->suite_start != right->suite_start) {
        return left->suite_start < right->suite_start ? -1 : 1;
    }
    return strcmp(left->cases[0]->id, right->cases[0]->id);
}

static int heaviest_first(const void *left_load, const void *right_load) {
    const struct load *left = left_load;
    const struct load *right = right_load;
    if (left->weight != right->weight) {
        return left->weight > right->weight ? -1 : 1;
    }
    return by_suite_and_id(left, right);
}

static double mean_of_known(const double *seconds, size_t count) {
    /* Whole nanoseconds add up alike in any order. */
    uint64_t sum = 0;
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        sum += seconds[i] > 0 ? (uint64_t)(seconds[i] * SECOND) + 1 : 0;
        known += seconds[i] > 0;
    }
    return known > 0 ? clock_seconds((int64_t)(sum / known)) : 0;
}

/* A case weighs its time; where no time is known, all weigh alike. Returns how many loads. */
static size_t weigh(struct load *loads, case_ref *cases, size_t count, const double *seconds) {
    double mean = mean_of_known(seconds, count);
    double usual = mean > 0 ? mean : 1;
    struct load *load = loads;
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = start + order_suite_size(cases + start, count - start);
        for (size_t at = start; at < end; load++) {
            *load =
                (struct load){cases + at, cases_that_go_together(cases + at, end - at), start, 0};
            for (size_t i = 0; i < load->count; i++, at++) {
                load->weight += seconds[at] > 0 ? seconds[at] : usual;
            }
        }
    }
    return (size_t)(load - loads);
}

/* The heaviest load that is left goes to the shard that has least so far. */
static void deal(struct load *loads, size_t count, struct shard shard) {
    qsort(loads, count, sizeof *loads, heaviest_first);
    size_t used = shard.count < count ? shard.count : count;
    double *totals = memory_new(used, sizeof *totals);
    for (size_t i = 0; i < count; i++) {
        size_t lightest = 0;
        for (size_t k = 1; k < used; k++) {
            lightest = totals[k] < totals[lightest] ? k : lightest;
        }
        totals[lightest] += loads[i].weight;
        for (size_t k = 0; lightest != shard.number - 1 && k < loads[i].count; k++) {
            loads[i].cases[k] = NULL;
        }
    }
    free(totals);
}

size_t order_shard(case_ref *cases, size_t count, struct shard shard, const double *seconds) {
    struct load *loads = memory_new(count, sizeof *loads);
    deal(loads, weigh(loads, cases, count, seconds), shard);
    free(loads);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (cases[i]) {
            cases[kept++] = cases[i];
        }
    }
    return kept;
}

/* A case's place in the shuffled order. It depends on the seed and the id alone, so a seed gives
 * the same order again when fewer cases are selected. */
struct ticket {
    uint64_t suite_draw;
    size_t suite_start;
    uint64_t case_draw;
    case_ref test;
};

static int compare_tickets(const void *left_ticket, const void *right_ticket) {
    const struct ticket *left = left_ticket;
    const struct ticket *right = right_ticket;
    if (left->suite_draw != right->suite_draw) {
        return left->suite_draw < right->suite_draw ? -1 : 1;
    }
    if (left->suite_start != right->suite_start) {
        return left->suite_start < right->suite_start ? -1 : 1;
    }
    return ORDER_OF(left->case_draw, right->case_draw);
}

void order_shuffle(case_ref *cases, size_t count, uint64_t seed) {
    struct ticket *tickets = memory_new(count, sizeof *tickets);
    for (size_t start = 0, end = 0; start < count; start = end) {
        end = start + order_suite_size(cases + start, count - start);
        size_t suite_size = strlen(cases[start]->suite);
        uint64_t suite_draw = hash_bytes(seed, cases[start]->suite, suite_size);
        for (size_t i = start; i < end; i++) {
            const char *local_id = cases[i]->id + suite_size;
            uint64_t case_draw = hash_bytes(seed, local_id, strlen(local_id));
            tickets[i] = (struct ticket){suite_draw, start, case_draw, cases[i]};
        }
    }
    qsort(tickets, count, sizeof *tickets, compare_tickets);
    for (size_t i = 0; i < count; i++) {
        cases[i] = tickets[i].test;
    }
    free(tickets);
}
