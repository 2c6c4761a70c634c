/* Backtraces, as bare addresses: the runner gives them names, and only when a case has failed. */
#ifndef RUNTIME_CASE_TRACE_H
#define RUNTIME_CASE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DEEPEST_TRACE = 64
};

struct trace {
    volatile size_t count;
    bool after_signal; /* leave out the handler's own frames */
    uintptr_t addresses[DEEPEST_TRACE];
};

/* Fills a zeroed trace. If the unwinder faults on a smashed stack, the frames so far are valid. */
void trace_capture(struct trace *trace);

/* Writes the frames as a journal entry holds them, without the harness's. */
void trace_describe(char *out, size_t size, const struct trace *trace);

/* Leaves out the frames of a library that stands in for users' framework. */
void trace_hide(uintptr_t base);

/* Whether the address lies in a loaded object. */
bool trace_is_code(uintptr_t address);

#endif
