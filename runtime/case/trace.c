#include "runtime/case/trace.h"

#include "runtime/platform/objects.h"
#include "runtime/support/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <unwind.h>

enum {
    MOST_HIDDEN = 8
};

static uintptr_t hidden[MOST_HIDDEN];
static size_t hidden_count;

/* The unwinder is linked in, so that a crash needs neither dlopen nor malloc. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct trace *trace = argument;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (trace->after_signal && !was_interrupted) {
        return _URC_NO_REASON;
    }
    trace->after_signal = false;
    /* A return address belongs to the line after the call. */
    trace->addresses[trace->count] = was_interrupted ? address : address - 1;
    return ++trace->count < DEEPEST_TRACE ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void trace_capture(struct trace *trace) {
    _Unwind_Backtrace(add_frame, trace);
}

bool trace_is_code(uintptr_t address) {
    return object_place_of(address).path != NULL;
}

void trace_hide(uintptr_t base) {
    if (hidden_count < COUNT_OF(hidden)) {
        hidden[hidden_count++] = base;
    }
}

static bool is_hidden(uintptr_t base) {
    for (size_t i = 0; i < hidden_count; i++) {
        if (hidden[i] == base) {
            return true;
        }
    }
    return false;
}

/* Below the harness's outermost frame there is only the start of the host. */
static size_t count_wanted(const struct trace *trace, uintptr_t harness) {
    size_t outermost = trace->count;
    for (size_t i = 0; i < trace->count; i++) {
        struct object_place object = object_place_of(trace->addresses[i]);
        if (object.path && object.base == harness) {
            outermost = i;
        } else if (object.path && !*object.path) {
            return outermost;
        }
    }
    return trace->count;
}

void trace_describe(char *out, size_t size, const struct trace *trace) {
    uintptr_t harness = object_place_of((uintptr_t)trace_describe).base;
    size_t used = 0;
    out[0] = '\0';
    size_t count = count_wanted(trace, harness);
    for (size_t i = 0; i < count; i++) {
        struct object_place object = object_place_of(trace->addresses[i]);
        if (!object.path || object.base == harness || is_hidden(object.base)) {
            continue;
        }
        int length = snprintf(out + used, size - used, "%" PRIxPTR " %s\n",
                              trace->addresses[i] - object.base, object.path);
        if (length < 0 || (size_t)length >= size - used) {
            out[used] = '\0';
            return;
        }
        used += (size_t)length;
    }
}
