/* What the runner has found out about calls that go past a mock. Each finding is the function's
 * name, these flags, and the cause with its cure. */
#ifndef RUNTIME_PROTOCOL_BYPASS_H
#define RUNTIME_PROTOCOL_BYPASS_H

enum bypass_flags {
    BYPASS_IF_DEFINED = 1,   /* it holds if the test's name for the function leads to one */
    BYPASS_IF_UNDEFINED = 2, /* and if it does not */
    BYPASS_SPOILS_COUNTS = 4 /* else it matters only to a mock that has had no call */
};

#endif
