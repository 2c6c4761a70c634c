/* The phases, assertions and verdicts of another framework. */
#include "runtime/attempt/body.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/platform/streams.h"
#include "runtime/program/program.h"
#include "runtime/program/progress.h"
#include "runtime/program/tally.h"

#include <pthread.h>
#include <stdlib.h>
#include <tine.h>
#include <unistd.h>

void tine_adapter_mark(const char *file, int line) {
    tally_mark((struct tine_place){file, line});
}

void tine_adapter_pass(const char *file, int line) {
    tine_count_assertion();
    tally_mark((struct tine_place){file, line});
}

static void forget_slate(void) {
    slate = NULL;
}

void tine_adapter_disown_children(void) {
    if (pthread_atfork(NULL, NULL, forget_slate) != 0) {
        memory_exhausted();
    }
}

void tine_adapter_end_failed_child(void) {
    if (!case_is_own_process()) {
        streams_flush();
        _exit(EXIT_FAILURE);
    }
}

void tine_adapter_report(const struct tine_failure *failure) {
    if (!case_is_own_process()) {
        return;
    }
    journal_add(&(struct entry){.kind = TINE_ASSERTION, .place = failure->place}, "%s",
                failure->message);
    if (failure->printed_message) {
        const char *place = failure->printed_place;
        journal_add(&(struct entry){.kind = ENTRY_PRINTED, .subject = place ? place : ""}, "%s",
                    failure->printed_message);
    }
    tally_conclude(TINE_FATE_FAILED, 0);
    current.was_stopped = true; /* so it could not free what it held */
}

void tine_adapter_fail(const char *file, int line, const char *message) {
    struct trace trace = {0};
    trace_capture(&trace);
    struct entry entry = {.kind = TINE_ASSERTION, .place = {file, line}, .trace = &trace};
    tine_count_assertion();
    journal_add(&entry, "%s", message);
    tally_fail(entry.place, message);
    tine_stop_without_unwinding();
}

void tine_adapter_enter(enum tine_phase phase, const char *fixture) {
    case_enter(phase, fixture ? fixture : "");
    tally_enter(phase);
}

void tine_adapter_skip(const char *reason) {
    if (case_is_own_process()) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "%s", reason);
        progress.was_skipped = true;
        program.has_skipped = true;
    }
}

bool tine_adapter_call(enum tine_phase phase, const char *fixture, void (*function)(void *),
                       void *argument) {
    tine_adapter_enter(phase, fixture);
    return phase == TINE_BODY ? body_call(function, argument) : case_call(function, argument);
}
