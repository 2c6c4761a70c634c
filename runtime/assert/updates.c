/* A case's part in --update-refs. harness/events/references.c has the runner's. */
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/support/map.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <tine.h>
#include <unistd.h>

/* What an xfail case makes is known to be wrong. */
static bool may_update(void) {
    return !(current.order.flags & ORDER_EXPECTS_FAILURE);
}

int tine_updating_refs(void) {
    return run_options.flags & RUN_UPDATE_REFS && may_update();
}

void tine_offer_update(void) {
    if (may_update()) {
        journal_add(&(struct entry){.kind = TINE_UPDATE_OFFER}, "--update-refs");
    }
}

static const char *last_part(const char *path) {
    return basename(scope_format("%s", path));
}

/* One name for a file, however it was spelt and whether or not it exists yet. */
static const char *resolve(const char *path) {
    char *real = scope_alloc(PATH_MAX);
    if (realpath(path, real)) {
        return real;
    }
    const char *parent = dirname(scope_format("%s", path));
    if (errno != ENOENT || strcmp(parent, path) == 0) {
        site_misuse(NULL, "cannot write %s: %s", path, strerror(errno));
    }
    return scope_format("%s/%s", resolve(parent), last_part(path));
}

/* Beside the cases' folders, which go as soon as they pass. The name keeps the file's ending. */
const char *tine_draft_ref(const char *path) {
    char *folder = scope_format("%s/../draft-XXXXXX", tine_tmp_path());
    if (!mkdtemp(folder)) {
        site_misuse(NULL, "cannot make a folder for a draft of %s: %s", path, strerror(errno));
    }
    return scope_format("%s/%s", resolve(folder), last_part(path));
}

/* The draft that any case of this run proposed first for the file, which may be this one. */
static const char *first_draft(const char *path, const char *draft) {
    const char *link =
        scope_format("%s/first-%016" PRIx64, run_options.tmp_root, hash_string(0, path));
    if (symlink(draft, link) != 0 && errno != EEXIST) {
        site_misuse(NULL, "cannot make %s: %s", link, strerror(errno));
    }
    return resolve(link);
}

static void tell_runner(const char *path, const char *draft) {
    journal_add(&(struct entry){.kind = TINE_UPDATED_REF, .subject = draft}, "%s", path);
    if (atomic_load(&current.flags) & REPORT_JOURNAL_FULL) {
        site_misuse(NULL,
                    "cannot update %s, since the case has too many notes, warnings or "
                    "references to report; split it",
                    path);
    }
}

void tine_propose_ref(const char *path, const char *draft,
                      int (*is_alike)(const char *other_draft, void *context), void *context) {
    path = resolve(path);
    const char *first = is_alike ? first_draft(path, draft) : draft;
    bool takes_first = is_alike && strcmp(first, draft) != 0 && is_alike(first, context);
    tell_runner(path, takes_first ? first : draft);
}

void tine_confirm_ref(const char *path) {
    if (tine_updating_refs() && !tine_is_temporary(path)) {
        tell_runner(resolve(path), "");
    }
}
