#include "runtime/attempt/worker.h"

#include "runtime/case/case.h"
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

/* The keeper raises its flag before it reads, so one of the two looks sees any output. */
bool worker_has_printed(void) {
    return self.output_watch != NO_OUTPUT_YET &&
           (wakeup_is_ready(self.output_watch) || atomic_load(&slate->holds_output));
}

bool worker_claim_next(bool has_printed) {
    uint32_t next = worker_next_index();
    if (has_printed || self.reports_each || slate_is_full(in_hand) ||
        atomic_load(&slate->flags) != 0 || atomic_load(&slate->journal_size) != 0) {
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
