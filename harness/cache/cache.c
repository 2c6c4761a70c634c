#include "harness/cache/cache.h"

#include "harness/cache/accounts.h"
#include "harness/cache/fingerprint.h"
#include "harness/cache/folder.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "harness/round.h"
#include "harness/select/order.h"
#include "harness/stamp.h"

#include "runtime/support/text.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct settings *settings;
static const account_list *accounts;
static module_list suites;
static bool is_idle;
static size_t still_failing;
static size_t urgent_count;

void cache_open(const struct settings *given) {
    settings = given;
    store_open(settings);
}

void cache_meet(const struct collection *collection) {
    accounts = accounts_open(settings, collection);
    suites = collection->suites;
}

void cache_note_file(const char *path, bool has_failed) {
    store_set(&store_dossier(path)->file, FACT_FAILED, has_failed);
}

double cache_duration(const struct tine_case *test) {
    return (double)accounts_fact(test, FACT_MICROSECONDS) / 1e6;
}

bool cache_is_idle(void) {
    return is_idle;
}

size_t cache_urgent_count(void) {
    return urgent_count;
}

/* Before the run, so that a file which is rebuilt during it does not pass for tested. */
static void take_fingerprints(const struct tine_run *run) {
    for (size_t start = 0, size = 0; start < run->case_count; start += size) {
        size = order_suite_size(run->cases + start, run->case_count - start);
        struct account *account = accounts_account(run->cases[start]);
        account->selected += size;
        account->fingerprint = fingerprint_of(account->suite, run->cases + start, size);
        account->data = data_survey(account->dossier, settings->root);
    }
}

typedef bool case_filter(const struct tine_case *test);

/* Moves the cases that fit to the front, with both parts in their order, and counts them. */
static size_t bring_forward(struct tine_run *run, case_filter *fits) {
    case_list others = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        if (fits(run->cases[i])) {
            run->cases[count++] = run->cases[i];
        } else {
            LIST_ADD(lasting, &others, run->cases[i]);
        }
    }
    for (size_t i = 0; i < others.count; i++) {
        run->cases[count + i] = others.items[i];
    }
    return count;
}

static bool has_failed(const struct tine_case *test) {
    const struct account *account = accounts_account(test);
    return account->has_failures && (account->has_lost_failure || accounts_fact(test, FACT_FAILED));
}

static bool is_green(const struct account *account) {
    return !account->has_failures && !account->data.is_partial &&
           accounts_knows(account, FACT_GREEN, account->fingerprint);
}

static bool has_changed(const struct tine_case *test) {
    return !is_green(accounts_account(test));
}

static void keep_changed(struct tine_run *run) {
    size_t left_out = 0;
    for (size_t i = 0; i < accounts->count; i++) {
        left_out += accounts->items[i]->selected > 0 && is_green(accounts->items[i]);
    }
    run->case_count = bring_forward(run, has_changed);
    is_idle = run->case_count == 0;
    events_notify(TINE_NOTICE_INFO, "", "--changed: %sleft out %zu unchanged suite%s",
                  is_idle ? "nothing has changed; " : "", left_out, text_plural(left_out));
}

static void keep_failed(struct tine_run *run) {
    const dossier_list *missing = accounts_missing();
    if (missing->count > 0) {
        events_notify(TINE_NOTICE_INFO, "",
                      "--lf: %s failed and is no longer a suite here, so all cases run",
                      path_relative(settings->folder, missing->items[0]->path));
        return;
    }
    if (access(cache_path(settings, ""), W_OK) != 0 && errno != ENOENT) {
        events_notify(TINE_NOTICE_INFO, "", "--lf: the cache cannot be kept current, so all run");
        return;
    }
    size_t count = bring_forward(run, has_failed);
    if (count == 0) {
        events_notify(TINE_NOTICE_INFO, "", "--lf: none of these cases failed before, so all run");
        return;
    }
    run->case_count = count;
    events_notify(TINE_NOTICE_INFO, "", "--lf: rerunning %zu case%s", count, text_plural(count));
}

static bool is_touched(const struct account *account) {
    return account->watched && !accounts_knows(account, FACT_WATCHED, account->watched);
}

static bool is_touched_or_failed(const struct tine_case *test) {
    return is_touched(accounts_account(test)) || has_failed(test);
}

/* Failures run along with whatever is touched, so that a round ends green only if all is well. They
 * do not run alone: one that writes a watched file would never stop. */
static void keep_touched(struct tine_run *run) {
    uint64_t session = hash_number(round_session(),
                                   file_stamp(settings->config_path ? settings->config_path : ""));
    bool is_any_touched = false;
    for (size_t i = 0; i < accounts->count; i++) {
        struct account *account = accounts->items[i];
        account->watched = account->selected > 0 ? hash_number(session, account->fingerprint) : 0;
        is_any_touched |= account->selected > 0 && is_touched(account);
    }
    size_t count = bring_forward(run, is_touched_or_failed);
    is_idle = !is_any_touched;
    still_failing = is_idle ? count : 0;
    /* A part of the suites would give a misleading figure for coverage. */
    if (is_idle || !run->option("cov")) {
        run->case_count = is_idle ? 0 : count;
    }
}

bool cache_tell_of_idle_round(void) {
    if (!is_idle || round_session() == 0) {
        return false;
    }
    fputs("no suite is affected", stdout);
    if (still_failing > 0) {
        printf("; %zu case%s failed before", still_failing, text_plural(still_failing));
    }
    putchar('\n');
    return true;
}

static bool is_asked(const struct tine_run *run) {
    return run->option("changed") || run->option("lf") || run->option("ff");
}

static int on_select(struct tine_run *run) {
    if (run->option("shard")) {
        run->binaries = fingerprint_of_binaries(&suites);
    }
    if (is_asked(run) || settings->action == ACTION_RUN) {
        take_fingerprints(run);
    }
    if (run->option("changed") && run->case_count > 0) {
        keep_changed(run);
    }
    if (run->option("lf") && run->case_count > 0) {
        keep_failed(run);
    }
    if (round_session() != 0 && run->case_count > 0) {
        keep_touched(run);
    }
    if (run->option("ff") || round_session() != 0) {
        urgent_count = bring_forward(run, has_failed);
    }
    return 0;
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    (void)run;
    accounts_add_result(result);
    return 0;
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    (void)run;
    if ((notice->kind == TINE_NOTICE_COLLECTION_ERROR && *notice->subject) ||
        (notice->kind == TINE_NOTICE_ERROR && accounts_has_suite(notice->subject))) {
        cache_note_file(path_absolute(settings->folder, notice->subject), true);
    }
    return 0;
}

static int on_finish(const struct tine_run *run) {
    if (settings->action != ACTION_RUN) {
        return 0;
    }
    accounts_close(run);
    const char *unsaved = store_save();
    int cause = errno;
    /* A read-only root is no news to someone who asks nothing of the cache. */
    if (unsaved && (is_asked(run) || (cause != EACCES && cause != EROFS))) {
        const char *shown = path_relative(settings->folder, unsaved);
        events_notify(TINE_NOTICE_WARNING, shown,
                      "cannot write %s: %s; --lf, --ff and --changed will not know of this run",
                      shown, strerror(cause));
    }
    return 0;
}

const struct tine_plugin cache_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "cache",
    .select = on_select,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
};
