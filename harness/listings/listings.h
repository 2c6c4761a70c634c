/* What --markers, --fixtures and --setup-plan print. Each returns the exit status. */
#ifndef HARNESS_LISTINGS_LISTINGS_H
#define HARNESS_LISTINGS_LISTINGS_H

#include "harness/collect/collect.h"
#include "harness/plan/plan.h"

enum tine_exit list_markers(const struct settings *settings);
enum tine_exit list_fixtures(const struct collection *collection);
enum tine_exit list_setup_plan(const struct plan *plan);

/* Prints the text, made visible, and disposes of it. */
enum tine_exit listing_print(struct buffer *text);

#endif
