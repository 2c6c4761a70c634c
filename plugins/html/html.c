/* --html: the page of this run, with trends if --history is given too. */
#include "plugins/html/page.h"
#include "plugins/report/describe.h"
#include "plugins/report/machine.h"

static struct page page = {.document.option = "html"};

static int on_configure(struct tine_run *run) {
    run->keep_output = true;
    return document_check(&page.document, run);
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    page_add_result(&page, run, result);
    return document_settle(&page.document, run);
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    (void)run;
    page_add_notice(&page, notice);
    return 0;
}

static int on_finish(const struct tine_run *run) {
    struct buffer summary = {0};
    describe_totals(&summary, run);
    struct run_facts facts = {.machine = machine_name(), .summary = buffer_string(&summary)};
    struct store history = {0};
    if (run->option("history")) {
        /* A history that cannot be read gives no trends; its own plugin reports the cause. */
        store_open_for(&history, run, STORE_READ);
        facts.id = store_find_run(&history, run);
        facts.history = facts.id != 0 ? &history : NULL;
    }
    page_end_run(&page, run, facts);
    store_close(&history);
    buffer_dispose(&summary);
    return page_save(&page, run);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "html",
    .is_report = true,
    .can_finish_again = true,
    .configure = on_configure,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
};
