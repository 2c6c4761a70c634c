/* Without debug info, a binary knows a source by its bare name. Of several with that name, such as
 * main.c, the objects that it was linked from may tell which is meant. */
#ifndef HARNESS_COLLECT_NAMESAKES_H
#define HARNESS_COLLECT_NAMESAKES_H

#include "harness/settings/settings.h"

/* Those of the sources, which share a name, whose objects the binary is seen to hold. */
string_list namesakes_linked(const struct settings *settings, const char *binary,
                             string_list sources);

#endif
