#include "harness/judge/findings.h"

#include "harness/collect/bypasses.h"
#include "harness/collect/sources.h"
#include "harness/judge/backtrace.h"
#include "harness/judge/culprit.h"
#include "harness/judge/enum_names.h"
#include "harness/judge/forks.h"
#include "harness/judge/inputs.h"
#include "harness/judge/printed.h"
#include "runtime/platform/signals.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum {
    LONGEST_LAST_WORDS = 500
};

/* Only the main thread has a spare stack for the handler. */
static const char unhandled_fault[] =
    ", with no backtrace: a stack overflow in another thread, or the signal's handler was changed";

struct entry {
    struct entry_header header;
    const char *subject;
    const char *file;
    const char *frames;
    struct tine_text text;
};

bool report_is_quiet(const struct report *report) {
    return (report->flags & ~(REPORT_ASSERTED | REPORT_SERVING | REPORT_TAKES_TURNS)) ==
               REPORT_COMPLETED &&
           report->status == 0 && report->leftovers == 0 &&
           report->journal.size + report->out.size + report->err.size == 0;
}

static const char *take_string(struct wire *in) {
    const char *string = in->next;
    const char *end = memchr(string, '\0', (size_t)(in->end - string));
    in->broken |= !end;
    in->next = end ? end + 1 : in->end;
    return string;
}

static bool take_entry(struct entry *entry, struct wire *journal) {
    struct entry_header *header = &entry->header;
    size_t left = (size_t)(journal->end - journal->next);
    if (left < sizeof *header) {
        return false;
    }
    memcpy(header, journal->next, sizeof *header);
    if (header->size <= sizeof *header || header->size > left || header->kind > ENTRY_LISTED ||
        header->phase > PHASE_AFTER_CASE || journal->next[header->size - 1] != '\0') {
        return false;
    }
    struct wire in = wire_over(journal->next + sizeof *header, header->size - sizeof *header - 1);
    entry->subject = take_string(&in);
    entry->file = take_string(&in);
    entry->frames = take_string(&in);
    entry->text = (struct tine_text){in.next, (size_t)(in.end - in.next)};
    if (!in.broken) {
        journal->next += header->size;
    }
    return !in.broken;
}

static void add_fate(struct details *details, const struct report *report, double timeout);

static void add_childs_end(struct details *details, const struct entry *entry, struct report report,
                           double timeout) {
    char *rest = NULL;
    report.flags = (uint32_t)strtoul(entry->text.bytes, &rest, 10);
    report.status = (int)strtol(rest, NULL, 10);
    report.phase = entry->header.phase;
    report.subject = entry->subject;
    add_fate(details, &report, timeout);
}

/* The entry holds the struct. The text gives its numbers too, for a report that only prints. */
static bool read_measurement(struct tine_finding *finding, struct arena *arena) {
    struct tine_measurement *read = ARENA_NEW(arena, struct tine_measurement);
    if (finding->text.size != sizeof *read) {
        return false;
    }
    finding->measurement = memcpy(read, finding->text.bytes, sizeof *read);
    const char *text = arena_format(arena, "%.12g %.12g %ld %.12g", read->median, read->spread,
                                    read->samples, read->best);
    finding->text = (struct tine_text){text, strlen(text)};
    return isfinite(read->median + read->spread + read->best);
}

/* Makes a failure of it if calls can have gone past the mock; otherwise returns false. */
static bool read_reliance(struct tine_finding *finding, struct arena *arena,
                          const struct settings *settings) {
    char *path = arena_string(arena, finding->text.bytes);
    const char *function = strsep(&path, " ");
    const char *claim = strsep(&path, "\n");
    const char *bypass =
        path && *function ? bypasses_find(settings, path, function + 1, *function) : NULL;
    if (bypass) {
        finding->kind = TINE_MISUSE;
        finding->text.bytes = arena_format(arena, "%s\n%s", claim, bypass);
        finding->text.size = strlen(finding->text.bytes);
    }
    return bypass != NULL;
}

static void add_entry(struct details *details, const struct entry *entry,
                      const struct report_context *context) {
    struct arena *arena = &details->arena;
    const char *text = arena_copy(arena, entry->text.bytes, entry->text.size);
    if (entry->header.kind == ENTRY_INPUT) {
        inputs_add(context->module, text);
        return;
    }
    if (entry->header.kind == ENTRY_FORK) {
        forks_count(text);
        return;
    }
    if (entry->header.kind == ENTRY_UNSHAREABLE) {
        details->unshareable = text;
        return;
    }
    if (entry->header.kind == ENTRY_LISTED) {
        LIST_ADD(arena, &details->listed, text);
        return;
    }
    struct tine_finding finding = {
        .kind = entry->header.kind,
        .phase = entry->header.phase,
        .subject = arena_string(arena, entry->subject),
        .place = {sources_find(context->settings->folder, context->module, entry->file),
                  entry->header.line},
        .text = {text, entry->text.size},
    };
    if (entry->header.kind == ENTRY_RELIANCE &&
        !read_reliance(&finding, arena, context->settings)) {
        return;
    }
    if (finding.kind == TINE_ASSERTION) {
        enum_names_apply(&finding, arena, entry->frames, context->settings->folder);
    }
    if (finding.kind != TINE_MEASUREMENT) {
        backtrace_attach(&finding, arena, entry->frames, context->settings->folder);
    } else if (!read_measurement(&finding, arena)) {
        details_add(details, TINE_MISUSE, finding.phase, "", "its measurement is damaged");
        return;
    }
    LIST_ADD(arena, &details->findings, finding);
}

static void pick_from_output(struct details *details, const struct entry *entry,
                             const struct report *report, const struct report_context *context) {
    if (details->findings.count == 0) {
        return;
    }
    struct tine_finding *finding = &details->findings.items[details->findings.count - 1];
    printed_pick(finding, &details->arena, entry->text.bytes, entry->subject, report->out);
    printed_pick(finding, &details->arena, entry->text.bytes, entry->subject, report->err);
    finding->place.file =
        sources_find(context->settings->folder, context->module, finding->place.file);
}

static void read_journal(struct details *details, const struct report *report,
                         const struct report_context *context) {
    struct wire journal = wire_over(report->journal.bytes, report->journal.size);
    for (struct entry entry; take_entry(&entry, &journal);) {
        if (entry.header.kind == ENTRY_END) {
            add_childs_end(details, &entry, *report, context->timeout);
        } else if (entry.header.kind == ENTRY_PRINTED) {
            pick_from_output(details, &entry, report, context);
        } else {
            add_entry(details, &entry, context);
        }
    }
    if (journal.next != journal.end && !details_first_failure(details)) {
        details_add(details, TINE_MISUSE, report->phase, report->subject,
                    "what the case reported is damaged; did it write through a stray pointer?");
    }
}

static void set_text(struct tine_finding *finding, const char *text) {
    finding->text = (struct tine_text){text, strlen(text)};
}

/* The finding of that kind that can have ended the process, or NULL. One that the body outlived,
 * such as an exception, says nothing of how the teardown went. */
static struct tine_finding *find_fatal(const struct details *details, const struct report *report,
                                       enum tine_finding_kind kind) {
    for (size_t i = details->findings.count; i-- > 0;) {
        struct tine_finding *finding = &details->findings.items[i];
        if (finding->kind == kind) {
            bool was_outlived = report->phase == PHASE_AFTER_CASE
                                    ? finding->phase != PHASE_AFTER_CASE
                                    : report->phase == TINE_TEARDOWN && finding->phase == TINE_BODY;
            return was_outlived ? NULL : finding;
        }
    }
    return NULL;
}

static void add_timeout(struct details *details, const struct report *report, double timeout) {
    struct tine_finding *finding = find_fatal(details, report, TINE_TIMEOUT);
    if (!finding) {
        finding = details_add(details, TINE_TIMEOUT, report->phase, report->subject, "%s", "");
    }
    set_text(finding, arena_format(&details->arena, "timed out after %g s", timeout));
}

/* assert(), the heap's checks and C++'s terminate() say why on stderr, just before they abort.
 * A sweep may search for leaks after that. */
static void add_last_words(struct details *details, struct tine_finding *crash,
                           struct tine_text err) {
    static const char ruler[] =
        "\n=================================================================\n";
    const char *search = details_find(details, TINE_SANITIZER)
                             ? memmem(err.bytes, err.size, ruler, strlen(ruler))
                             : NULL;
    size_t end = search ? (size_t)(search - err.bytes) : err.size;
    while (end > 0 && err.bytes[end - 1] == '\n') {
        end--;
    }
    const char *newline = memrchr(err.bytes, '\n', end);
    const char *line = newline ? newline + 1 : err.bytes;
    int size = (int)(err.bytes + end - line);
    if (size > 0 && size <= LONGEST_LAST_WORDS) {
        set_text(crash, arena_format(&details->arena, "%s: %.*s", crash->text.bytes, size, line));
    }
}

/* A checker that has found something sets the exit status, and may end the process itself. */
static bool is_checkers_status(const struct details *details, const struct report *report) {
    if (WIFSIGNALED(report->status) || report->status == 0) {
        return false;
    }
    return report->flags & REPORT_COMPLETED ? details_find(details, TINE_SANITIZER)
                                            : find_fatal(details, report, TINE_SANITIZER);
}

static void add_ending(struct details *details, const struct report *report) {
    struct tine_finding *crash = find_fatal(details, report, TINE_CRASH);
    bool was_signalled = WIFSIGNALED(report->status);
    /* The use of an undefined symbol is a fault that has been explained as a misuse. */
    if (!crash && was_signalled && WTERMSIG(report->status) == SIGSEGV) {
        crash = find_fatal(details, report, TINE_MISUSE);
    }
    if (!crash && was_signalled) {
        char name[SIGNAL_NAME_SIZE];
        signal_describe(name, WTERMSIG(report->status));
        crash = details_add(details, TINE_CRASH, report->phase, report->subject, "killed by %s%s",
                            name, WTERMSIG(report->status) == SIGSEGV ? unhandled_fault : "");
    } else if (!crash && report->flags & REPORT_COMPLETED) {
        details_add(details, TINE_EARLY_EXIT, TINE_BODY, "",
                    "finished, but its process then ended with exit status %d",
                    WEXITSTATUS(report->status));
    } else if (!crash) {
        details_add(
            details, TINE_EARLY_EXIT, report->phase, report->subject,
            "ended before it finished, with exit status %d (by exit, _exit, pthread_exit or exec)",
            WEXITSTATUS(report->status));
    }
    if (crash && was_signalled && WTERMSIG(report->status) == SIGABRT) {
        add_last_words(details, crash, report->err);
    }
}

static void add_fate(struct details *details, const struct report *report, double timeout) {
    uint32_t flags = report->flags;
    if (flags & REPORT_NOT_STARTED) {
        details_add(details, TINE_MISUSE, TINE_LOADING, "",
                    "cannot start a process for it: %s; try a lower -j or higher limits",
                    strerror(report->status));
    } else if (flags & REPORT_DAMAGED) {
        details_add(details, TINE_MISUSE, TINE_BODY, "",
                    "overwrote the memory in which its results travel");
    } else if (flags & REPORT_TIMED_OUT) {
        add_timeout(details, report, timeout);
    } else if (flags & REPORT_CUT_SHORT && details_first_failure(details)) {
        details_add(details, TINE_NOTE_TEXT, report->phase, "",
                    "it did not finish after this failure, and was killed");
    } else if ((!(flags & REPORT_COMPLETED) || report->status != 0) &&
               !is_checkers_status(details, report)) {
        add_ending(details, report);
    }
}

/* A sanitizer prints its report on stderr as well. */
static struct tine_text without_reports(struct details *details, struct tine_text err) {
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        const char *report =
            finding->kind == TINE_SANITIZER ? strchr(finding->text.bytes, '\n') : NULL;
        size_t size = report ? strlen(++report) : 0;
        const char *found = size > 0 ? memmem(err.bytes, err.size, report, size) : NULL;
        if (found) {
            size_t before = (size_t)(found - err.bytes);
            char *rest = arena_copy(&details->arena, err.bytes, err.size);
            memmove(rest + before, rest + before + size, err.size - before - size + 1);
            err = (struct tine_text){rest, err.size - size};
        }
    }
    return err;
}

/* Sanitizers and assert() name the function of a TEST, and users know it by the test's name. */
static void use_names_of_tests(struct details *details, struct tine_finding *finding) {
    static const char prefix[] = " " TINE_TEST_PREFIX;
    char *text = arena_copy(&details->arena, finding->text.bytes, finding->text.size);
    size_t size = 0;
    for (size_t at = 0; at < finding->text.size; size++) {
        text[size] = text[at];
        at += text_starts_with(text + at, prefix) ? strlen(prefix) : 1;
        at += backtrace_measure_suffix(text + at);
    }
    text[size] = '\0';
    finding->text = (struct tine_text){text, size};
}

void findings_read(struct details *details, const struct report *report,
                   const struct report_context *context) {
    read_journal(details, report, context);
    add_fate(details, report, clock_seconds((int64_t)report->limit_ns));
    if (report->flags & REPORT_FAILED && !details_first_failure(details)) {
        details_add(details, TINE_MISUSE, TINE_BODY, "", "failed, but the message was lost");
    }
    if (report->flags & REPORT_FAILURES_CUT) {
        /* As a failure, since no one can say that those match what an xfail expects. */
        const struct tine_finding *first = details_first_failure(details);
        details_add(details, TINE_ASSERTION, first ? first->phase : TINE_BODY, "",
                    "[... further messages are cut]");
    } else if (report->flags & REPORT_JOURNAL_FULL) {
        details_add(details, TINE_NOTE_TEXT, report->phase, "", "[... further messages are cut]");
    }
    /* clang's sanitizers start a program to give their frames names. */
    if (report->leftovers > 0 && !details_find(details, TINE_SANITIZER)) {
        details_add(details, TINE_WARNING, report->phase, "leftover",
                    "left %u child process%s running; Tine ended %s", report->leftovers,
                    report->leftovers == 1 ? "" : "es", report->leftovers == 1 ? "it" : "them");
    }
    details_add_output(details, report->out, without_reports(details, report->err));
    for (size_t i = 0; i < details->findings.count; i++) {
        struct tine_finding *finding = &details->findings.items[i];
        if (finding->kind == TINE_SANITIZER || finding->kind == TINE_CRASH) {
            use_names_of_tests(details, finding);
        }
        if (finding->kind == TINE_SANITIZER) {
            culprit_name(finding, &details->arena, context);
        }
    }
}
