/* Labels: markers that come from a framework or a build system, and need no registering. */
#ifndef HARNESS_COLLECT_LABELS_H
#define HARNESS_COLLECT_LABELS_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

/* The name must last. */
void labels_add(marker_list *labels, const struct settings *settings, const char *name);

#endif
