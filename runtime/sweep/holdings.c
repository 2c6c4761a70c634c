#include "runtime/sweep/holdings.h"

#include "runtime/platform/objects.h"
#include "runtime/platform/processor.h"
#include "runtime/support/memory.h"

#include <pthread.h>
#include <unwind.h>

enum {
    /* Frames that lie further off are on a stack of their own. */
    LARGEST_FRAMES = 8 << 20
};

struct search {
    uintptr_t tine; /* its base, while its own frames are being passed; then 0 */
    size_t frames_to_pass;
};

static pthread_t bodys_thread;
static uintptr_t frames_end;
static uintptr_t frames_start; /* 0 until they are found */

/* Only the leak checker reads these. */
static volatile uintptr_t registers[MOST_PRESERVED_REGISTERS];
static uintptr_t *volatile copies[2];

void holdings_begin(const void *top) {
    bodys_thread = pthread_self();
    frames_end = (uintptr_t)top;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument) {
    struct search *search = argument;
    if (search->tine && object_place_of(_Unwind_GetIP(context) - 1).base == search->tine) {
        return _URC_NO_REASON;
    }
    search->tine = 0;
    if (search->frames_to_pass-- > 0) {
        return _URC_NO_REASON;
    }
    frames_start = _Unwind_GetCFA(context);
    for (size_t i = 0; processor_preserved_registers[i] >= 0; i++) {
        registers[i] = _Unwind_GetGR(context, processor_preserved_registers[i]);
    }
    return _URC_END_OF_STACK;
}

/* Frames hold a sanitizer's red zones, so no checked function may read them. */
static __attribute__((no_sanitize("address"))) uintptr_t *copy_frames(void) {
    size_t count = (frames_end - frames_start) / sizeof(uintptr_t);
    uintptr_t *copy = memory_new(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = ((const volatile uintptr_t *)frames_start)[i];
    }
    return copy;
}

void holdings_take(size_t library_depth) {
    if (!pthread_equal(pthread_self(), bodys_thread)) {
        return;
    }
    struct search search = {object_place_of((uintptr_t)holdings_take).base, library_depth};
    _Unwind_Backtrace(visit_frame, &search);
    if (frames_end - frames_start > LARGEST_FRAMES) {
        frames_start = 0;
    }
    copies[0] = frames_start ? copy_frames() : NULL;
}

void holdings_take_again(void) {
    copies[1] = frames_start ? copy_frames() : NULL;
}
