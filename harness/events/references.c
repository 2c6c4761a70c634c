#include "harness/events/references.h"

#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <errno.h>

struct reference {
    const char *path;
    const char *draft; /* "" if the file is to stay as it is */
    const struct tine_case *test;
    const struct tine_case *latest;    /* of those that want it */
    const struct tine_case *dissenter; /* one that wants it otherwise, or NULL */
};

static LIST(struct reference *) references;
static struct map by_path;

static bool are_same_drafts(const char *one, const char *other) {
    return text_equal(one, other) || (*one && *other && files_are_same(one, other, SIZE_MAX));
}

/* Returns whether the file is to change, as far as is known, and the case has not yet said so. */
static bool note_wish(const struct tine_case *test, const char *path, const char *draft) {
    struct reference *reference = map_get(&by_path, path);
    if (!reference) {
        reference = ARENA_NEW(lasting, struct reference);
        *reference = (struct reference){arena_string(lasting, path), arena_string(lasting, draft),
                                        test, NULL, NULL};
        map_set(lasting, &by_path, reference->path, reference);
        LIST_ADD(lasting, &references, reference);
    } else if (!reference->dissenter && !are_same_drafts(reference->draft, draft)) {
        reference->dissenter = test;
    }
    bool is_news = reference->latest != test;
    reference->latest = test;
    return *draft && !reference->dissenter && is_news;
}

static bool has_wish(const struct tine_result *result) {
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].kind == TINE_UPDATED_REF) {
            return true;
        }
    }
    return false;
}

struct tine_result references_note(const struct tine_result *result) {
    if (!has_wish(result)) {
        return *result;
    }
    LIST(struct tine_finding) shown = {0};
    for (size_t i = 0; i < result->finding_count; i++) {
        struct tine_finding finding = result->findings[i];
        if (finding.kind != TINE_UPDATED_REF) {
            LIST_ADD(lasting, &shown, finding);
        } else if (result->outcome == TINE_PASSED &&
                   note_wish(result->test, finding.text.bytes, finding.subject)) {
            finding.subject = "";
            LIST_ADD(lasting, &shown, finding);
        }
    }
    struct tine_result told = *result;
    told.findings = shown.items;
    told.finding_count = shown.count;
    return told;
}

/* Returns what went wrong, or NULL. */
static const char *put_in_place(const struct reference *reference) {
    if (reference->dissenter) {
        const char *id = reference->test->id;
        const char *who = reference->dissenter == reference->test
                              ? arena_format(lasting, "two assertions of %s", id)
                              : arena_format(lasting, "%s and %s", id, reference->dissenter->id);
        return arena_format(lasting,
                            "%s want different contents in %s, so it is left as it was; "
                            "give each its own file",
                            who, reference->path);
    }
    struct buffer bytes = {0};
    const char *problem = NULL;
    if (*reference->draft && (file_read(&bytes, reference->draft, SIZE_MAX) != 0 ||
                              file_replace(reference->path, bytes.bytes, bytes.size) != 0)) {
        problem = arena_format(lasting, "cannot write %s: %s", reference->path, strerror(errno));
    }
    buffer_dispose(&bytes);
    return problem;
}

void references_write(void (*notify)(const struct tine_notice *notice)) {
    for (size_t i = 0; i < references.count; i++) {
        const char *problem = put_in_place(references.items[i]);
        if (problem) {
            notify(&(struct tine_notice){TINE_NOTICE_ERROR, references.items[i]->test->suite,
                                         problem});
        }
    }
}
