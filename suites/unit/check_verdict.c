/* Judging: from findings and markers to an outcome. */
#include "harness/judge/teardown.h"
#include "harness/judge/verdict.h"
#include "suites/unit/unit.h"

struct finding {
    const char *text; /* NULL ends the list */
    enum tine_finding_kind kind;
    enum tine_phase phase;
};

struct example {
    struct traits traits;
    struct finding findings[3];
    enum tine_outcome outcome;
    const char *reason;
};

#define UNMARKED \
    { .xfail_reason = NULL }
#define XFAIL(match) \
    { .xfail_reason = "known", .xfail_match = (match) }
#define WRONG_SUM \
    { "wrong sum\nof two", TINE_ASSERTION, TINE_BODY }
#define SEGFAULT \
    { "SIGSEGV", TINE_CRASH, TINE_BODY }
#define STILL_BUSY \
    { "still busy", TINE_ASSERTION, TINE_TEARDOWN }
#define NO_DEVICE \
    { "no device", TINE_SKIP_REASON, TINE_BODY }

static const struct example examples[] = {
    {.outcome = TINE_PASSED, .reason = ""},
    {UNMARKED, {WRONG_SUM}, TINE_FAILED, "wrong sum"},
    {UNMARKED, {STILL_BUSY}, TINE_ERROR, "still busy"},
    {UNMARKED, {WRONG_SUM, STILL_BUSY}, TINE_FAILED, "wrong sum"},
    {UNMARKED, {NO_DEVICE}, TINE_SKIPPED, "no device"},
    {UNMARKED, {WRONG_SUM, NO_DEVICE}, TINE_FAILED, "wrong sum"},
    {XFAIL(NULL), {{0}}, TINE_XPASS, "known"},
    {XFAIL(NULL), {WRONG_SUM}, TINE_XFAIL, "known"},
    {XFAIL(NULL), {SEGFAULT}, TINE_FAILED, "SIGSEGV"},
    {XFAIL(NULL), {WRONG_SUM, STILL_BUSY}, TINE_ERROR, "still busy"},
    {XFAIL("SEGV"), {SEGFAULT}, TINE_XFAIL, "known"},
    {XFAIL("sum"), {WRONG_SUM, SEGFAULT}, TINE_FAILED, "SIGSEGV"},
    {XFAIL("misuse"), {{"misuse", TINE_MISUSE, TINE_BODY}}, TINE_FAILED, "misuse"},
};

START_TEST(findings_decide_the_outcome) {
    const struct example *example = &examples[_i];
    struct details *details = details_new();
    for (const struct finding *finding = example->findings; finding->text; finding++) {
        details_add(details, finding->kind, finding->phase, "", "%s", finding->text);
    }
    ck_assert_int_eq(verdict_of(details, &example->traits), example->outcome);
    ck_assert_str_eq(details->reason, example->reason);
    details_free(details);
}
END_TEST

START_TEST(what_fails_after_a_case_is_not_the_cases) {
    struct details *details = details_new();
    details_add(details, TINE_ASSERTION, TINE_TEARDOWN, "", "its own");
    ck_assert_ptr_null(teardown_split_off(details));
    details_add(details, TINE_ASSERTION, PHASE_AFTER_CASE, "", "still busy");
    struct details *late = teardown_split_off(details);
    ck_assert_uint_eq(details->findings.count, 1);
    ck_assert_str_eq(details_first_failure(late)->text.bytes, "still busy");
    ck_assert_int_eq(details_first_failure(late)->phase, TINE_TEARDOWN);
    details_free(late);
    details_free(details);
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("verdict");
    TCase *judging = tcase_create("judging");
    tcase_add_loop_test(judging, findings_decide_the_outcome, 0, COUNT_OF(examples));
    tcase_add_test(judging, what_fails_after_a_case_is_not_the_cases);
    suite_add_tcase(suite, judging);
    return suite;
}
