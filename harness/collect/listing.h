/* The tests of a program, from the listing that its `main` gave. */
#ifndef HARNESS_COLLECT_LISTING_H
#define HARNESS_COLLECT_LISTING_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

/* Why the adapter has given up, or NULL. */
const char *listing_obstacle(const string_list *lines);

/* Adds them to the suite's tests, and their labels to the known markers. */
void listing_read(struct module *suite, const struct settings *settings, const string_list *lines);

#endif
