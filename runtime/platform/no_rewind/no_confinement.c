#include "runtime/platform/confinement.h"

bool confinement_prepare(void) {
    return false;
}

void confinement_switch(bool is_on) {
    (void)is_on;
}

bool confinement_dispose(void) {
    return true;
}
