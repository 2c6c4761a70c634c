/* Whatever a test's process sends, it passes only with a completion record and a clean end. */
#include "harness/judge/findings.h"
#include "harness/judge/verdict.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>

static bool has_clean_end(const struct report *report) {
    uint32_t bad = REPORT_FAILED | REPORT_TIMED_OUT | REPORT_DAMAGED | REPORT_NOT_STARTED;
    return report->flags & REPORT_COMPLETED && !(report->flags & bad) && report->status == 0;
}

static void judge(const struct report *report) {
    static const struct module module = {.path = "/test_a.so", .shown = "test_a.so"};
    struct details *details = details_new();
    static const struct settings settings = {.folder = "/", .root = "/"};
    findings_read(details, report, &(struct report_context){&module, &settings, 1});
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        require(finding->kind < TINE_FINDING_KIND_COUNT && finding->phase <= TINE_TEARDOWN);
        require(finding->text.bytes[finding->text.size] == '\0');
    }
    require(details->err.bytes[details->err.size] == '\0');
    enum tine_outcome outcome = verdict_of(details, &(struct traits){0});
    require(tine_outcome_fails(outcome) || has_clean_end(report));
    require(!report_is_quiet(report) || outcome == TINE_PASSED);
    details_free(details);
}

static void judge_body(struct wire body) {
    struct report report;
    if (report_get(&report, &body)) {
        judge(&report);
    }
}

/* The bytes are tried as a stream, as one message, and as the journal in a sound message. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const struct wire whole = wire_over((const char *)bytes, size);
    struct wire stream = whole;
    for (struct message message; wire_message(&message, &stream);) {
        judge_body(message.body);
    }
    judge_body(whole);
    const struct tine_text none = {"", 0};
    judge(&(struct report){.flags = REPORT_COMPLETED,
                           .subject = "",
                           .journal = {whole.next, size},
                           .out = none,
                           .err = none});
    return 0;
}
