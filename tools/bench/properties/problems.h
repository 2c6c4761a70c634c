/* False properties, with their smallest examples. hypothesis_problems.py has the same. */
#ifndef TOOLS_BENCH_PROPERTIES_PROBLEMS_H
#define TOOLS_BENCH_PROPERTIES_PROBLEMS_H

#include <stdbool.h>
#include <stddef.h>

struct problem {
    const char *name;
    /* Draws an example, adds it to `shown`, and tells whether the property holds for it. */
    bool (*holds)(void);
    const char *smallest; /* a POSIX extended regular expression */
};

enum {
    SHOWN_CAPACITY = 4096
};

extern char shown[SHOWN_CAPACITY];

/* The problems of the shrinking challenge, https://github.com/jlink/shrinking-challenge. Then
 * others. Each list ends with a NULL name. */
extern const struct problem challenge_problems[];
extern const struct problem other_problems[];

bool problem_is_solved(const struct problem *problem, const char *example);

#endif
