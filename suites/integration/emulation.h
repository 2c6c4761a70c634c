#ifndef SUITES_INTEGRATION_EMULATION_H
#define SUITES_INTEGRATION_EMULATION_H

#include <stdbool.h>
#include <stdlib.h>

/* Whether `make matrix` runs these tests under qemu-user. */
static inline bool is_emulated(void) {
    return getenv("TINE_IS_EMULATED") != NULL;
}

#endif
