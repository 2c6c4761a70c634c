#include "harness/collect/labels.h"

#include "harness/collect/markers.h"

void labels_add(marker_list *labels, const struct settings *settings, const char *name) {
    struct tine_marker *marker = ARENA_NEW(lasting, struct tine_marker);
    *marker = (struct tine_marker){.name = name, .place = NOWHERE};
    LIST_ADD(lasting, labels, marker);
    markers_admit(settings, name);
}
