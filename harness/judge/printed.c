#include "harness/judge/printed.h"

#include "runtime/support/regex.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROUPS = 2
};

static bool find_groups(const char *groups[MOST_GROUPS], struct arena *arena, const char *pattern,
                        const char *text) {
    regex_t regex;
    regmatch_t found[1 + MOST_GROUPS];
    if (!*pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        return false;
    }
    bool is_found = regexec(&regex, text, COUNT_OF(found), found, 0) == 0;
    for (size_t i = 0; is_found && i < MOST_GROUPS; i++) {
        regmatch_t group = found[1 + i];
        groups[i] = group.rm_so < 0 ? ""
                                    : arena_copy(arena, text + group.rm_so,
                                                 (size_t)(group.rm_eo - group.rm_so));
    }
    regfree(&regex);
    return is_found;
}

/* A framework may colour its words even when it prints to a pipe. */
static char *without_colours(char *text) {
    char *out = text;
    for (const char *next = text; *next;) {
        size_t size = 0;
        if (*next == '\033' && next[1] == '[') {
            size = 2 + strspn(next + 2, "0123456789;");
        }
        if (size > 0 && next[size] == 'm') {
            next += size + 1;
        } else {
            *out++ = *next++;
        }
    }
    *out = '\0';
    return text;
}

void printed_pick(struct tine_finding *finding, struct arena *arena, const char *message,
                  const char *place, struct tine_text output) {
    const char *text = without_colours(arena_copy(arena, output.bytes, output.size));
    const char *groups[MOST_GROUPS];
    if (find_groups(groups, arena, message, text)) {
        finding->text = (struct tine_text){groups[0], strlen(groups[0])};
    }
    if (find_groups(groups, arena, place, text)) {
        finding->place = (struct tine_place){groups[0], (int)strtol(groups[1], NULL, 10)};
    }
}
