#include "harness/collect/includes.h"

#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool starts_line(const char *text, const char *at) {
    while (at > text && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at == text || at[-1] == '\n';
}

static void scan(string_list *names, const char *text, bool may_have_guard) {
    int conditions = 0;
    for (const char *at = text; (at = strchr(at, '#')); at++) {
        const char *directive = starts_line(text, at) ? skip_blanks(at + 1) : "";
        if (text_starts_with(directive, "if")) {
            conditions += !(may_have_guard && text_starts_with(directive, "ifndef"));
            may_have_guard = false;
        } else if (text_starts_with(directive, "endif")) {
            conditions--;
        } else if (text_starts_with(directive, "include") && conditions <= 0) {
            const char *name = skip_blanks(directive + strlen("include"));
            if (*name == '"') {
                LIST_ADD(lasting, names, arena_copy(lasting, name + 1, strcspn(name + 1, "\"\n")));
            }
        }
    }
}

string_list includes_of(const char *path) {
    static struct map known;
    string_list *names = map_get(&known, path);
    if (!names) {
        names = ARENA_NEW(lasting, string_list);
        map_set(lasting, &known, path, names);
        struct buffer text = {0};
        if (file_read(&text, path, LARGEST_SOURCE) == 0) {
            scan(names, buffer_string(&text), !text_ends_with(path, ".c"));
        }
        buffer_dispose(&text);
    }
    return *names;
}
