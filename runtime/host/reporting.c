#include "runtime/host/reporting.h"

#include "runtime/case/run_options.h"
#include "runtime/case/slate.h"
#include "runtime/program/endings.h"
#include "runtime/program/tally.h"

#include <string.h>
#include <sys/param.h>

enum {
    FULL_OUTBOX = 16 << 10,
    LARGEST_JOURNAL = 256 << 20,
    /* What a worker may say of itself; the other flags are the keeper's. */
    WORKER_FLAGS = REPORT_FAILED | REPORT_ASSERTED | REPORT_USED_TMP | REPORT_JOURNAL_FULL |
                   REPORT_FAILURES_CUT | REPORT_UNSHAREABLE | REPORT_TAKES_TURNS | REPORT_ANSWERS
};

void reporting_flush(struct keeper *keeper) {
    /* If the runner is gone, the next look at the socket shows it. */
    (void)wire_send(keeper->socket, &keeper->outbox, -1);
}

static void post(struct keeper *keeper, const struct report *report) {
    report_put(&keeper->outbox, report);
    keeper->reported++;
    if (keeper->outbox.size > FULL_OUTBOX || keeper->is_stage) {
        reporting_flush(keeper);
    }
}

static bool add_completion(struct report *report, uint32_t index) {
    struct slot slot;
    if (!slate_unseal(&slot, index)) {
        return false;
    }
    report->flags |= REPORT_COMPLETED | (slot.flags & WORKER_FLAGS);
    report->answer_number = slot.answer_number;
    report->timed_ns = slot.timed_ns;
    report->waited_ns = slot.waited_ns;
    report->elapsed_ns = slot.elapsed_ns;
    return true;
}

bool reporting_catch_up(struct keeper *keeper) {
    struct claim claim = atomic_load(&slate->claim);
    if (!slate_is_intact() || claim.started < keeper->reported ||
        claim.started > keeper->batch.count) {
        return false;
    }
    while (keeper->reported + 1 < claim.started) {
        struct report report = {.subject = ""};
        if (!add_completion(&report, keeper->reported)) {
            return false;
        }
        post(keeper, &report);
    }
    atomic_store(&slate->first_unread, keeper->reported);
    return true;
}

bool reporting_is_due(const struct keeper *keeper) {
    struct claim claim = atomic_load(&slate->claim);
    return claim.started > keeper->reported;
}

void reporting_take_journal(struct keeper *keeper) {
    size_t size = atomic_exchange(&slate->journal_size, 0);
    if (keeper->taken_journal.size > LARGEST_JOURNAL) {
        atomic_fetch_or(&slate->flags, REPORT_JOURNAL_FULL);
    } else {
        buffer_add(&keeper->taken_journal, slate->journal, MIN(size, JOURNAL_CAPACITY));
    }
}

static void add_journal(struct report *report, struct keeper *keeper) {
    reporting_take_journal(keeper);
    report->journal = (struct tine_text){keeper->taken_journal.bytes, keeper->taken_journal.size};
    report->flags |= atomic_load(&slate->flags) & WORKER_FLAGS;
    report->phase = slate->phase;
    slate->subject[SUBJECT_CAPACITY - 1] = '\0';
    report->subject = slate->subject;
}

static bool is_failure(const struct report *report) {
    uint32_t bad = REPORT_FAILED | REPORT_TIMED_OUT | REPORT_CUT_SHORT;
    return !(report->flags & REPORT_COMPLETED) || report->flags & bad || report->status != 0;
}

static void add_answer(struct report *report) {
    report->answer_number = slate->answer_number;
    if (is_failure(report) || report->flags & REPORT_ANSWERS) {
        uint32_t size = slate->answer_size;
        report->answer = (struct tine_text){slate->answer, MIN(size, ANSWER_CAPACITY)};
    }
}

/* Whether the runner is unlikely to want the rest of the batch, after an order with those flags. */
static bool ends_batch(struct batch *batch, uint32_t flags, bool has_failed) {
    if (flags & ORDER_IS_DRIVEN) {
        return has_failed && flags & ORDER_IS_DECISIVE;
    }
    bool may_fail = flags & ORDER_EXPECTS_FAILURE;
    return has_failed != may_fail && batch->failures_left > 0 && --batch->failures_left == 0;
}

static struct tine_text take_output(struct output *output, bool is_wanted) {
    output_drain(output);
    struct tine_text text = output_take(output);
    return is_wanted ? text : (struct tine_text){"", 0};
}

static void post_for_sharers(struct keeper *keeper, const struct report *report) {
    uint32_t sharers = atomic_load(&slate->sharers);
    for (; sharers > 0 && keeper->reported < keeper->batch.count; sharers--) {
        slate_claim(keeper->reported);
        post(keeper, report);
    }
}

void reporting_current(struct keeper *keeper, struct report report) {
    report.subject = "";
    report.phase = TINE_BODY;
    if (!(report.flags & REPORT_DAMAGED)) {
        add_completion(&report, keeper->reported);
        ending_judge(&report);
        add_journal(&report, keeper);
        add_answer(&report);
    } else {
        tally_conclude(TINE_FATE_FAILED, 0);
    }
    uint32_t flags = batch_order(&keeper->batch, keeper->reported).flags;
    bool has_failed = is_failure(&report);
    bool wants_output =
        has_failed || flags & ORDER_EXPECTS_FAILURE || run_options.flags & RUN_KEEP_OUTPUT;
    report.out = take_output(&keeper->out, wants_output);
    report.err = take_output(&keeper->err, wants_output);
    post(keeper, &report);
    if (has_failed && !(report.flags & REPORT_DAMAGED)) {
        post_for_sharers(keeper, &report);
    }

    keeper->taken_journal.size = 0;
    slate_clear_case();
    if (ends_batch(&keeper->batch, flags, has_failed)) {
        reporting_give_back(keeper);
    }
}

void reporting_discard(struct keeper *keeper) {
    take_output(&keeper->out, false);
    take_output(&keeper->err, false);
    keeper->taken_journal.size = 0;
}

void reporting_not_started(struct keeper *keeper, int cause) {
    post(keeper, &(struct report){.flags = REPORT_NOT_STARTED, .status = cause, .subject = ""});
}

static void post_number(struct keeper *keeper, enum message_type type, uint64_t number) {
    size_t begun = wire_begin(&keeper->outbox, type);
    wire_put_number(&keeper->outbox, number);
    wire_end(&keeper->outbox, begun);
}

void reporting_ask_for_debugger(struct keeper *keeper, pid_t pid) {
    post_number(keeper, MESSAGE_DEBUG, (uint64_t)pid);
    reporting_flush(keeper);
}

static void keep_only(struct keeper *keeper, uint32_t kept) {
    if (kept < keeper->batch.count) {
        keeper->batch.count = kept;
        post_number(keeper, MESSAGE_SHRINK, kept);
    }
}

void reporting_give_back(struct keeper *keeper) {
    /* The slate may be damaged: keep at least the order that a worker is known to have. */
    uint32_t started = slate_close();
    keep_only(keeper, MAX(started, MAX(keeper->reported, slate_first_order() + 1)));
}

void reporting_give_back_unstarted(struct keeper *keeper) {
    keep_only(keeper, keeper->reported);
}
