#include "harness/property/driver.h"

#include "harness/cache/examples.h"
#include "harness/property/search.h"
#include "harness/property/shrinker.h"
#include "runtime/support/clock.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    CONFIRMATIONS = 3,
    /* While a hang is shrunk, an example counts as one after a part of its limit, if that is much
     * longer than any that passed took. The result must then outlast the whole limit. If it does
     * not, shrinking starts again with more patience. */
    PARTS_OF_LIMIT = 40,
    PATIENCE_FACTOR = 8
};

/* Of the case's time; the rest is for what is still running, and for confirming. */
#define SHARE_FOR_SHRINKING 0.9

enum step {
    SEARCHING,
    SHRINKING,
    CONFIRMING,
    DONE
};

struct property {
    const struct settings *settings;
    const struct test_case *test;
    const char *recalled;
    int64_t began;
    enum step step;
    struct search search;

    struct shrinker *shrinker;
    double patience;   /* the time limit of a candidate */
    size_t wave_start; /* in the shrinker's round */
    size_t wave_end;
    struct failure smaller; /* from this wave */
    size_t smaller_number;
    struct failure shrunk; /* none until an example is smaller than the search's */
    bool is_out_of_time;
    bool is_unsteady;
};

static struct failure *best_of(struct property *property) {
    return property->shrunk.details ? &property->shrunk : &property->search.failure;
}

static void *open_property(const struct settings *settings, const struct job *job) {
    struct property *property = memory_new(1, sizeof *property);
    property->settings = settings;
    property->test = job->test;
    property->recalled = examples_recall(settings, job->test);
    property->began = clock_now();
    property->search = search_open(settings, job, property->recalled);
    return property;
}

static bool has_time(struct property *property) {
    const struct search *search = &property->search;
    double needed = failure_is_hang(&search->failure) ? search->limit : 0;
    double spent = clock_seconds(clock_now() - property->began);
    property->is_out_of_time |=
        search->time_limit > 0 && spent + needed > SHARE_FOR_SHRINKING * search->time_limit;
    return !property->is_out_of_time;
}

static void start_shrinking(struct property *property, double patience) {
    struct search *search = &property->search;
    if (property->shrinker) {
        shrinker_close(property->shrinker);
    }
    failure_dispose(&property->shrunk);
    property->shrinker = shrinker_open(&search->failure.example);
    property->patience =
        failure_is_hang(&search->failure) ? MIN(patience, search->limit) : search->limit;
    property->wave_end = SIZE_MAX;
    property->is_unsteady = false;
    property->step = SHRINKING;
}

static void accept_smaller(struct property *property) {
    failure_dispose(&property->shrunk);
    property->shrunk = property->smaller;
    property->smaller = (struct failure){0};
    shrinker_accept(property->shrinker, property->smaller_number, &property->shrunk.example);
    property->wave_end = SIZE_MAX;
}

static bool ask_for_candidates(struct property *property, struct wave *wave) {
    struct shrinker *shrinker = property->shrinker;
    if (property->smaller.details) {
        accept_smaller(property);
    }
    while (has_time(property) && property->wave_end >= shrinker_candidate_count(shrinker)) {
        if (!shrinker_advance(shrinker)) {
            return false;
        }
        property->wave_end = 0;
    }
    if (property->is_out_of_time) {
        return false;
    }
    property->wave_start = property->wave_end;
    property->wave_end = MIN(property->wave_start + search_wave_size(&property->search),
                             shrinker_candidate_count(shrinker));
    for (size_t i = property->wave_start; i < property->wave_end; i++) {
        wave_add(wave, &(struct attempt){shrinker_candidate(shrinker, i), property->patience,
                                         ORDER_IS_EXAMPLE | ORDER_IS_DECISIVE});
    }
    return true;
}

static bool take_candidate(struct property *property, struct attempt_end *end) {
    const struct failure *best = best_of(property);
    if (!attempt_has_failed(end)) {
        search_note_time(&property->search, end); /* the search may have failed at its first */
    }
    if (!failure_recurs(best, end)) {
        return has_time(property);
    }
    struct failure found = {0};
    failure_take(&found, end);
    if (!example_is_smaller(&found.example, &best->example)) {
        failure_dispose(&found);
        return has_time(property);
    }
    failure_dispose(&property->smaller);
    property->smaller = found;
    property->smaller_number = property->wave_start + end->number;
    return false;
}

static void ask_for_confirmation(struct property *property, struct wave *wave) {
    const struct failure *best = best_of(property);
    struct buffer question = {0};
    (void)choices_ask_for(&question, EXAMPLE_GIVEN, failure_code(best)); /* which is well formed */
    bool is_dear = failure_is_hang(best) || property->is_out_of_time;
    for (int i = 0; i < (is_dear ? 1 : CONFIRMATIONS); i++) {
        wave_add(wave, &(struct attempt){{question.bytes, question.size},
                                         property->search.limit,
                                         ORDER_IS_EXAMPLE});
    }
    buffer_dispose(&question);
}

static bool take_confirmation(struct property *property, struct attempt_end *end) {
    struct failure *best = best_of(property);
    if (!failure_recurs(best, end)) {
        property->is_unsteady = true;
    } else if (failure_is_hang(best)) {
        failure_take(best, end); /* which tells of the whole limit */
    }
    return true;
}

/* An example that the user has named is shown as it is, and one that drew nothing is no example. */
static bool is_worth_shrinking(const struct search *search) {
    return search->failure.details && search->wanted > 0 && search->failure.example.draws.count > 0;
}

static bool was_only_slow(const struct property *property) {
    return property->is_unsteady && property->shrunk.details &&
           property->patience < property->search.limit;
}

static void ask(void *state, struct wave *wave) {
    struct property *property = state;
    struct search *search = &property->search;
    if (property->step == SEARCHING && !search_ask(search, wave)) {
        property->step = DONE;
        if (is_worth_shrinking(search)) {
            start_shrinking(property,
                            MAX(search->limit / PARTS_OF_LIMIT, PATIENCE_FACTOR * search->slowest));
        }
    } else if (property->step == CONFIRMING && was_only_slow(property)) {
        start_shrinking(property, PATIENCE_FACTOR * property->patience);
    } else if (property->step == CONFIRMING) {
        property->step = DONE;
    }
    if (property->step == SHRINKING && !ask_for_candidates(property, wave)) {
        property->step = CONFIRMING;
        ask_for_confirmation(property, wave);
    }
}

static bool take(void *state, struct attempt_end *end) {
    struct property *property = state;
    if (property->step == SEARCHING) {
        return search_take(&property->search, end);
    }
    return property->step == SHRINKING ? take_candidate(property, end)
                                       : take_confirmation(property, end);
}

static const char *heading_of(const struct property *property) {
    if (property->is_unsteady) {
        return "This failure is unsteady: it did not repeat when its example was tried again";
    }
    if (property->is_out_of_time) {
        return "Smallest example so far, when the case's time ran out";
    }
    return property->search.wanted > 0 ? "Smallest example" : "Example";
}

static struct details *conclude(struct property *property) {
    struct failure *best = best_of(property);
    bool has_example = best->details && best->example.draws.count > 0;
    bool has_passed = !best->details && !property->search.ending;
    if (property->step == DONE && property->search.wanted > 0 &&
        (has_example || (has_passed && property->recalled))) {
        examples_remember(property->settings, property->test,
                          has_example ? failure_code(best) : NULL);
    }
    return best->details ? failure_present(best, heading_of(property)) : NULL;
}

static struct details *close_property(void *state) {
    struct property *property = state;
    struct details *details = search_close(&property->search, conclude(property));
    if (property->shrinker) {
        shrinker_close(property->shrinker);
    }
    failure_dispose(&property->smaller);
    failure_dispose(&property->shrunk);
    free(property);
    return details;
}

const struct driver property_driver = {
    .open = open_property, .ask = ask, .take = take, .close = close_property};
