/* The data files that a suite is known to read: references, golden files and the like. They count
 * by their stamps, since they may be large. */
#ifndef HARNESS_CACHE_DATA_H
#define HARNESS_CACHE_DATA_H

#include "harness/cache/store.h"
#include "harness/collect/model.h"

struct data_state {
    uint64_t stamp;     /* of them all */
    int64_t changed_at; /* the latest change to any */
    bool is_partial;    /* the suite read more than could be listed */
};

/* Also has --watch follow them. */
struct data_state data_survey(const struct dossier *dossier, const char *root);

/* Adds what the suite and its conftests have read in this run. If it ran whole, forgets the rest.
 */
void data_learn(struct dossier *dossier, const struct module *suite, const char *root,
                bool ran_whole);

#endif
