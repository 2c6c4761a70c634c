/* A system call of a case, stopped before it is made, and what a rule decides about it. */
#ifndef RUNTIME_PLATFORM_REWIND_TRAP_H
#define RUNTIME_PLATFORM_REWIND_TRAP_H

#include "runtime/platform/rewind/machine.h"

struct trap {
    struct call call;
    long result;
};

enum ruling {
    REFUSED, /* it has not been made, and the process is to end with this case */
    PASSED,  /* the case may make it */
    ANSWERED /* the rule has made it, or stood in for it, and set the result */
};

typedef enum ruling rule_function(struct trap *trap);

#endif
