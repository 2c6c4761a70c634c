#include "runtime/program/tap_stream.h"

#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t"

struct counts {
    long planned; /* -1 without a plan */
    long results;
    long skipped;
    bool is_closed; /* by a plan that follows the results */
};

static void fail(const char *why, const char *line) {
    journal_add(&(struct entry){.kind = TINE_ASSERTION}, "TAP: %s%s", why, line);
}

/* What follows the word, or NULL if the text does not start with that. */
static const char *after_word(const char *text, const char *word) {
    const char *rest = text_starts_with(text, word) ? text + strlen(word) : NULL;
    return rest && strchr(BLANKS "\r", *rest) ? rest : NULL;
}

/* What follows the directive, or NULL if the line has none. */
static const char *after_directive(const char *line, const char *directive) {
    const char *sign = strchr(line, '#');
    const char *word = sign ? sign + 1 + strspn(sign + 1, BLANKS) : "";
    return strncasecmp(word, directive, strlen(directive)) == 0 ? word + strlen(directive) : NULL;
}

/* A test that is marked as still to do must fail. */
static void read_result(struct counts *counts, const char *line, const char *rest) {
    bool is_ok = *line == 'o';
    const char *after = after_directive(line, "todo");
    bool is_to_do = after && !isalnum((unsigned char)*after);
    rest += strspn(rest, BLANKS);
    char *end = NULL;
    long number = strtol(rest, &end, 10);
    bool has_number = isdigit((unsigned char)*rest) && strchr(BLANKS "\r", *end);
    counts->results++;
    counts->skipped += is_ok && after_directive(line, "skip");
    if (is_ok == is_to_do) {
        fail("", line);
    } else if (counts->is_closed || (has_number && number != counts->results)) {
        fail("out of order: ", line);
    }
}

static void read_line(struct counts *counts, const char *line) {
    const char *rest = after_word(line, *line == 'o' ? "ok" : "not ok");
    if (rest) {
        read_result(counts, line, rest);
    } else if (text_starts_with(line + strspn(line, BLANKS), "Bail out!")) {
        fail("", line);
    } else if (text_starts_with(line, "1..") && counts->planned >= 0) {
        fail("a second plan: ", line);
    } else if (text_starts_with(line, "1..")) {
        counts->planned = strtol(line + strlen("1.."), NULL, 10);
        counts->is_closed = counts->results > 0;
    }
}

void tap_stream_judge(struct tine_text output, enum tap_kind kind) {
    struct counts counts = {.planned = -1};
    char *rest = scope_alloc(output.size + 1);
    for (size_t i = 0; i < output.size; i++) {
        rest[i] = (char)(output.bytes[i] ? output.bytes[i] : ' ');
    }
    rest[output.size] = '\0';
    for (const char *line; (line = strsep(&rest, "\n"));) {
        read_line(&counts, line);
    }
    if (counts.planned < 0 && kind == TAP_WITH_PLAN) {
        fail("it printed no plan", "");
    } else if (counts.planned >= 0 && counts.planned != counts.results) {
        journal_add(&(struct entry){.kind = TINE_ASSERTION},
                    "TAP: %ld tests were planned, and %ld ran", counts.planned, counts.results);
    } else if (counts.skipped == counts.results) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "TAP: no test ran");
    }
}
