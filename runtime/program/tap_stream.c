#include "runtime/program/tap_stream.h"

#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <strings.h>

struct counts {
    long planned; /* -1 without a plan */
    long results;
    long skipped;
};

static bool starts_with_word(const char *line, const char *word) {
    return text_starts_with(line, word) && strchr(" \r", line[strlen(word)]);
}

static bool has_directive(const char *line, const char *directive) {
    const char *remark = strchr(line, '#');
    return remark &&
           strncasecmp(remark + 1 + strspn(remark + 1, " "), directive, strlen(directive)) == 0;
}

/* A test that is marked as still to do must fail. */
static void read_line(struct counts *counts, const char *line) {
    bool is_ok = starts_with_word(line, "ok");
    bool is_result = is_ok || starts_with_word(line, "not ok");
    counts->results += is_result;
    counts->skipped += is_ok && has_directive(line, "skip");
    if ((is_result && is_ok == has_directive(line, "todo")) ||
        text_starts_with(line, "Bail out!")) {
        journal_add(&(struct entry){.kind = TINE_ASSERTION}, "TAP: %s", line);
    } else if (text_starts_with(line, "1..")) {
        counts->planned = strtol(line + strlen("1.."), NULL, 10);
    }
}

void tap_stream_judge(const char *output, enum tap_kind kind) {
    struct counts counts = {.planned = -1};
    char *rest = scope_format("%s", output);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        read_line(&counts, line);
    }
    if (counts.planned < 0 && kind == TAP_WITH_PLAN) {
        journal_add(&(struct entry){.kind = TINE_ASSERTION}, "TAP: it printed no plan");
    } else if (counts.planned >= 0 && counts.planned != counts.results) {
        journal_add(&(struct entry){.kind = TINE_ASSERTION},
                    "TAP: %ld tests were planned, and %ld ran", counts.planned, counts.results);
    } else if (counts.skipped == counts.results) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "TAP: no test ran");
    }
}
