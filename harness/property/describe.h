/* An example as users read it. */
#ifndef HARNESS_PROPERTY_DESCRIBE_H
#define HARNESS_PROPERTY_DESCRIBE_H

#include "harness/property/example.h"

/* Appends a line `label = value` for each draw, with a newline before it. */
void example_describe(struct buffer *out, const struct example *example);

#endif
