#include "harness/collect/tallies.h"

#include "harness/collect/tokens.h"
#include "runtime/support/text.h"

#include <ctype.h>

static struct span name_before(const char *text, const char *end) {
    while (end > text && end[-1] == ' ') {
        end--;
    }
    const char *start = end;
    while (start > text && token_is_name_letter(start[-1])) {
        start--;
    }
    return (struct span){start, (size_t)(end - start)};
}

static struct span name_after(const char *start) {
    struct span name = {start + strspn(start, " "), 0};
    while (token_is_name_letter(name.start[name.size])) {
        name.size++;
    }
    return name;
}

static bool is_named_for_failures(struct span name) {
    static const char *const words[] = {"fail", "error", "errs", "bad", "wrong", "mismatch"};
    for (size_t at = 0; at < name.size; at++) {
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (tolower((unsigned char)name.start[at]) == *words[i] &&
                strncasecmp(name.start + at, words[i], strlen(words[i])) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Whether "++", "+=", "|=", "= 1" or "= true" starts at `sign`. */
static bool raises(const char *text, const char *sign) {
    if (*sign != '=') {
        return sign[1] == '=' || (*sign == '+' && sign[1] == '+');
    }
    const char *value = sign + (sign[1] == ' ' ? 2 : 1);
    if ((*value != '1' && *value != 't') || sign == text || sign[-1] == '=') {
        return false;
    }
    return span_is(name_after(value), "1") || span_is(name_after(value), "true");
}

static struct span raised_name(const char *text, const char *sign) {
    if (!raises(text, sign)) {
        return (struct span){sign, 0};
    }
    struct span before = name_before(text, sign);
    return before.size == 0 && sign[1] == '+' ? name_after(sign + strlen("++")) : before;
}

bool tallies_may_be_raised_in(const char *text) {
    for (const char *sign = "+|="; *sign; sign++) {
        for (const char *at = text; (at = strchr(at, *sign)); at++) {
            if (raises(text, at) && is_named_for_failures(raised_name(text, at))) {
                return true;
            }
        }
    }
    return false;
}

/* An indented line belongs to the function or the declaration that was begun above it. */
bool tallies_may_be_declared_in(const char *text) {
    bool is_in_function = false;
    for (const char *at = text; *at; at += *at == '\n') {
        struct span line = {at, (size_t)(strchrnul(at, '\n') - at)};
        if (token_is_name_letter(*at)) {
            is_in_function = at[strcspn(at, "(;=\n")] == '(';
        } else if (*at == '}') {
            is_in_function = false;
        }
        if (!is_in_function && is_named_for_failures(line)) {
            return true;
        }
        at += line.size;
    }
    return false;
}

/* A parameter has another name where it is read. */
static void add_if_tally(string_list *tallies, struct span name, const struct routine *routine) {
    if (!is_named_for_failures(name)) {
        return;
    }
    struct span parameters = {routine->text.start, strcspn(routine->text.start, ")")};
    const char *tally = arena_copy(lasting, name.start, name.size);
    if (!tokens_have(parameters, tally) && !string_list_has(*tallies, tally)) {
        LIST_ADD(lasting, tallies, tally);
    }
}

string_list tallies_of_check(const struct routine *check) {
    string_list tallies = {0};
    bool has_condition = false;
    struct cursor cursor = cursor_at(check->text.start);
    for (struct span token; (token = cursor_take_within(&cursor, check->text)).size > 0;) {
        has_condition |= token_is(token, "if");
        if (token_is(token, "+") || token_is(token, "|") ||
            (token_is(token, "=") && has_condition)) {
            add_if_tally(&tallies, raised_name(check->text.start, token.start), check);
        }
    }
    return tallies;
}

string_list tallies_of_test(const struct routine *test) {
    string_list tallies = {0};
    int parentheses = 0;
    struct cursor cursor = cursor_at(test->text.start);
    for (struct span token; (token = cursor_take_within(&cursor, test->text)).size > 0;) {
        parentheses += token_is(token, "(") - token_is(token, ")");
        if (token_is(token, "+") && parentheses == 0) {
            struct span name = raised_name(test->text.start, token.start);
            bool is_variable = name.size > 0 && !strchr(".>", name.start[-1]);
            if (is_variable) {
                add_if_tally(&tallies, name, test);
            }
        }
    }
    return tallies;
}

static bool is_written(struct span previous, struct span name) {
    const char *after = name.start + name.size + strspn(name.start + name.size, " ");
    return (token_is(previous, "+") && previous.start[-1] == '+') ||
           (TEXT_MATCHES_ANY(text_starts_with, after, "++", "+=", "|=", "=") &&
            !text_starts_with(after, "=="));
}

static bool is_declared(struct span previous, struct cursor after) {
    return token_is_name(previous) && !token_is(previous, "return") && cursor_is_before(after, ";");
}

bool tally_is_read(const char *tally, struct span text) {
    struct cursor cursor = cursor_at(text.start);
    struct span previous = span_of("");
    for (struct span token; (token = cursor_take_within(&cursor, text)).size > 0;
         previous = token) {
        if ((token_is(token, "printf") || token_is(token, "fprintf")) &&
            cursor_is_before(cursor, "(")) {
            cursor_skip_parentheses(&cursor);
        } else if (token_is(token, tally) && !is_written(previous, token) &&
                   !is_declared(previous, cursor)) {
            return true;
        }
    }
    return false;
}

bool tally_is_static(const char *tally, const char *text) {
    struct cursor cursor = cursor_at(text);
    bool is_static = false;
    for (struct span token; (token = cursor_take(&cursor)).size > 0;) {
        is_static = cursor.is_at_line_start ? token_is(token, "static") : is_static;
        if (is_static && token_is(token, tally)) {
            return true;
        }
    }
    return false;
}
