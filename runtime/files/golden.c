/* ASSERT_GOLDEN. */
#include "runtime/assert/diff.h"
#include "runtime/assert/printed.h"
#include "runtime/assert/site.h"
#include "runtime/files/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <tine.h>
#include <unistd.h>

/* These are not forgiven: the code may once have written them, and have stopped by mistake. */
static void add_editors_marks(struct draft *draft, const char *text, const char *golden) {
    if (strstr(golden, "\r\n") && !strstr(text, "\r\n")) {
        draft_add(draft, "\nThe file has CRLF line ends, and the text has not. If git converted "
                         "it, mark it `-text` in .gitattributes.");
    }
    if (text_byte_order_mark(golden) && !text_byte_order_mark(text)) {
        draft_add(draft, "\nThe file starts with a byte-order mark, and the text does not.");
    }
    if (text_starts_with(golden, "\xff\xfe") || text_starts_with(golden, "\xfe\xff")) {
        draft_add(draft, "\nThe file was saved as UTF-16.");
    }
}

static int explain(tine_site site, const char *text, const char *path, const struct span *golden) {
    struct diff_side actual = {site_argument(site, 0), span_of(text)};
    struct diff_side expected = {span_of(path), golden ? *golden : span_of("")};
    struct draft draft;
    draft_begin(&draft);
    if (golden) {
        diff_explain(&draft, actual, expected);
        add_editors_marks(&draft, text, golden->start);
    } else {
        draft_add(&draft, "there is no golden file %s", path);
        diff_add_lines(&draft, actual, expected);
    }
    if (!tine_is_temporary(path)) {
        tine_offer_update();
    }
    return tine_check(site, false, "%s", draft.text);
}

int tine_golden(tine_site site, const char *text, const char *name) {
    if (!name) {
        site_misuse(site, "the name is NULL");
    }
    tine_count_assertion();
    if (!text) {
        return tine_check(site, false, "the text is NULL");
    }
    if (printed_size_with_nuls(text) > 0) {
        return tine_check(site, false, "the output holds a NUL, at [%zu]", strlen(text));
    }
    const char *path = tine_source_path(site, name);
    bool exists = access(path, F_OK) == 0 || errno != ENOENT;
    struct span golden = exists ? files_read(site, path) : span_of("");
    if (exists && span_is(golden, text)) {
        tine_confirm_ref(path);
        return 1;
    }
    if (!tine_updating_refs() || tine_is_temporary(path)) {
        return explain(site, text, path, exists ? &golden : NULL);
    }
    const char *draft = tine_write_file(tine_draft_ref(path), text);
    tine_propose_ref(path, draft, NULL, NULL);
    return 1;
}
