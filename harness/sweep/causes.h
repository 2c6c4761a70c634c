/* Trials that went wrong, gathered by what went wrong and where. */
#ifndef HARNESS_SWEEP_CAUSES_H
#define HARNESS_SWEEP_CAUSES_H

#include "harness/judge/details.h"
#include "harness/sweep/trials.h"

struct cause {
    uint64_t key;
    size_t count;
    const struct trial *first; /* the one with the lowest call */
    struct details *details;   /* of that one */
};

typedef LIST(struct cause) cause_list;

/* The details must hold a failure. If they are kept, `*details` becomes those to free instead. */
void causes_add(cause_list *causes, struct sweep_log *log, const struct sweep_scope *scope,
                const struct trial *trial, struct details **details);

/* Each adds the causes to a case's details, and is done with theirs. */
void causes_report(struct details *out, cause_list causes, struct sweep_log *log,
                   const struct sweep_scope *scope);
void causes_warn(struct details *out, cause_list causes);

#endif
