/* In an executable, libc's own calls of malloc() reach a malloc() that the program defines. For a
 * suite they do only if its host has loaded that definition first. */
#ifndef HARNESS_COLLECT_PRELOADS_H
#define HARNESS_COLLECT_PRELOADS_H

#include "harness/collect/reading.h"

/* Notes which of the file and its libraries define something that libc itself must see. */
void preloads_read(struct reading *reading);

#endif
