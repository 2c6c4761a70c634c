#include "runtime/platform/hazards.h"

#include <errno.h>

int hazards_watch(hazard_handler *handler) {
    (void)handler;
    errno = ENOTSUP;
    return -1;
}

void hazards_unwatch(void) {
}

bool hazards_are_watched(void) {
    return false;
}
