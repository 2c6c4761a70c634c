#include "runtime/platform/call_frame.h"

_Static_assert(sizeof(struct call_frame) <= 240 && offsetof(struct call_frame, integers) == 128 &&
                   offsetof(struct call_frame, extra) == 192 &&
                   offsetof(struct call_frame, stack) == 200 &&
                   offsetof(struct call_frame, return_address) == 208,
               "each processor's code knows this layout");

/* Named by the code, which the compiler cannot see. */
__attribute__((used)) void *(*call_handler)(struct thunk *thunk, struct call_frame *frame);
