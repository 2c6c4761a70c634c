#include "harness/cache/accounts.h"

#include "harness/cache/fingerprint.h"
#include "harness/collect/markers.h"
#include "harness/paths.h"
#include "harness/select/order.h"
#include "harness/stamp.h"
#include "runtime/support/clock.h"

#include <string.h>
#include <unistd.h>

#define SLOW_SECONDS 0.02
#define MICROSECONDS 1e6

static const struct settings *settings;
static account_list accounts;
static struct map accounts_by_suite;
static dossier_list missing;
static int64_t opened_at;

struct account *accounts_account(const struct tine_case *test) {
    static const char *latest_suite;
    static struct account *latest;
    if (test->suite != latest_suite) {
        latest_suite = test->suite;
        latest = map_get(&accounts_by_suite, test->suite);
    }
    return latest;
}

bool accounts_has_suite(const char *shown) {
    return map_get(&accounts_by_suite, shown) != NULL;
}

static struct note *find_note(const struct account *account, const struct tine_case *test) {
    const struct dossier *dossier = account->dossier;
    return dossier->cases.count > 0
               ? map_get(&dossier->notes_by_name, test->id + account->path_size)
               : NULL;
}

uint64_t accounts_fact(const struct tine_case *test, enum fact fact) {
    const struct note *note = find_note(accounts_account(test), test);
    return note ? note->facts[fact] : 0;
}

static uint64_t with_data(const struct account *account, uint64_t fingerprint) {
    return hash_number(fingerprint, account->data.stamp) | 1U;
}

bool accounts_knows(const struct account *account, enum fact fact, uint64_t fingerprint) {
    return account->dossier->file.facts[fact] == with_data(account, fingerprint);
}

static bool has_failure(const struct dossier *dossier) {
    bool found = dossier->file.facts[FACT_FAILED];
    for (size_t i = 0; i < dossier->cases.count && !found; i++) {
        found = dossier->cases.items[i]->facts[FACT_FAILED];
    }
    return found;
}

static struct dossier *dossier_of(const struct module *module) {
    return store_dossier(path_absolute(settings->folder, module->shown));
}

/* A failure whose case is gone passes to the suite as a whole. */
static void drop_lost_cases(struct account *account, const struct tine_case *const *cases) {
    struct dossier *dossier = account->dossier;
    struct arena scratch = {0};
    struct map present = {0};
    for (size_t i = 0; i < account->suite->case_count; i++) {
        struct note *note = find_note(account, cases[i]);
        if (note) {
            map_set(&scratch, &present, note->name, note);
        }
    }
    for (size_t i = 0; i < dossier->cases.count; i++) {
        struct note *note = dossier->cases.items[i];
        if (!map_get(&present, note->name)) {
            if (note->facts[FACT_FAILED]) {
                store_set(&dossier->file, FACT_FAILED, true);
            }
            store_set(note, FACT_FAILED, false);
            store_set(note, FACT_MICROSECONDS, 0);
        }
    }
    arena_dispose(&scratch);
}

/* Each case then clears itself, in however many runs that takes. */
static void suspect_each_case(struct account *account, const struct tine_case *const *cases) {
    for (size_t i = 0; i < account->suite->case_count; i++) {
        store_set(store_note(account->dossier, cases[i]->id + account->path_size), FACT_FAILED,
                  true);
    }
    store_set(&account->dossier->file, FACT_FAILED, false);
    store_set(&account->dossier->file, FACT_WATCHED, 0);
}

/* `cases` are those of the suite that were asked for. */
static void open_account(const struct tine_case *const *cases, size_t count) {
    const struct module *suite = case_from_public(cases[0])->test->suite;
    struct account *account = ARENA_NEW(lasting, struct account);
    *account = (struct account){suite, dossier_of(suite), .path_size = strlen(suite->shown)};
    LIST_ADD(lasting, &accounts, account);
    map_set(lasting, &accounts_by_suite, suite->shown, account);

    if (account->dossier->cases.count > 0 && count == suite->case_count) {
        drop_lost_cases(account, cases);
    }
    for (const struct module *outer = suite->outer; outer; outer = outer->outer) {
        if (dossier_of(outer)->file.facts[FACT_FAILED]) {
            store_set(&account->dossier->file, FACT_FAILED, true);
        }
    }
    if (account->dossier->file.facts[FACT_FAILED] && count == suite->case_count) {
        suspect_each_case(account, cases);
    }
    account->has_failures = has_failure(account->dossier);
    account->has_lost_failure = account->dossier->file.facts[FACT_FAILED];
}

static bool is_in_targets(const char *path) {
    for (size_t i = 0; i < settings->targets.count; i++) {
        if (path_is_within(path, path_absolute(settings->folder, settings->targets.items[i]))) {
            return true;
        }
    }
    return false;
}

/* A source and the binary beside it can take each other's place, so a file may still be there. */
static void find_missing(void) {
    const dossier_list *dossiers = store_dossiers();
    for (size_t i = 0; i < dossiers->count; i++) {
        struct dossier *dossier = dossiers->items[i];
        if (has_failure(dossier) && is_in_targets(dossier->path) &&
            !map_get(&accounts_by_suite, path_relative(settings->folder, dossier->path)) &&
            !(dossier->file.written & 1U << FACT_FAILED) &&
            (settings->ignored.count == 0 || access(dossier->path, F_OK) != 0)) {
            LIST_ADD(lasting, &missing, dossier);
        }
    }
}

const account_list *accounts_open(const struct settings *given,
                                  const struct collection *collection) {
    settings = given;
    opened_at = clock_wall();
    const case_list *cases = &collection->cases;
    for (size_t start = 0, size = 0; start < cases->count; start += size) {
        size = order_suite_size(cases->items + start, cases->count - start);
        open_account(cases->items + start, size);
    }
    for (size_t i = 0; i < collection->providers.count; i++) {
        const struct module *provider = collection->providers.items[i];
        store_set(&dossier_of(provider)->file, FACT_FAILED, provider->is_broken);
    }
    find_missing();
    return &accounts;
}

const dossier_list *accounts_missing(void) {
    return &missing;
}

/* Small changes are not taken down, so that a run like the last one writes nothing. */
static void note_duration(struct note *note, double seconds) {
    double known = (double)note->facts[FACT_MICROSECONDS] / MICROSECONDS;
    if (!settings->valgrind && !settings->gdb && (seconds > 1.5 * known || seconds < known / 1.5)) {
        store_set(note, FACT_MICROSECONDS,
                  seconds > SLOW_SECONDS ? (uint64_t)(seconds * MICROSECONDS) : 0);
    }
}

/* Any other skip depends on the machine or the options, and says nothing of the case. */
static bool is_skipped_for_good(const struct tine_result *result) {
    const marker_list markers = {(const struct tine_marker **)result->test->markers,
                                 result->test->marker_count};
    return result->outcome == TINE_SKIPPED && markers_find(&markers, "skip");
}

static void note_outcome(struct note *note, const struct tine_result *result) {
    if (tine_outcome_fails(result->outcome)) {
        store_set(note, FACT_FAILED, true);
        note->has_failed_now = true; /* --repeat may bring a pass later */
    } else if (!note->has_failed_now && (result->attempts > 0 || is_skipped_for_good(result))) {
        store_set(note, FACT_FAILED, false);
    }
    if (result->attempts > 0) {
        note_duration(note, result->elapsed);
    }
}

void accounts_add_result(const struct tine_result *result) {
    struct account *account = accounts_account(result->test);
    bool has_failed = tine_outcome_fails(result->outcome);
    account->finished++;
    account->settled += result->outcome == TINE_PASSED || result->outcome == TINE_XFAIL ||
                        is_skipped_for_good(result);
    struct note *note = has_failed || result->elapsed > SLOW_SECONDS
                            ? store_note(account->dossier, result->test->id + account->path_size)
                            : find_note(account, result->test);
    if (note) {
        note_outcome(note, result);
    }
    if (has_failed || result->outcome == TINE_FLAKY) {
        store_set(&account->dossier->file, FACT_GREEN, 0);
    }
}

static void forget_failures(struct dossier *dossier) {
    store_set(&dossier->file, FACT_FAILED, false);
    for (size_t i = 0; i < dossier->cases.count; i++) {
        store_set(dossier->cases.items[i], FACT_FAILED, false);
    }
}

static void close_account(struct account *account) {
    struct note *file = &account->dossier->file;
    bool is_settled = account->settled == account->suite->case_count * (size_t)settings->repeat;
    data_learn(account->dossier, account->suite, settings->root, is_settled);
    account->data = data_survey(account->dossier, settings->root);
    bool is_disturbed = account->data.changed_at > opened_at;
    if (account->watched) {
        /* A file that changes in one round after another is being written by the suite itself. */
        bool is_through = account->finished == account->selected * (size_t)settings->repeat &&
                          (!is_disturbed || file->facts[FACT_DISTURBED]);
        store_set(file, FACT_WATCHED, is_through ? with_data(account, account->watched) : 0);
        store_set(file, FACT_DISTURBED, is_disturbed);
    }
    if (is_settled && !settings->update_refs && !is_disturbed && !account->data.is_partial &&
        !accounts_knows(account, FACT_GREEN, account->fingerprint) &&
        fingerprint_holds(account->suite)) {
        store_set(file, FACT_GREEN, with_data(account, account->fingerprint));
    }
}

void accounts_close(const struct tine_run *run) {
    if (run->errors > 0) {
        return;
    }
    for (size_t i = 0; i < accounts.count; i++) {
        if (accounts.items[i]->finished > 0) {
            close_account(accounts.items[i]);
        }
    }
    bool ran_all = run->finished > 0 && run->finished == run->expected && run->deselected == 0;
    for (size_t i = 0; ran_all && i < missing.count; i++) {
        forget_failures(missing.items[i]);
    }
}
