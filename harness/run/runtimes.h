/* Finds the sanitizers' runtimes that a host must load first: those of the files' own compiler. */
#ifndef HARNESS_RUN_RUNTIMES_H
#define HARNESS_RUN_RUNTIMES_H

#include "harness/harness.h"

#include <stdint.h>

/* Adds paths, or names for the dynamic linker to find. Returns what is wrong, or NULL. */
const char *runtimes_find(string_list *libraries, uint32_t flavour);

#endif
