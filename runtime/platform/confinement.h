/* Makes sure that loading a file changes nothing but private memory, so that it can be done again
 * at no risk. Where that is not available, confinement_prepare() fails. */
#ifndef RUNTIME_PLATFORM_CONFINEMENT_H
#define RUNTIME_PLATFORM_CONFINEMENT_H

#include <stdbool.h>

bool confinement_prepare(void);

/* While it is on, any other system call ends the process before it is made. Those of the dynamic
 * linker do not count. Unless it has been prepared, this does nothing. */
void confinement_switch(bool is_on);

bool confinement_dispose(void);

#endif
