#include "runtime/sweep/record.h"

#include "runtime/case/answer.h"
#include "runtime/case/trace.h"
#include "runtime/support/map.h"
#include "runtime/sweep/wrapping.h"

#include <limits.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena memory;
static struct buffer out;
static struct map frames;  /* from an address to its number plus 1 */
static struct map repeats; /* from the hash of a backtrace to how many late calls had it */

static bool flush(void) {
    size_t size = out.size;
    out.size = 0;
    return answer_add(out.bytes, size);
}

static size_t number_of_frame(uintptr_t address) {
    size_t known = (size_t)map_find(&frames, &address, sizeof address);
    if (known > 0) {
        return known - 1;
    }
    char line[PATH_MAX] = "";
    if (!wrapping_is_mocked_by(address)) {
        trace_describe(line, sizeof line, &(struct trace){.count = 1, .addresses = {address}});
    }
    size_t begun = wire_begin(&out, RECORD_FRAME);
    wire_put_string(&out, line);
    wire_end(&out, begun);
    map_add(&memory, &frames, &address, sizeof address, (void *)(frames.count + 1));
    return frames.count - 1;
}

static bool is_sampled(const struct trace *trace) {
    uint64_t site = hash_bytes(0, trace->addresses, trace->count * sizeof *trace->addresses);
    size_t *count = map_find(&repeats, &site, sizeof site);
    if (!count) {
        count = ARENA_NEW(&memory, size_t);
        map_add(&memory, &repeats, &site, sizeof site, count);
    }
    ++*count;
    return (*count & (*count - 1)) == 0;
}

/* An address would keep its block from being found lost. */
static uint64_t disguise(intptr_t block) {
    return block ? hash_bytes(0, &block, sizeof block) : 0;
}

static void put_event(const struct event *event, const struct trace *trace, intptr_t taken,
                      intptr_t given) {
    size_t numbers[DEEPEST_TRACE];
    size_t depth = trace->count;
    for (size_t i = 0; i < depth; i++) {
        numbers[i] = number_of_frame(trace->addresses[i]);
    }
    size_t begun = wire_begin(&out, RECORD_EVENT);
    wire_put_number(&out, event->number);
    wire_put_number(&out, event->call);
    wire_put_number(&out, event->path);
    wire_put_number(&out, event->function);
    wire_put_number(&out, disguise(taken));
    wire_put_number(&out, disguise(given));
    for (size_t i = 0; i < depth; i++) {
        wire_put_number(&out, numbers[i]);
    }
    wire_end(&out, begun);
}

bool record_event(const struct event *event, intptr_t taken, intptr_t given) {
    struct trace trace = {0};
    trace_capture(&trace);
    pthread_mutex_lock(&lock);
    if (event->call <= MOST_SWEPT_CALLS || is_sampled(&trace)) {
        put_event(event, &trace, taken, given);
    }
    bool has_room = out.size == 0 || flush();
    pthread_mutex_unlock(&lock);
    return has_room;
}

bool record_total(uint32_t calls) {
    pthread_mutex_lock(&lock);
    size_t begun = wire_begin(&out, RECORD_TOTAL);
    wire_put_number(&out, calls);
    wire_end(&out, begun);
    bool has_room = flush();
    pthread_mutex_unlock(&lock);
    return has_room;
}
