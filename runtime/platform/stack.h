#ifndef RUNTIME_PLATFORM_STACK_H
#define RUNTIME_PLATFORM_STACK_H

#include <stdbool.h>

/* Whether the address is that of a local variable of a function that this thread is in. */
bool stack_holds(const void *address);

#endif
