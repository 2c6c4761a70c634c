/* For processors that cannot rewind. */
#include "runtime/platform/rewind.h"

#include <stddef.h>

static bool has_tried;

void rewind_repeat(rewind_case *run, rewind_next *next, const void *context) {
    (void)next;
    has_tried = true;
    run(context, 0);
}

bool rewind_is_armed(void) {
    return false;
}

bool rewind_has_printed(void) {
    return false;
}

void rewind_overlook(void (*function)(void *), void *argument) {
    function(argument);
}

const char *rewind_obstacle(void) {
    return has_tried ? "no support on this processor" : NULL;
}
