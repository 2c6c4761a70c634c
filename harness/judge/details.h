/* All that there is to tell of a case or a stage beyond its outcome. A quiet pass has none. */
#ifndef HARNESS_JUDGE_DETAILS_H
#define HARNESS_JUDGE_DETAILS_H

#include "harness/collect/model.h"
#include "runtime/protocol/phases.h"

struct details {
    struct arena arena;
    LIST(struct tine_finding) findings;
    string_list listed;      /* from ENTRY_LISTED */
    const char *unshareable; /* from ENTRY_UNSHAREABLE */
    struct tine_text out;
    struct tine_text err;
    const char *tmp_path;
    const char *reason;
    size_t tried; /* as in struct tine_result */
    const char *tried_unit;
};

struct details *details_new(void);
void details_free(struct details *details);

/* Keeps the details until the run ends. */
struct details *details_keep(struct details *details);

/* Returns the new finding, valid until the next is added. */
PRINTF_LIKE(5, 6)
struct tine_finding *details_add(struct details *details, enum tine_finding_kind kind,
                                 enum tine_phase phase, const char *subject, const char *format,
                                 ...);

void details_add_output(struct details *details, struct tine_text out, struct tine_text err);

/* Appends the findings and output of `lasting_details`, which must be kept. */
void details_merge(struct details *details, const struct details *lasting_details);

/* The first finding of that kind, or the first that fails; NULL if there is none. */
struct tine_finding *details_find(const struct details *details, enum tine_finding_kind kind);
struct tine_finding *details_first_failure(const struct details *details);

#endif
