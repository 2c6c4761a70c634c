#include "runtime/mock/reliance.h"

#include "runtime/assert/site.h"
#include "runtime/case/journal.h"
#include "runtime/mock/locals.h"
#include "runtime/platform/undefined.h"
#include "runtime/protocol/mocked.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <stdio.h>

enum {
    LONGEST_CLAIM = 1024
};

static struct arena memory;
static string_list names; /* by which the objects were loaded */
static string_list paths; /* one for each */

void reliance_note_objects(void) {
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        const char *name = object_path(object);
        char path[PATH_MAX];
        if (redirect_is_own(object) && !undefined_are_in(object) && !string_list_has(names, name) &&
            realpath(name, path)) {
            LIST_ADD(&memory, &names, arena_string(&memory, name));
            LIST_ADD(&memory, &paths, arena_string(&memory, path));
        }
    }
}

static enum mocked_kind kind_of(const struct mocked *function) {
    if (function->is_diverted) {
        return MOCKED_STATIC;
    }
    if (undefined_name_at(function->address)) {
        return MOCKED_UNDEFINED;
    }
    return function->is_passed_on ? MOCKED_PASSED_ON : MOCKED_DEFINED;
}

static void report_what_is_loaded(const struct mocked *function, struct tine_place place,
                                  const char *claim) {
    const struct entry entry = {.kind = TINE_MISUSE, .place = place};
    if (function->is_diverted) {
        return;
    }
    if (object_at(function->original) == object_first()) {
        journal_add(&entry,
                    "%s\nThe executable itself defines it. Compile its file with -O0 -g, or build "
                    "the suite as a shared object.",
                    claim);
    }
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (redirect_is_own(object) && redirect_has_namesake(object, function)) {
            journal_add(&entry,
                        "%s\n%s calls another function of that name. Define it once, in a library "
                        "that all who use it link.",
                        claim, basename(object_path(object)));
        }
    }
    if (locals_may_hide(function)) {
        journal_add(&entry,
                    "%s\nNothing is seen to define or to call it, so it may be a static function "
                    "that has left no trace. Compile all of the suite's files with -O0 -g.",
                    claim);
    }
}

void reliance_report(struct mock *mock, tine_site site) {
    const struct mocked *function = mock->function;
    if (mock->objects_reported == paths.count) {
        return;
    }
    char claim[LONGEST_CLAIM];
    if (site) {
        snprintf(claim, sizeof claim, "%s: not every call to %s can be counted", site_call(site),
                 function->name);
    } else {
        snprintf(claim, sizeof claim, "%s had no call, but cannot catch them all",
                 site_call(mock->site));
    }
    const struct entry entry = {.kind = ENTRY_RELIANCE,
                                .place = site_place(site ? site : mock->site)};
    report_what_is_loaded(function, entry.place, claim);
    for (size_t i = mock->objects_reported; i < paths.count; i++) {
        if (!locals_has_all_copies(function, names.items[i])) {
            journal_add(&entry, "%c%s %s\n%s", kind_of(function), function->name, claim,
                        paths.items[i]);
        }
    }
    mock->objects_reported = paths.count;
}
