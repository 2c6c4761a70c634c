/* One web page for one run or several. The page carries its data as JSON Lines, which web/page.js
 * shows as text, so nothing from a test is ever read as markup. Zeroed, a page is ready. */
#ifndef PLUGINS_HTML_PAGE_H
#define PLUGINS_HTML_PAGE_H

#include "plugins/history/store.h"
#include "plugins/report/document.h"

struct page {
    struct document document; /* its body has a line for each case and each notice */
    size_t line_count;
    struct buffer runs;   /* a line for each run, which says where its own lines end */
    struct buffer record; /* a line on its way to one of those */
    struct buffer text;
    size_t failure_bytes; /* these are held under limits, so that any page opens quickly */
    size_t other_bytes;
    size_t attachment_bytes;
};

struct run_facts {
    const char *machine;
    const char *summary;
    struct store *history; /* NULL for a page without trends */
    int64_t id;            /* of the run, in the history */
};

/* A run is its results and notices, then page_end_run. */
void page_add_result(struct page *page, const struct tine_run *run,
                     const struct tine_result *result);
void page_add_notice(struct page *page, const struct tine_notice *notice);
void page_end_run(struct page *page, const struct tine_run *run, struct run_facts facts);

/* Writes the file, and forgets the ends of runs, so that one can be ended and saved again. Returns
 * 0 or `run->fail(...)`. */
int page_save(struct page *page, const struct tine_run *run);

#endif
