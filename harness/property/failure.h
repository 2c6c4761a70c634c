/* An example that has failed, and how. */
#ifndef HARNESS_PROPERTY_FAILURE_H
#define HARNESS_PROPERTY_FAILURE_H

#include "harness/property/example.h"
#include "harness/run/driver.h"

/* Zeroed, there is none. */
struct failure {
    struct details *details;
    struct example example;
};

bool attempt_has_failed(const struct attempt_end *end);

/* Takes the attempt's details, in the place of what it held. */
void failure_take(struct failure *failure, struct attempt_end *end);
void failure_dispose(struct failure *failure);

bool failure_is_hang(const struct failure *failure);

/* Whether the attempt has failed in that way and at that place, whatever the values. */
bool failure_recurs(const struct failure *failure, const struct attempt_end *end);

/* The example's code, which lasts as long as the details. */
const char *failure_code(const struct failure *failure);

/* Gives up the details, with the example, if it drew anything, under that heading. */
struct details *failure_present(struct failure *failure, const char *heading);

#endif
