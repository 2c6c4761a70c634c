/* Which branches of a source's #ifs are compiled, as far as the platform alone decides. */
#ifndef HARNESS_COLLECT_CONDITIONS_H
#define HARNESS_COLLECT_CONDITIONS_H

#include <stdbool.h>

/* In this order, so that "and" is the least of two and "or" the greatest. */
enum truth {
    TRUTH_NEVER = -1,
    TRUTH_UNKNOWN,
    TRUTH_ALWAYS
};

enum {
    DEEPEST_CONDITION = 64
};

/* Zeroed, it stands at the top of a file. */
struct conditions {
    int depth;
    struct branch {
        enum truth is_taken;
        enum truth was_any_taken; /* this one, or one before it */
    } open[DEEPEST_CONDITION];
};

/* Takes each directive in turn, from its word on. An include guard counts as true. */
void conditions_read(struct conditions *conditions, const char *word, bool is_guard);

/* How many of the open #ifs the platform leaves undecided. */
int conditions_undecided(const struct conditions *conditions);

/* Whether what follows the latest directive is compiled. */
enum truth conditions_truth(const struct conditions *conditions);

#endif
