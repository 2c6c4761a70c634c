/* The calls that this process's stubs have had, in order. Adding one needs no malloc, so it is safe
 * from any thread or signal handler. */
#ifndef RUNTIME_MOCK_CALL_LOG_H
#define RUNTIME_MOCK_CALL_LOG_H

#include "runtime/assert/datum.h"
#include "runtime/platform/call_frame.h"

enum {
    MOST_PARAMETERS = 32,
    SNAPSHOT_SIZE = 1024
};

/* A function as one stub stands in for it. */
struct callee {
    const char *name;
    const struct data_type *type;
    struct call_shape result;
    struct call_shape parameters[MOST_PARAMETERS];
};

struct call_argument {
    struct datum datum;
    struct span snapshot; /* of what a pointer led to when the call was made */
};

struct call {
    const struct callee *callee;
    uintptr_t return_address;
    struct call_argument arguments[];
};

/* Ends the case if the function's type is one whose calls cannot be read. */
void callee_describe(struct callee *callee, tine_site site);

/* Keeps the log until the scope ends. */
void call_log_open(tine_site site);

/* Reads a call's arguments, and adds it. NULL if the log is full. */
const struct call *call_log_add(const struct callee *callee, struct call_frame *frame);

size_t call_log_count(void);
bool call_log_is_full(void);

/* NULL if another thread is still adding it. */
const struct call *call_log_at(size_t index);

#endif
