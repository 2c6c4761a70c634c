/* The project's programs and shared objects that a suite may start or load, as far as it names
 * them. Their code is tested too, though the suite is not linked with it. */
#ifndef HARNESS_COLLECT_COMPANIONS_H
#define HARNESS_COLLECT_COMPANIONS_H

#include "harness/collect/reading.h"

/* Notes those that a binary's strings name, if it can start or load anything. */
void companions_note(const struct reading *reading);

/* Those, and the ones that its commands and their scripts name. All paths are absolute. */
string_list companions_of(const struct settings *settings, const struct module *suite);

#endif
