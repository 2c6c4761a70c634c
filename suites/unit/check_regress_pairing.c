#include "suites/unit/unit.h"
#include "tools/regress/events/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct arena arena;

static void dispose_arena(void) {
    arena_dispose(&arena);
}

static struct event make_event(double time, char label, double level) {
    const char **names = ARENA_NEW(&arena, const char *);
    *names = arena_format(&arena, "%c", label);
    struct feature *feature = ARENA_NEW(&arena, struct feature);
    *feature = (struct feature){"level", .number = level};
    return (struct event){time, {names, 1}, feature, 1};
}

static int compare_events(const void *left, const void *right) {
    return event_order(left, right);
}

static struct events sorted(struct event *items, size_t count) {
    if (count > 0) {
        qsort(items, count, sizeof *items, compare_events);
    }
    return (struct events){.items = items, .count = count, .remainder = ""};
}

/* "k1000 s2000:7" is a kick at 1000 ms, and a snare at 2000 ms whose level is 7. */
static struct events events_from(const char *text) {
    LIST(struct event) list = {0};
    char *rest = arena_string(&arena, text);
    for (char *word; (word = strtok_r(NULL, " ", &rest));) {
        char *end = NULL;
        double time = strtod(word + 1, &end) / 1000;
        LIST_ADD(&arena, &list, make_event(time, word[0], *end ? strtod(end + 1, NULL) : 0));
    }
    return sorted(list.items, list.count);
}

static const struct {
    const char *before;
    const char *after;
    const char *changes;
} stories[] = {
    {"", "", ""},
    {"k1000 s2000", "s2000 k1000", ""},
    {"k1000:1", "k1000:1.0000000001", ""},
    {"k1000 s2000", "h500 k1000 s2000", "0.5 added h; "},
    {"k1000 s2000", "s2000", "1 lost k; "},
    {"k1000", "s1000", "1 relabelled k->s; "},
    {"k1000:1", "k1000:2", "1 k, level 1->2; "},
    {"k1000", "k1010", "1 k, shifted by +0.01; "},
    {"k1000", "s990", "1 relabelled k->s, shifted by -0.01; "},
    {"k1000", "k1030", "1 lost k; 1.03 added k; "},
    /* A newcomer does not take the partner of an event that stayed, or moved less. */
    {"k1000", "k990 k1000", "0.99 added k; "},
    {"k1000", "k980 k1002", "0.98 added k; 1 k, shifted by +0.002; "},
    {"k980 k1002", "k1000", "0.98 lost k; 1.002 k, shifted by -0.002; "},
    /* Drums that are struck together each find their own. */
    {"h1000 k1000", "k1000:3", "1 lost h; 1 k, level 0->3; "},
    {"h1000 k1004", "k1001 h1005", "1 h, shifted by +0.005; 1.004 k, shifted by -0.003; "},
    {"k1000 k1000", "k1000", "1 lost k; "},
};

START_TEST(tells_what_became_of_each_event) {
    struct events before = events_from(stories[_i].before);
    struct events after = events_from(stories[_i].after);
    struct event_diff diff = events_diff(&arena, &before, &after, &event_format_default);
    const char *told = "";
    for (size_t i = 0; i < diff.changes.count; i++) {
        const char *change =
            events_describe_change(&arena, diff.changes.items[i], &event_format_default);
        told = arena_format(&arena, "%s%s; ", told, change);
    }
    ck_assert_str_eq(told, stories[_i].changes);
}
END_TEST

enum {
    GENERATED = 300
};

enum edit {
    KEEP,
    ADD_BESIDE,
    LOSE,
    SHIFT,
    RELABEL,
    CHANGE_LEVEL,
    EDITS,
};

START_TEST(counts_exactly_the_edits_that_were_made) {
    unsigned seed = (unsigned)_i;
    struct event old[GENERATED];
    struct event new[2 * GENERATED];
    size_t count = 0;
    size_t made[EDITS] = {0};
    for (size_t i = 0; i < GENERATED; i++) {
        double time = (double)i / 10;
        double nudge = rand_r(&seed) % 2 ? 0.01 : -0.01;
        enum edit edit = rand_r(&seed) % EDITS;
        made[edit]++;
        old[i] = make_event(time, 'k', 1);
        if (edit == ADD_BESIDE) {
            new[count++] = make_event(time + nudge, 'k', 1);
        }
        if (edit != LOSE) {
            new[count++] = make_event(edit == SHIFT ? time + nudge : time,
                                      edit == RELABEL ? 's' : 'k', edit == CHANGE_LEVEL ? 2 : 1);
        }
    }
    struct events before = sorted(old, GENERATED);
    struct events after = sorted(new, count);
    struct event_diff diff = events_diff(&arena, &before, &after, &event_format_default);

    ck_assert_uint_eq(diff.added, made[ADD_BESIDE]);
    ck_assert_uint_eq(diff.lost, made[LOSE]);
    ck_assert_uint_eq(diff.shifted, made[SHIFT]);
    ck_assert_uint_eq(diff.relabelled, made[RELABEL]);
    ck_assert_uint_eq(diff.features_only, made[CHANGE_LEVEL]);
    ck_assert_uint_eq(diff.totals.count, 2);
    ck_assert_uint_eq(diff.totals.items[0].before, GENERATED);
    ck_assert_uint_eq(diff.totals.items[1].after, made[RELABEL]);
}
END_TEST

/* So crowded that many events share a time, and most have several neighbours in the window. */
static struct events crowd(unsigned *seed) {
    size_t count = (size_t)rand_r(seed) % GENERATED;
    struct event *items = arena_alloc(&arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        double time = rand_r(seed) % 400 / 200.0;
        char label = "ksh"[rand_r(seed) % 3];
        items[i] = make_event(time, label, rand_r(seed) % 2);
    }
    return sorted(items, count);
}

static void mark_seen(bool *seen, const struct events *events, const struct event *event) {
    if (event) {
        ck_assert(!seen[event - events->items]);
        seen[event - events->items] = true;
    }
}

static size_t next_unseen(const bool *seen, size_t from) {
    while (seen[from]) {
        from++;
    }
    return from;
}

START_TEST(leaves_out_only_identical_twins) {
    unsigned seed = (unsigned)_i;
    struct events before = crowd(&seed);
    struct events after = crowd(&seed);
    bool seen_before[GENERATED + 1] = {0};
    bool seen_after[GENERATED + 1] = {0};
    pair_list pairs = events_pair(&arena, &before, &after, 0.012);
    for (size_t i = 0; i < pairs.count; i++) {
        struct event_pair pair = pairs.items[i];
        mark_seen(seen_before, &before, pair.before);
        mark_seen(seen_after, &after, pair.after);
        ck_assert(!pair.before || !pair.after ||
                  fabs(pair.before->time - pair.after->time) <= 0.012);
    }
    size_t left = next_unseen(seen_before, 0);
    size_t right = next_unseen(seen_after, 0);
    while (left < before.count && right < after.count) {
        ck_assert_int_eq(event_order(&before.items[left], &after.items[right]), 0);
        left = next_unseen(seen_before, left + 1);
        right = next_unseen(seen_after, right + 1);
    }
    ck_assert_uint_eq(left, before.count);
    ck_assert_uint_eq(right, after.count);
}
END_TEST

Suite *unit_suite(void) {
    TCase *cases = tcase_create("pairing");
    tcase_add_checked_fixture(cases, NULL, dispose_arena);
    tcase_add_loop_test(cases, tells_what_became_of_each_event, 0, COUNT_OF(stories));
    tcase_add_loop_test(cases, counts_exactly_the_edits_that_were_made, 0, 10);
    tcase_add_loop_test(cases, leaves_out_only_identical_twins, 0, 20);
    Suite *suite = suite_create("regress pairing");
    suite_add_tcase(suite, cases);
    return suite;
}
