/* Runs users' code at collection, in a host, to learn what only that code knows. */
#ifndef HARNESS_RUN_PROBE_H
#define HARNESS_RUN_PROBE_H

#include "harness/collect/providers.h"
#include "harness/settings/settings.h"

/* A table_lister. */
void probe_table(const struct settings *settings, struct table *table);

/* A program_lister. */
void probe_programs(const struct settings *settings, const module_list *suites);

/* May start an executable's host ahead of its listing, to load while the runner reads the others.
 */
void probe_prepare(const struct settings *settings, const struct module *suite);

#endif
