#include "runtime/assert/site.h"

#include "runtime/assert/draft.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"

#include <stdlib.h>
#include <string.h>

static const char *next_field(const char *field) {
    return field + strlen(field) + 1;
}

struct tine_place site_place(tine_site site) {
    return (struct tine_place){site + 1, (int)strtol(next_field(site), NULL, 10)};
}

const char *site_call(tine_site site) {
    return next_field(next_field(site));
}

struct span site_argument(tine_site site, int index) {
    struct span rest = span_of(site_call(site));
    ctext_take_name(&rest);
    ctext_unwrap(&rest, '(');
    struct span argument = span_of("");
    for (int i = 0; i <= index; i++) {
        if (!ctext_next_item(&argument, &rest)) {
            return span_of("");
        }
    }
    return argument;
}

bool site_stops(tine_site site) {
    return site[0] == TINE_ASSERTS[0];
}

void site_misuse(tine_site site, const char *format, ...) {
    struct trace trace = {0};
    trace_capture(&trace);
    struct entry entry = {.kind = TINE_MISUSE, .trace = &trace};
    struct draft draft;
    draft_begin(&draft);
    if (site) {
        entry.place = site_place(site);
        draft_add(&draft, "%s: ", site_call(site));
    }
    va_list arguments;
    va_start(arguments, format);
    draft_vadd(&draft, format, arguments);
    va_end(arguments);
    journal_add(&entry, "%s", draft.text);
    case_stop();
}
