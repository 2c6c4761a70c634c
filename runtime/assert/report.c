/* How any assertion reports, and the statements that end a case or annotate it. */
#include "runtime/assert/operand.h"
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/latest_notes.h"

#include <errno.h>
#include <stdlib.h>
#include <tine.h>

/* The explanation of a failure that awaits its message. */
static __thread char *held __attribute__((tls_model("initial-exec")));

void tine_stop(tine_site site) {
    (void)site;
    case_stop();
}

PRINTF_LIKE(3, 0)
static void record(enum tine_finding_kind kind, tine_site site, const char *format,
                   va_list arguments) {
    struct trace trace = {0};
    if (tine_finding_fails(kind)) {
        trace_capture(&trace);
    }
    struct entry entry = {.kind = kind, .place = site_place(site), .trace = &trace};
    journal_vadd(&entry, format, arguments);
}

PRINTF_LIKE(2, 3) static void record_failure(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(TINE_ASSERTION, site, format, arguments);
    va_end(arguments);
}

PRINTF_LIKE(2, 0) static void report(tine_site site, const char *format, va_list arguments) {
    int saved_errno = errno;
    struct draft explanation;
    draft_begin(&explanation);
    draft_vadd(&explanation, format, arguments);
    held = site[0] == TINE_AWAITS_MESSAGE[0] && slate ? strdup(explanation.text) : NULL;
    if (held) {
        case_flag(REPORT_FAILED);
    } else {
        record_failure(site, "%s failed: %s", site_call(site), explanation.text);
    }
    errno = saved_errno;
}

void tine_report(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(site, format, arguments);
    va_end(arguments);
}

static void add_errno_after_call(struct draft *draft, tine_site site, int error) {
    struct span condition = site_argument(site, 0);
    if (memchr(condition.start, '(', condition.size)) {
        errno_explain(draft, error);
    }
}

void tine_report_false(tine_site site) {
    struct draft more;
    draft_begin(&more);
    add_errno_after_call(&more, site, errno);
    record_failure(site, "%s failed%s", site_call(site), more.text);
}

/* How much of the call comes before its message, short of the bracket that closes it. */
static int size_without_message(tine_site site, int operands) {
    const char *call = site_call(site);
    for (int i = operands; site_argument(site, i).size > 0; i++) {
        if (*site_argument(site, i).start == '"') {
            struct span last = site_argument(site, i - 1);
            return (int)(last.start + last.size - call);
        }
    }
    return (int)strlen(call) - 1;
}

int tine_add_message(tine_site site, int operands, const char *format, ...) {
    int saved_errno = errno;
    struct draft message;
    draft_begin(&message);
    va_list arguments;
    va_start(arguments, format);
    draft_vadd(&message, format, arguments);
    va_end(arguments);
    if (held) {
        draft_add(&message, ": %s", held);
    } else {
        add_errno_after_call(&message, site, saved_errno);
    }
    free(held);
    held = NULL;
    record_failure(site, "%.*s) failed: %s", size_without_message(site, operands), site_call(site),
                   message.text);
    errno = saved_errno;
    return 0;
}

int tine_check(tine_site site, int holds, const char *format, ...) {
    tine_count_assertion();
    if (holds) {
        return holds;
    }
    va_list arguments;
    va_start(arguments, format);
    report(site, format, arguments);
    va_end(arguments);
    if (site_stops(site)) {
        tine_stop(site);
    }
    return 0;
}

void tine_fail(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(TINE_ASSERTION, site, format, arguments);
    va_end(arguments);
    tine_stop(site);
}

void tine_skip(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(TINE_SKIP_REASON, site, format, arguments);
    va_end(arguments);
    tine_stop(site);
}

void tine_note(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(TINE_NOTE_TEXT, site, format, arguments);
    va_end(arguments);
}

void tine_note_latest(tine_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    latest_notes_set(site, format, arguments);
    va_end(arguments);
}

void tine_report_exception(const char *type, const char *message) {
    journal_add(&(struct entry){.kind = TINE_CRASH}, "uncaught exception of type %s%s%s", type,
                message ? ": " : "", message ? message : "");
}
