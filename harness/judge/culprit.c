#include "harness/judge/culprit.h"

#include "harness/collect/sources.h"
#include "runtime/support/text.h"

#include <regex.h>
#include <stdlib.h>
#include <unistd.h>

/* "#1 0x7f9d in copy ring.c:5:3"; ThreadSanitizer has no address, and adds the object. */
static const char frame_pattern[] = "^ +#[0-9]+ (0x[0-9a-f]+ in )?([^ (]+(\\(.*\\)( const)?)?) "
                                    "([^:(]+):([0-9]+)(:[0-9]+)?( \\(.*)?$";

/* Where a summary goes on from the kind of the error to the sanitizer's own idea of its place. */
static const char ending_pattern[] = "( \\(/| [^ ]+:[0-9]+| in [^0-9]|\\.$|$)";

enum {
    FUNCTION = 2,
    FILE_NAME = 5,
    LINE = 6,
    PART_COUNT
};

static regex_t frame_regex;
static regex_t ending_regex;

static void compile_patterns(void) {
    static bool are_compiled;
    if (!are_compiled &&
        (regcomp(&frame_regex, frame_pattern, REG_EXTENDED | REG_NEWLINE) != 0 ||
         regcomp(&ending_regex, ending_pattern, REG_EXTENDED | REG_NEWLINE) != 0)) {
        memory_exhausted();
    }
    are_compiled = true;
}

static const char *part_of(struct arena *arena, const char *text, regmatch_t part) {
    return arena_copy(arena, text + part.rm_so, (size_t)(part.rm_eo - part.rm_so));
}

/* The sources of libc and of the sanitizers are not there to be read; their headers are. */
static bool is_users(const char *function, const char *path) {
    return !text_starts_with(function, "tine_") && !text_starts_with(function, "__") &&
           !text_starts_with(path, "/usr/include/") && access(path, R_OK) == 0;
}

static void rewrite_summary(struct tine_finding *finding, struct arena *arena,
                            const char *function) {
    const char *text = finding->text.bytes;
    regmatch_t ending;
    if (regexec(&ending_regex, text, 1, &ending, 0) == 0) {
        text = arena_format(arena, "%.*s at %s in %s%s", (int)ending.rm_so, text,
                            place_text(finding->place), function, strchrnul(text, '\n'));
        finding->text = (struct tine_text){text, strlen(text)};
    }
}

void culprit_name(struct tine_finding *finding, struct arena *arena,
                  const struct report_context *context) {
    compile_patterns();
    regmatch_t parts[PART_COUNT];
    for (const char *rest = finding->text.bytes;
         regexec(&frame_regex, rest, PART_COUNT, parts, 0) == 0; rest += parts[0].rm_eo) {
        const char *function = part_of(arena, rest, parts[FUNCTION]);
        const char *path = sources_find(context->settings->folder, context->module,
                                        part_of(arena, rest, parts[FILE_NAME]));
        if (is_users(function, path)) {
            finding->place =
                (struct tine_place){path, (int)strtol(rest + parts[LINE].rm_so, NULL, 10)};
            rewrite_summary(finding, arena, function);
            return;
        }
    }
}
