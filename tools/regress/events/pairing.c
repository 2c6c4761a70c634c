/* Events are paired in passes, from the surest likeness to the loosest; each pass sees only what
 * the earlier ones left. So a new event cannot take the partner of one that did not move, and two
 * drums struck together each find their own. Every pass is one walk along two sorted lists. */
#include "tools/regress/events/pairing.h"

#include <math.h>
#include <stdlib.h>

typedef int ordering(const struct event *left, const struct event *right);

/* The unpaired events of one run. A pass reads them at `next` and keeps some at `kept`. */
struct side {
    const struct event **items;
    size_t count;
    size_t next;
    size_t kept;
};

struct pairing {
    struct arena *arena;
    struct side before;
    struct side after;
    pair_list pairs;
};

static struct side side_of(const struct events *events) {
    struct side side = {memory_new(events->count + 1, sizeof *side.items), .count = events->count};
    for (size_t i = 0; i < events->count; i++) {
        side.items[i] = &events->items[i];
    }
    return side;
}

static const struct event *peek(const struct side *side, size_t ahead) {
    return side->next + ahead < side->count ? side->items[side->next + ahead] : NULL;
}

static void keep_next(struct side *side) {
    side->items[side->kept++] = side->items[side->next++];
}

static void end_pass(struct side *side) {
    while (peek(side, 0)) {
        keep_next(side);
    }
    *side = (struct side){side->items, .count = side->kept};
}

static void pair_next(struct pairing *pairing) {
    struct event_pair pair = {peek(&pairing->before, 0), peek(&pairing->after, 0)};
    if (event_order(pair.before, pair.after) != 0) {
        LIST_ADD(pairing->arena, &pairing->pairs, pair);
    }
    pairing->before.next++;
    pairing->after.next++;
}

static void pair_equal(struct pairing *pairing, ordering *order_of) {
    while (peek(&pairing->before, 0) && peek(&pairing->after, 0)) {
        int order = order_of(peek(&pairing->before, 0), peek(&pairing->after, 0));
        if (order == 0) {
            pair_next(pairing);
        } else {
            keep_next(order < 0 ? &pairing->before : &pairing->after);
        }
    }
    end_pass(&pairing->before);
    end_pass(&pairing->after);
}

/* A pass for near events pairs only those that its `group` ordering finds equal. */
static int group_by_labels(const struct event *left, const struct event *right) {
    return labels_order(left->labels, right->labels);
}

static int group_all(const struct event *left, const struct event *right) {
    (void)left;
    (void)right;
    return 0;
}

static double distance(const struct event *left, const struct event *right, ordering *group) {
    return left && right && group(left, right) == 0 ? fabs(left->time - right->time) : INFINITY;
}

/* Whether the second event of `side` has a better claim to the first of `other` than its first. */
static bool has_rival(const struct side *side, const struct side *other, ordering *group) {
    double claim = distance(peek(side, 1), peek(other, 0), group);
    return claim < distance(peek(side, 0), peek(other, 0), group) &&
           claim < distance(peek(side, 1), peek(other, 1), group);
}

static int order_in_groups(const struct event *left, const struct event *right, ordering *group) {
    int order = group(left, right);
    return order != 0 ? order : event_order(left, right);
}

static int compare_in_groups(const void *left, const void *right, void *group) {
    return order_in_groups(*(const struct event *const *)left, *(const struct event *const *)right,
                           *(ordering **)group);
}

static void pair_near(struct pairing *pairing, ordering *group, double window) {
    struct side *before = &pairing->before;
    struct side *after = &pairing->after;
    qsort_r(before->items, before->count, sizeof *before->items, compare_in_groups, &group);
    qsort_r(after->items, after->count, sizeof *after->items, compare_in_groups, &group);
    while (peek(before, 0) && peek(after, 0)) {
        if (distance(peek(before, 0), peek(after, 0), group) > window) {
            keep_next(order_in_groups(peek(before, 0), peek(after, 0), group) < 0 ? before : after);
        } else if (has_rival(before, after, group)) {
            keep_next(before);
        } else if (has_rival(after, before, group)) {
            keep_next(after);
        } else {
            pair_next(pairing);
        }
    }
    end_pass(before);
    end_pass(after);
}

static const struct event *either_of(const struct event_pair *pair) {
    return pair->before ? pair->before : pair->after;
}

static int compare_pairs(const void *left, const void *right) {
    return event_order(either_of(left), either_of(right));
}

pair_list events_pair(struct arena *arena, const struct events *before, const struct events *after,
                      double window) {
    struct pairing pairing = {arena, side_of(before), side_of(after), {0}};
    pair_equal(&pairing, event_order);
    pair_equal(&pairing, event_order_by_time_and_labels);
    pair_equal(&pairing, event_order_by_time);
    pair_near(&pairing, group_by_labels, window);
    pair_near(&pairing, group_all, window);

    pair_list *pairs = &pairing.pairs;
    for (size_t i = 0; i < pairing.before.count; i++) {
        LIST_ADD(arena, pairs, {.before = pairing.before.items[i]});
    }
    for (size_t i = 0; i < pairing.after.count; i++) {
        LIST_ADD(arena, pairs, {.after = pairing.after.items[i]});
    }
    LIST_SORT(pairs, compare_pairs);
    free(pairing.before.items);
    free(pairing.after.items);
    return *pairs;
}
