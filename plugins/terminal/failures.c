#include "plugins/terminal/failures.h"

#include "plugins/report/describe.h"
#include "runtime/support/text.h"

enum {
    MOST_IDS_SHOWN = 20,
    MOST_IN_MEMORY = 4 << 20
};

struct failure {
    const struct tine_case *test;
    const char *report;
    size_t other_count;
    const char *others[MOST_IDS_SHOWN];
};

/* The rest of a sanitizer's report holds addresses, which differ from one process to the next. */
static void add_finding(struct buffer *cause, const struct tine_finding *finding) {
    buffer_format(cause, "%d %d %s %s:%d ", finding->kind, finding->phase, finding->subject,
                  finding->place.file, finding->place.line);
    buffer_add(cause, finding->text.bytes,
               finding->kind == TINE_SANITIZER ? strcspn(finding->text.bytes, "\n")
                                               : finding->text.size);
    buffer_add_char(cause, '\0');
}

/* All that a report tells, but for what the id tells too and the way by which the case came. */
static void describe_cause(struct buffer *cause, const struct tine_result *result) {
    const struct tine_finding *first = describe_first_failure(result);
    if (!first || (first->phase == TINE_BODY && !*first->place.file)) {
        buffer_add_string(cause, result->test->id);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind != TINE_TABLE_ROW) {
            add_finding(cause, &result->findings[i]);
        }
    }
    describe_output(cause, &style_plain, result);
}

struct failure *failures_add(struct failures *failures, const struct tine_result *result) {
    struct buffer cause = {0};
    describe_cause(&cause, result);
    struct failure *earlier = map_find(&failures->by_cause, cause.bytes, cause.size);
    struct failure *added = NULL;
    if (!earlier || failures->shows_each || text_equal(earlier->test->id, result->test->id)) {
        added = ARENA_NEW(&failures->arena, struct failure);
        added->test = result->test;
        map_add(&failures->arena, &failures->by_cause, cause.bytes, cause.size, added);
        LIST_ADD(&failures->arena, &failures->in_order, added);
    } else if (earlier->other_count++ < MOST_IDS_SHOWN) {
        earlier->others[earlier->other_count - 1] = result->test->id;
    }
    buffer_dispose(&cause);
    return added;
}

void failures_keep(struct failures *failures, struct failure *failure, const char *report) {
    failure->report = arena_string(&failures->arena, report);
}

bool failures_are_full(const struct failures *failures) {
    return failures->arena.total > MOST_IN_MEMORY;
}

static void show(struct buffer *out, const struct failure *failure) {
    size_t count = failure->other_count;
    buffer_add_string(out, failure->report);
    if (count > 0) {
        buffer_format(out, "the same in %zu more case%s:\n", count, text_plural(count));
    }
    for (size_t i = 0; i < count && i < MOST_IDS_SHOWN; i++) {
        buffer_add_string(out, "  ");
        style_add(out, failure->others[i]);
        buffer_add_char(out, '\n');
    }
    if (count > MOST_IDS_SHOWN) {
        buffer_format(out, "  and %zu more\n", count - MOST_IDS_SHOWN);
    }
}

void failures_drain(struct buffer *out, struct failures *failures) {
    for (size_t i = 0; i < failures->in_order.count; i++) {
        show(out, failures->in_order.items[i]);
    }
    arena_dispose(&failures->arena);
    *failures = (struct failures){.shows_each = failures->shows_each};
}
