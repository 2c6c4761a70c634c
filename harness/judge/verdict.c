#include "harness/judge/verdict.h"

#include "runtime/protocol/sweep.h"
#include "runtime/support/regex.h"

#include <string.h>

static const char *first_line(struct details *details, const struct tine_finding *finding) {
    return arena_copy(&details->arena, finding->text.bytes, strcspn(finding->text.bytes, "\n"));
}

static bool matches(const char *pattern, struct tine_text text) {
    regex_t regex;
    if (!regex_compile(&regex, NULL, pattern)) {
        return false;
    }
    bool is_found = regex_finds(&regex, text.bytes, text.size);
    regfree(&regex);
    return is_found;
}

static bool is_expected(const struct tine_finding *failure, const struct traits *traits) {
    if (!traits->xfail_reason || failure->kind == TINE_MISUSE) {
        return false;
    }
    return traits->xfail_match ? matches(traits->xfail_match, failure->text)
                               : failure->kind == TINE_ASSERTION;
}

/* Each failure is judged alone, so that a new one cannot hide behind one that is expected. */
static const struct tine_finding *find_unexpected(const struct details *details,
                                                  const struct traits *traits) {
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        if (tine_finding_fails(finding->kind) && finding->phase == TINE_BODY &&
            !is_expected(finding, traits)) {
            return finding;
        }
    }
    return NULL;
}

static const struct tine_finding *find_error(const struct details *details) {
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        if (tine_finding_fails(finding->kind) && finding->phase != TINE_BODY) {
            return finding;
        }
    }
    return NULL;
}

static void explain_unexpected(struct details *details, const char *pattern) {
    if (pattern) {
        details_add(details, TINE_NOTE_TEXT, TINE_BODY, "",
                    "xfail expects only failures that match \"%s\"", pattern);
    } else {
        details_add(details, TINE_NOTE_TEXT, TINE_BODY, "",
                    "xfail without match= expects only a failed assertion");
    }
}

enum tine_outcome verdict_of(struct details *details, const struct traits *traits) {
    const struct tine_finding *failure = find_unexpected(details, traits);
    if (failure) {
        details->reason = first_line(details, failure);
        if (traits->xfail_reason) {
            explain_unexpected(details, traits->xfail_match);
        }
        return TINE_FAILED;
    }
    const struct tine_finding *error = find_error(details);
    if (error) {
        details->reason = first_line(details, error);
        return TINE_ERROR;
    }
    if (details_first_failure(details)) {
        details->reason = traits->xfail_reason;
        return TINE_XFAIL;
    }
    if (traits->unchecked && !traits->xfail_reason) {
        details_add(details, TINE_SKIP_REASON, TINE_BODY, UNCHECKED, "%s", traits->unchecked);
    }
    const struct tine_finding *skip = details_find(details, TINE_SKIP_REASON);
    if (skip) {
        details->reason = first_line(details, skip);
        return TINE_SKIPPED;
    }
    details->reason = traits->xfail_reason ? traits->xfail_reason : "";
    return traits->xfail_reason ? TINE_XPASS : TINE_PASSED;
}

static void drop_notes(struct details *details) {
    size_t kept = 0;
    for (size_t i = 0; i < details->findings.count; i++) {
        if (details->findings.items[i].kind != TINE_NOTE_TEXT) {
            details->findings.items[kept++] = details->findings.items[i];
        }
    }
    details->findings.count = kept;
}

void verdict_dress(struct details *details, const struct test_case *test,
                   enum tine_outcome outcome) {
    if (outcome == TINE_PASSED || outcome == TINE_SKIPPED) {
        drop_notes(details);
        return;
    }
    if (test->test->command && test->test->suite->is_main_doubted) {
        details_add(details, TINE_NOTE_TEXT, TINE_BODY, "",
                    "if this main is the code under test, compile it with -g, or add `main` to "
                    "not_tests in tine.ini");
    }
    const struct recipe *recipe = test->test->recipe;
    for (size_t i = 0; i < recipe->tables.count; i++) {
        const struct table *table = recipe->tables.items[i];
        details_add(details, TINE_TABLE_ROW, TINE_SETUP, table->declared.name, "%s",
                    table->rows.items[recipe_row(recipe, test->ordinal, i)].text);
    }
}
