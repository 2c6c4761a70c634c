#include "runtime/mock/patterns.h"

#include "runtime/assert/site.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/support/text.h"

#include <sys/param.h>

enum {
    MOST_CALLS_SHOWN = 40,
    LONGEST_TEXT_SHOWN = 200
};

static bool is_anything(const struct clause_value *value) {
    return text_equal(value->datum.type->name, "tine_anything");
}

/* A struct that is given for a pointer stands for what that leads to. */
static bool is_target(const struct clause_value *value, const struct data_type *parameter) {
    const struct data_type *type = value->datum.type;
    return parameter->kind == TYPE_POINTER && type_is_compound(type) && !is_anything(value) &&
           (parameter->target->kind == TYPE_VOID || type_is_same(type, parameter->target));
}

struct call_pattern call_pattern_of(tine_site site, const struct callee *callee,
                                    const struct clause_value *arguments, size_t count) {
    if (count == 0) {
        return (struct call_pattern){site, callee, NULL};
    }
    size_t wanted = callee->type->members.count;
    if (count != wanted) {
        site_misuse(site, "%s has %zu parameter%s, not %zu; write _ for any argument", callee->name,
                    wanted, text_plural(wanted), count);
    }
    struct clause_value *converted = scope_alloc(count * sizeof *converted);
    for (size_t i = 0; i < count; i++) {
        const struct data_type *type = callee->type->members.items[i].type;
        converted[i] = arguments[i];
        if (!is_anything(&arguments[i]) && !is_target(&arguments[i], type)) {
            const char *role = scope_format("parameter %zu of %s", i + 1, callee->name);
            converted[i].datum = clause_convert(site, arguments[i].datum, type, role);
        }
    }
    return (struct call_pattern){site, callee, converted};
}

static bool starts_with_bytes(tine_site site, struct span snapshot, struct span wanted) {
    if (snapshot.size < MIN(wanted.size, SNAPSHOT_SIZE) ||
        memcmp(snapshot.start, wanted.start, MIN(wanted.size, SNAPSHOT_SIZE)) != 0) {
        return false;
    }
    if (wanted.size > SNAPSHOT_SIZE) {
        site_misuse(site, "a stub keeps only %d bytes of what a pointer leads to; use calls()",
                    SNAPSHOT_SIZE);
    }
    return true;
}

/* A text must end where the expected one does. Against other bytes, its NUL does not count. */
static bool has_content(tine_site site, const struct call_argument *got,
                        const struct clause_value *wanted) {
    bool is_text = type_is_text(got->datum.type);
    struct span content = {wanted->content.start, wanted->content.size + is_text};
    if (is_text || !wanted->array.start) {
        return content.size > 0 && starts_with_bytes(site, got->snapshot, content);
    }
    if (starts_with_bytes(site, got->snapshot, wanted->array)) {
        return true;
    }
    if (content.size > 0 && starts_with_bytes(site, got->snapshot, content)) {
        site_misuse(site,
                    "a `char` array matches an argument only as far as its first NUL\n"
                    "Cast it to `char *` if it is a text; make it `unsigned char` for bytes.");
    }
    return false;
}

static bool argument_matches(tine_site site, const struct call_argument *got,
                             const struct clause_value *wanted) {
    const struct data_type *type = wanted->datum.type;
    if (is_anything(wanted)) {
        return true;
    }
    if (is_target(wanted, got->datum.type)) {
        if (type->size > SNAPSHOT_SIZE) {
            site_misuse(site, "a stub cannot keep a struct of over %d bytes", SNAPSHOT_SIZE);
        }
        struct datum target = {type, got->snapshot.start};
        return got->snapshot.size >= type->size &&
               datum_compare(site, NULL, target, wanted->datum) == 0;
    }
    if (type->kind == TYPE_POINTER) {
        return datum_address(got->datum) == datum_address(wanted->datum) ||
               (wanted->content.start && has_content(site, got, wanted));
    }
    return datum_compare(site, NULL, got->datum, wanted->datum) == 0;
}

bool call_matches(const struct call *call, const struct call_pattern *pattern) {
    if (!call || call->callee != pattern->callee) {
        return false;
    }
    for (size_t i = 0; pattern->arguments && i < call->callee->type->members.count; i++) {
        if (!argument_matches(pattern->site, &call->arguments[i], &pattern->arguments[i])) {
            return false;
        }
    }
    return true;
}

const struct call_pattern *call_pattern_for(const struct call *call,
                                            const struct call_pattern *patterns, size_t count) {
    for (size_t i = 0; call && i < count; i++) {
        if (patterns[i].callee == call->callee) {
            return &patterns[i];
        }
    }
    return NULL;
}

/* `wanted` may be NULL. A `char *` that is not const may be room for a text, and hold none yet. */
static void print_argument(struct draft *draft, const struct call_argument *got,
                           const struct clause_value *wanted) {
    const struct data_type *type = got->datum.type;
    struct span snapshot = got->snapshot;
    bool wants_content = wanted && wanted->content.start && snapshot.size > 0;
    if (type_is_text(type) && snapshot.size > 0 &&
        (wants_content || type->flags & TYPE_POINTS_TO_CONST)) {
        snapshot.size = strnlen(snapshot.start, snapshot.size);
        draft_add_quoted(draft, snapshot, LONGEST_TEXT_SHOWN);
    } else if (wants_content && type->target->size <= 1) {
        snapshot.size = MIN(snapshot.size, wanted->content.size);
        draft_add_quoted(draft, snapshot, LONGEST_TEXT_SHOWN);
    } else if (wants_content) {
        struct data_type array = {.kind = TYPE_ARRAY, .target = type->target};
        array.size = MIN(snapshot.size, wanted->content.size);
        datum_print(draft, (struct datum){&array, snapshot.start});
    } else if (wanted && is_target(wanted, type) && snapshot.size >= wanted->datum.type->size) {
        datum_print(draft, (struct datum){wanted->datum.type, snapshot.start});
    } else {
        datum_print(draft, got->datum);
    }
}

void call_print(struct draft *draft, const struct call *call, const struct call_pattern *pattern) {
    draft_add(draft, "%s(", call->callee->name);
    for (size_t i = 0; i < call->callee->type->members.count; i++) {
        draft_add(draft, "%s", i > 0 ? ", " : "");
        print_argument(draft, &call->arguments[i],
                       pattern->arguments ? &pattern->arguments[i] : NULL);
    }
    draft_add(draft, ")");
}

static void note_call(const struct call *call, const struct call_pattern *pattern, size_t number) {
    struct draft draft;
    draft_begin(&draft);
    call_print(&draft, call, pattern);
    struct trace trace = {.addresses = {call->return_address - 1}, .count = 1};
    journal_add(&(struct entry){.kind = TINE_NOTE_TEXT, .trace = &trace}, "call %zu: %s", number,
                draft.text);
}

void calls_note(const struct call_pattern *patterns, size_t count) {
    size_t calls = 0;
    for (size_t i = 0; i < call_log_count(); i++) {
        const struct call *call = call_log_at(i);
        const struct call_pattern *pattern = call_pattern_for(call, patterns, count);
        if (pattern && ++calls <= MOST_CALLS_SHOWN) {
            note_call(call, pattern, calls);
        }
    }
    if (calls > MOST_CALLS_SHOWN) {
        journal_add(&(struct entry){.kind = TINE_NOTE_TEXT}, "and %zu more calls",
                    calls - MOST_CALLS_SHOWN);
    }
}
