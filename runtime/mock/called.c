/* ASSERT_CALLED and its kin. */
#include "runtime/assert/site.h"
#include "runtime/case/scope.h"
#include "runtime/mock/patterns.h"
#include "runtime/mock/stub.h"
#include "runtime/support/text.h"

static const struct call_pattern *read_patterns(const struct tine_clauses *clauses,
                                                bool needs_all_calls) {
    struct call_pattern *patterns = scope_alloc(clauses->list.count * sizeof *patterns);
    for (size_t i = 0; i < clauses->list.count; i++) {
        const struct clause *clause = &clauses->list.items[i];
        struct datum function = clause->values.items[0].datum;
        struct mock *mock = stub_find(
            clauses->site, function.type->kind == TYPE_POINTER ? datum_address(function) : NULL);
        if (needs_all_calls) {
            stub_require_all_calls(clauses->site, mock);
        }
        patterns[i] = call_pattern_of(clauses->site, stub_callee(mock), clause->values.items + 1,
                                      clause->values.count - 1);
    }
    tine_count_assertion();
    return patterns;
}

static void require_whole_log(tine_site site) {
    if (call_log_is_full()) {
        site_misuse(site,
                    "the stubs had more calls than they can record; use MOCK for the busiest");
    }
}

static void fail(const struct call_pattern *patterns, size_t count, const char *explanation) {
    tine_report(patterns->site, "%s", explanation);
    calls_note(patterns, count);
    if (site_stops(patterns->site)) {
        tine_stop(patterns->site);
    }
}

void tine_called(const struct tine_clauses *clauses) {
    const struct call_pattern *pattern = read_patterns(clauses, false);
    /* A loop asks for one call after another, so the search goes round from the last match. */
    static atomic_size_t last_match;
    size_t first = last_match;
    size_t count = call_log_count();
    size_t calls = 0;
    for (size_t step = 0; step < count; step++) {
        size_t i = (first + step) % count;
        if (call_matches(call_log_at(i), pattern)) {
            last_match = i;
            return;
        }
        calls += call_pattern_for(call_log_at(i), pattern, 1) != NULL;
    }
    require_whole_log(clauses->site);
    fail(pattern, 1,
         scope_format("%s had %zu call%s%s", pattern->callee->name, calls, text_plural(calls),
                      calls > 0 ? ", and none with these arguments" : ""));
}

static const char *describe_other_call(const struct call *call, const struct call_pattern *pattern,
                                       size_t index) {
    struct draft draft;
    draft_begin(&draft);
    call_print(&draft, call, pattern);
    struct span due = site_argument(pattern->site, (int)index);
    return scope_format("call %zu is %s, where %s%.*s was due", index + 1, draft.text,
                        due.size > 0 ? "" : "none", (int)due.size, due.start);
}

void tine_calls(const struct tine_clauses *clauses) {
    const struct call_pattern *patterns = read_patterns(clauses, true);
    size_t count = clauses->list.count;
    require_whole_log(clauses->site);
    size_t matched = 0;
    for (size_t i = 0; i < call_log_count(); i++) {
        const struct call *call = call_log_at(i);
        const struct call_pattern *alike = call_pattern_for(call, patterns, count);
        if (matched < count && call_matches(call, &patterns[matched])) {
            matched++;
        } else if (alike) {
            bool is_due = matched < count && patterns[matched].callee == call->callee;
            fail(patterns, count,
                 describe_other_call(call, is_due ? &patterns[matched] : alike, matched));
            return;
        }
    }
    if (matched < count) {
        fail(patterns, count, scope_format("only %zu of the %zu calls came", matched, count));
    }
}

void tine_count_calls(tine_site site, tine_function function, size_t count) {
    struct mock *mock = stub_find(site, (void *)function);
    size_t calls = mock_count_calls(site, mock);
    tine_count_assertion();
    mock->is_optional |= count == 0;
    if (calls != count) {
        fail(&(struct call_pattern){site, stub_callee(mock), NULL}, 1,
             scope_format("%s had %zu call%s, not %zu", mock->function->name, calls,
                          text_plural(calls), count));
    }
}
