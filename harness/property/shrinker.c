#include "harness/property/shrinker.h"

#include "harness/property/passes.h"
#include "runtime/support/map.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Rounds grow while they find nothing, since what follows a find is made in vain. */
    SMALLEST_ROUND = 32,
    LARGEST_ROUND = 1024,
    /* A pass may creep by ones, as with two values that must stay close. So a choice is left after
     * so many gains that shorten nothing, and the quick passes after so many laps. */
    MOST_SMALL_GAINS = 16,
    MOST_QUICK_LAPS = 3,
    /* In choices that are looked at; it keeps the runner from being long away. */
    MOST_WORK = 1 << 20
};

static pass *const quick_passes[] = {cut_tail,      cut_items,    simplify_stretch,
                                     gather_values, lower_groups, lower_one,
                                     sort_values,   swap_values,  NULL};

/* For when the quick ones can do no more. */
static pass *const thorough_passes[] = {cut_blindly,      lower_and_cut, lower_and_unwrap,
                                        cut_and_renumber, lower_pairs,   lower_sparsely,
                                        lower_and_borrow, swap_items,    cut_twice,
                                        change_at_random, NULL};

struct cursor {
    pass *const *pass;
    size_t at;
};

struct candidate {
    struct cursor origin;
    size_t start; /* of its question */
    size_t size;
    uint64_t hash;
};

struct shrinker {
    struct draft draft; /* first, so that its address is the shrinker's */
    struct cursor cursor;
    unsigned quick_laps; /* in a row, with this one; 0 during the thorough passes */
    unsigned idle_laps;
    size_t small_gains;
    bool has_gained; /* in this lap */
    size_t round_size;
    size_t work;
    struct buffer candidates;
    struct buffer questions;
    struct arena arena;
    struct map tried; /* by the hash of a question; NULL if it turned out not to be */
};

static void reset_draft(struct draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        draft->values[i] = draft->original[i].value;
        draft->is_cut[i] = false;
    }
}

static struct candidate *candidate_at(const struct shrinker *shrinker, size_t number) {
    return (struct candidate *)shrinker->candidates.bytes + number;
}

/* Negative if the draft starts simpler than the original. Up to their first difference they draw
 * alike, so the original has the range of that choice. */
static int compare_draft(const struct draft *draft) {
    size_t next = 0;
    for (size_t i = 0; i < draft->count; i++, next++) {
        while (next < draft->count && draft->is_cut[next]) {
            next++;
        }
        struct choice choice = draft->original[i];
        choice.value =
            choice_within(next < draft->count ? draft->values[next] : 0, choice.low, choice.high);
        if (choice.value != draft->original[i].value) {
            return choices_compare(&choice, &draft->original[i], 1);
        }
    }
    return 0;
}

static void put_choices(struct buffer *out, const struct draft *draft) {
    size_t end = out->size;
    for (size_t i = 0; i < draft->count; i++) {
        if (!draft->is_cut[i]) {
            choice_put(out, draft->values[i]);
            end = draft->values[i] != 0 ? out->size : end;
        }
    }
    out->size = end;
}

static void add_candidate(struct shrinker *shrinker, size_t most_choices) {
    struct buffer *questions = &shrinker->questions;
    struct candidate candidate = {.origin = shrinker->cursor, .start = questions->size};
    wire_put_number(questions, EXAMPLE_GIVEN);
    wire_put_number(questions, most_choices);
    size_t first = questions->size;
    put_choices(questions, &shrinker->draft);
    candidate.size = questions->size - candidate.start;
    candidate.hash = hash_bytes(0, questions->bytes + first, questions->size - first);
    if (map_find(&shrinker->tried, &candidate.hash, sizeof candidate.hash)) {
        questions->size = candidate.start;
    } else {
        map_add(&shrinker->arena, &shrinker->tried, &candidate.hash, sizeof candidate.hash,
                shrinker);
        buffer_add(&shrinker->candidates, &candidate, sizeof candidate);
    }
}

/* A failure can take a long time, so a candidate is stopped once it cannot come out smaller. */
static void offer(struct draft *draft) {
    struct shrinker *shrinker = (struct shrinker *)draft;
    int order = compare_draft(draft);
    if (order != 0) {
        add_candidate(shrinker, draft->count - (order > 0));
    }
    shrinker->work += draft->count;
    reset_draft(draft);
}

static void start_from(struct shrinker *shrinker, const struct example *example) {
    struct draft *draft = &shrinker->draft;
    draft->original = example->choices.items;
    draft->count = example->choices.count;
    draft->values = memory_resize(draft->values, draft->count + 1, sizeof *draft->values);
    draft->is_cut = memory_resize(draft->is_cut, draft->count + 1, sizeof *draft->is_cut);
    reset_draft(draft);
    shrinker->round_size = SMALLEST_ROUND;
}

struct shrinker *shrinker_open(const struct example *example) {
    struct shrinker *shrinker = memory_new(1, sizeof *shrinker);
    shrinker->draft.offer = offer;
    shrinker->cursor.pass = quick_passes;
    shrinker->quick_laps = 1;
    start_from(shrinker, example);
    return shrinker;
}

void shrinker_close(struct shrinker *shrinker) {
    free(shrinker->draft.values);
    free(shrinker->draft.is_cut);
    buffer_dispose(&shrinker->candidates);
    buffer_dispose(&shrinker->questions);
    arena_dispose(&shrinker->arena);
    free(shrinker);
}

/* A lap takes one list of passes over the example. Returns false if no other could gain. */
static bool begin_lap(struct shrinker *shrinker) {
    shrinker->idle_laps = shrinker->has_gained ? 0 : shrinker->idle_laps + 1;
    if (shrinker->idle_laps == 2) {
        return false;
    }
    bool is_quick = shrinker->quick_laps == 0 ||
                    (shrinker->has_gained && shrinker->quick_laps < MOST_QUICK_LAPS);
    shrinker->quick_laps = is_quick ? shrinker->quick_laps + 1 : 0;
    shrinker->has_gained = false;
    shrinker->cursor = (struct cursor){is_quick ? quick_passes : thorough_passes, 0};
    return true;
}

/* Deep in a run of equal items with the simplest values, a pass could do only what it can at the
 * run's ends. Each offer costs the whole length, so to try there would cost its square. */
static bool is_amid_filler(const struct draft *draft, size_t at) {
    if (at < SHORT_EXAMPLE || at + SHORT_EXAMPLE > draft->count || draft->has_just_gained) {
        return false;
    }
    size_t period = draft_next_alike(draft, at) - at;
    for (size_t i = at - SHORT_EXAMPLE; i < at + SHORT_EXAMPLE; i++) {
        bool is_repeated = i + period >= at + SHORT_EXAMPLE ||
                           (draft_is_alike(draft, i, i + period) &&
                            draft->original[i].value == draft->original[i + period].value);
        if (!is_repeated || (!draft->original[i].is_shape && draft_can_simplify(draft, i))) {
            return false;
        }
    }
    return period < SHORT_EXAMPLE;
}

bool shrinker_advance(struct shrinker *shrinker) {
    struct cursor *cursor = &shrinker->cursor;
    if (!*cursor->pass && !begin_lap(shrinker)) {
        return false;
    }
    shrinker->candidates.size = 0;
    shrinker->questions.size = 0;
    shrinker->work = 0;
    while (*cursor->pass && shrinker_candidate_count(shrinker) < shrinker->round_size &&
           shrinker->work < MOST_WORK) {
        if (cursor->at < shrinker->draft.count) {
            if (!is_amid_filler(&shrinker->draft, cursor->at)) {
                (*cursor->pass)(&shrinker->draft, cursor->at);
                shrinker->work += shrinker->draft.count;
            }
            shrinker->draft.has_just_gained = false;
            cursor->at++;
        } else {
            *cursor = (struct cursor){cursor->pass + 1, 0};
        }
    }
    shrinker->round_size = MIN(2 * shrinker->round_size, LARGEST_ROUND);
    return true;
}

size_t shrinker_candidate_count(const struct shrinker *shrinker) {
    return shrinker->candidates.size / sizeof(struct candidate);
}

struct tine_text shrinker_candidate(const struct shrinker *shrinker, size_t number) {
    const struct candidate *candidate = candidate_at(shrinker, number);
    return (struct tine_text){shrinker->questions.bytes + candidate->start, candidate->size};
}

void shrinker_accept(struct shrinker *shrinker, size_t number, const struct example *example) {
    for (size_t i = number + 1; i < shrinker_candidate_count(shrinker); i++) {
        const uint64_t *hash = &candidate_at(shrinker, i)->hash;
        *map_slot(&shrinker->arena, &shrinker->tried, hash, sizeof *hash) = NULL;
    }
    shrinker->has_gained = true;
    shrinker->draft.has_just_gained = true;
    shrinker->cursor = candidate_at(shrinker, number)->origin;
    bool is_shorter = example->choices.count < shrinker->draft.count;
    shrinker->small_gains = is_shorter ? 0 : shrinker->small_gains + 1;
    shrinker->cursor.at += shrinker->small_gains % MOST_SMALL_GAINS == MOST_SMALL_GAINS - 1;
    start_from(shrinker, example);
}
