#include "runtime/platform/signals.h"

#include <stdio.h>
#include <string.h>

void signal_describe(char out[SIGNAL_NAME_SIZE], int signal) {
    const char *name = sigabbrev_np(signal);
    if (name) {
        snprintf(out, SIGNAL_NAME_SIZE, "SIG%s (%s)", name, sigdescr_np(signal));
    } else {
        snprintf(out, SIGNAL_NAME_SIZE, "signal %d", signal);
    }
}

const char *signal_abbreviation(int signal) {
    const char *name = sigabbrev_np(signal);
    return name ? name : "?";
}
