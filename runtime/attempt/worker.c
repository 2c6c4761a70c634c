#include "runtime/attempt/worker.h"

#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/wakeups.h"

#include <unistd.h>

/* Like `current`, it lies among the small variables. */
static struct worker self __attribute__((aligned(_Alignof(struct worker))));
static uint32_t in_hand;

void worker_adopt(const struct worker *worker) {
    self = *worker;
}

const struct batch *worker_batch(void) {
    return self.batch;
}

uint32_t worker_index(void) {
    return in_hand;
}

uint32_t worker_next_index(void) {
    return in_hand + 1 + atomic_load(&slate->sharers);
}

void worker_begin(uint32_t index) {
    in_hand = index;
    case_begin(self.batch, index);
}

void worker_seal(void) {
    slate_seal(in_hand, case_end());
}

/* How much each stream has carried. Returns false if the keeper's reading got in the way. */
static bool count_printed(uint64_t printed[STREAM_COUNT]) {
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        printed[i] = atomic_load(&slate->printed[i].read);
    }
    int waiting[STREAM_COUNT];
    bool is_known = self.sees_pipes && wakeup_count_waiting(waiting, self.pipes);
    for (size_t i = 0; is_known && i < STREAM_COUNT; i++) {
        is_known = printed[i] != BEING_READ && printed[i] == atomic_load(&slate->printed[i].read);
        printed[i] += (uint64_t)waiting[i];
    }
    return is_known;
}

/* What a passing case has printed is mostly not wanted. Then it is enough to tell the keeper where
 * that ends, and not to wait for it. Returns whether that could be done. */
static bool pass_over_output(void) {
    bool is_wanted =
        run_options.flags & RUN_KEEP_OUTPUT || current.order.flags & ORDER_EXPECTS_FAILURE;
    uint64_t most = is_wanted ? 0 : LARGEST_UNWANTED_OUTPUT;
    uint64_t printed[STREAM_COUNT];
    bool is_done = count_printed(printed);
    for (size_t i = 0; is_done && i < STREAM_COUNT; i++) {
        is_done = printed[i] - atomic_load(&slate->printed[i].unwanted) <= most;
    }
    for (size_t i = 0; is_done && i < STREAM_COUNT; i++) {
        atomic_store(&slate->printed[i].unwanted, printed[i]);
    }
    return is_done;
}

bool worker_claim_next(bool may_have_printed) {
    uint32_t next = worker_next_index();
    if (self.reports_each || slate_is_full(in_hand) || atomic_load(&slate->flags) != 0 ||
        atomic_load(&slate->journal_size) != 0 || (may_have_printed && !pass_over_output())) {
        slate_ask(REQUEST_REPORT);
    }
    if (!slate_claim(next)) {
        return false;
    }
    slate_clear_answer();
    return true;
}

void worker_exit(void) {
    coverage_write();
    _exit(0);
}
