#include "harness/property/failure.h"

#include "harness/property/describe.h"
#include "harness/run/results.h"
#include "runtime/support/text.h"

bool attempt_has_failed(const struct attempt_end *end) {
    return end->details && details_first_failure(end->details);
}

void failure_take(struct failure *failure, struct attempt_end *end) {
    failure_dispose(failure);
    *failure = (struct failure){end->details, example_read(end->report->answer)};
    end->details = NULL;
}

void failure_dispose(struct failure *failure) {
    results_discard(failure->details);
    example_dispose(&failure->example);
    failure->details = NULL;
}

bool failure_is_hang(const struct failure *failure) {
    return details_first_failure(failure->details)->kind == TINE_TIMEOUT;
}

/* A summary names the signal or the checker's complaint before any address or size. */
static bool begin_alike(const char *left, const char *right) {
    static const char endings[] = "0123456789\n";
    size_t size = strcspn(left, endings);
    return size == strcspn(right, endings) && memcmp(left, right, size) == 0;
}

bool failure_recurs(const struct failure *failure, const struct attempt_end *end) {
    const struct tine_finding *known = details_first_failure(failure->details);
    const struct tine_finding *found = end->details ? details_first_failure(end->details) : NULL;
    if (!found || found->kind != known->kind || found->phase != known->phase) {
        return false;
    }
    /* These two stop wherever they happen to be. */
    if (known->kind == TINE_TIMEOUT ||
        (known->kind != TINE_ASSERTION && strstr(known->text.bytes, "stack overflow"))) {
        return begin_alike(known->text.bytes, found->text.bytes);
    }
    return found->place.line == known->place.line &&
           text_equal(found->place.file, known->place.file) &&
           (known->kind == TINE_ASSERTION || begin_alike(known->text.bytes, found->text.bytes));
}

const char *failure_code(const struct failure *failure) {
    struct buffer text = {0};
    example_add_code(&text, &failure->example);
    return arena_take(&failure->details->arena, &text);
}

struct details *failure_present(struct failure *failure, const char *heading) {
    struct details *details = failure->details;
    if (failure->example.draws.count == 0) {
        failure->details = NULL;
        return details;
    }
    struct buffer lines = {0};
    example_describe(&lines, &failure->example);
    const char *options = arena_format(&details->arena, "--replay=%s", failure_code(failure));
    struct tine_finding example = *details_add(details, TINE_ATTEMPT, TINE_BODY, options, "%s:%s",
                                               heading, buffer_string(&lines));
    struct tine_finding *findings = details->findings.items;
    memmove(findings + 1, findings, (details->findings.count - 1) * sizeof *findings);
    findings[0] = example;
    buffer_dispose(&lines);
    failure->details = NULL;
    return details;
}
