#include "harness/collect/conditions.h"

#include "harness/collect/tokens.h"
#include "runtime/platform/macros.h"
#include "runtime/support/text.h"

#include <sys/param.h>

static enum truth opposite(enum truth truth) {
    return (enum truth)(-truth);
}

static enum truth truth_of_name(struct span name) {
    if (token_is(name, "1") || macro_is_of_this_system(name.start)) {
        return TRUTH_ALWAYS;
    }
    bool is_foreign =
        token_is(name, "0") || token_is(name, "WIN32") || macro_is_of_other_system(name.start);
    return is_foreign ? TRUTH_NEVER : TRUTH_UNKNOWN;
}

/* It knows names, `!`, `&&` and `||`. Parentheses make no difference unless they hold an operator.
 */
static enum truth truth_of_line(struct cursor cursor) {
    enum truth any = TRUTH_NEVER;
    enum truth all = TRUTH_ALWAYS;
    bool is_negated = false;
    int depth = 0;
    for (struct span token; (token = cursor_take(&cursor)).size > 0 && !cursor.is_at_line_start;) {
        if (token_is(token, "(") || token_is(token, ")")) {
            depth += token_is(token, "(") ? 1 : -1;
        } else if (token_is(token, "!")) {
            is_negated = !is_negated;
        } else if (depth == 0 && (token_is(token, "|") || token_is(token, "&"))) {
            any = token_is(token, "|") ? MAX(any, all) : any;
            all = token_is(token, "|") ? TRUTH_ALWAYS : all;
            cursor_take(&cursor);
        } else if (!token_is_name(token) && !token_is(token, "0") && !token_is(token, "1")) {
            return TRUTH_UNKNOWN;
        } else if (!token_is(token, "defined")) {
            enum truth own = is_negated ? opposite(truth_of_name(token)) : truth_of_name(token);
            all = MIN(all, own);
            is_negated = false;
        }
    }
    return MAX(any, all);
}

/* That of #else is empty, and so true. */
static enum truth truth_of_directive(const char *word) {
    struct cursor cursor = cursor_at(word);
    struct span name = cursor_take(&cursor);
    enum truth truth = truth_of_line(cursor);
    return token_is(name, "ifndef") || token_is(name, "elifndef") ? opposite(truth) : truth;
}

void conditions_read(struct conditions *conditions, const char *word, bool is_guard) {
    bool is_first = text_starts_with(word, "if");
    conditions->depth += is_first - (text_starts_with(word, "endif") && conditions->depth > 0);
    if ((is_first || text_starts_with(word, "el")) && conditions->depth > 0 &&
        conditions->depth <= DEEPEST_CONDITION) {
        struct branch *branch = &conditions->open[conditions->depth - 1];
        enum truth before = is_first ? TRUTH_NEVER : branch->was_any_taken;
        enum truth own = is_guard ? TRUTH_ALWAYS : truth_of_directive(word);
        *branch = (struct branch){MIN(own, opposite(before)), MAX(own, before)};
    }
}

enum truth conditions_truth(const struct conditions *conditions) {
    enum truth truth = conditions->depth > DEEPEST_CONDITION ? TRUTH_UNKNOWN : TRUTH_ALWAYS;
    for (int i = 0; i < MIN(conditions->depth, DEEPEST_CONDITION); i++) {
        truth = MIN(truth, conditions->open[i].is_taken);
    }
    return truth;
}

int conditions_undecided(const struct conditions *conditions) {
    int count = 0;
    for (int i = 0; i < conditions->depth; i++) {
        count += i >= DEEPEST_CONDITION || conditions->open[i].is_taken == TRUTH_UNKNOWN;
    }
    return count;
}
