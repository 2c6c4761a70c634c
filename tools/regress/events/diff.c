#include "tools/regress/events/diff.h"

#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <math.h>

static bool is_shifted(struct event_pair pair, const struct event_format *format) {
    return fabs(pair.after->time - pair.before->time) > format->time_tolerance;
}

static bool is_relabelled(struct event_pair pair) {
    return labels_order(pair.before->labels, pair.after->labels) != 0;
}

static bool values_agree(const struct feature *before, const struct feature *after,
                         struct tolerance tolerance) {
    if (before->text || after->text) {
        return before->text && after->text && text_equal(before->text, after->text);
    }
    return tolerance_allows(tolerance, before->number, after->number);
}

/* A walk over the features of a pair that stops at each one that moved. */
struct feature_walk {
    struct event_pair pair;
    struct tolerance tolerance;
    size_t before_at;
    size_t after_at;
    const struct feature *before; /* NULL if the feature is new */
    const struct feature *after;  /* NULL if it is gone */
};

static const struct feature *feature_at(const struct event *event, size_t index) {
    return index < event->feature_count ? &event->features[index] : NULL;
}

static bool next_moved_feature(struct feature_walk *walk) {
    do {
        walk->before = feature_at(walk->pair.before, walk->before_at);
        walk->after = feature_at(walk->pair.after, walk->after_at);
        int order = walk->before && walk->after ? strcmp(walk->before->name, walk->after->name) : 0;
        walk->before = order > 0 ? NULL : walk->before;
        walk->after = order < 0 ? NULL : walk->after;
        walk->before_at += walk->before != NULL;
        walk->after_at += walk->after != NULL;
    } while (walk->before && walk->after &&
             values_agree(walk->before, walk->after, walk->tolerance));
    return walk->before || walk->after;
}

/* Says whether the pair is a change at all. */
static bool count_pair(struct event_diff *diff, struct event_pair pair,
                       const struct event_format *format) {
    if (!pair.before || !pair.after) {
        diff->added += !pair.before;
        diff->lost += !pair.after;
        return true;
    }
    bool shifted = is_shifted(pair, format);
    bool relabelled = is_relabelled(pair);
    struct feature_walk walk = {.pair = pair, .tolerance = format->feature_tolerance};
    bool features_only = !shifted && !relabelled && next_moved_feature(&walk);
    diff->shifted += shifted;
    diff->relabelled += relabelled;
    diff->features_only += features_only;
    return shifted || relabelled || features_only;
}

struct tally {
    struct arena *arena;
    struct map by_label;
    LIST(struct label_total *) totals;
};

static struct label_total *total_of(struct tally *tally, const char *label) {
    struct label_total *total = NULL;
    if (MAP_MAKE(&total, tally->arena, &tally->by_label, label)) {
        total->label = label;
        LIST_ADD(tally->arena, &tally->totals, total);
    }
    return total;
}

static void tally_labels(struct tally *tally, const struct events *events, bool is_after) {
    for (size_t i = 0; i < events->count; i++) {
        struct labels labels = events->items[i].labels;
        for (size_t k = 0; k < labels.count; k++) {
            struct label_total *total = total_of(tally, labels.names[k]);
            total->before += !is_after;
            total->after += is_after;
        }
    }
}

static int compare_totals(const void *left, const void *right) {
    return strcmp(((const struct label_total *)left)->label,
                  ((const struct label_total *)right)->label);
}

static void add_totals(struct arena *arena, struct event_diff *diff, const struct events *before,
                       const struct events *after) {
    struct tally tally = {.arena = arena};
    tally_labels(&tally, before, false);
    tally_labels(&tally, after, true);
    for (size_t i = 0; i < tally.totals.count; i++) {
        LIST_ADD(arena, &diff->totals, *tally.totals.items[i]);
    }
    LIST_SORT(&diff->totals, compare_totals);
}

struct event_diff events_diff(struct arena *arena, const struct events *before,
                              const struct events *after, const struct event_format *format) {
    struct event_diff diff = {.before = before->count, .after = after->count};
    pair_list pairs = events_pair(arena, before, after, format->window);
    diff.changes.items = pairs.items;
    for (size_t i = 0; i < pairs.count; i++) {
        if (count_pair(&diff, pairs.items[i], format)) {
            pairs.items[diff.changes.count++] = pairs.items[i];
        }
    }
    add_totals(arena, &diff, before, after);
    return diff;
}

static void add_value(struct buffer *text, const struct feature *feature) {
    if (!feature || feature->text) {
        buffer_add_string(text, feature ? feature->text : "(none)");
    } else {
        buffer_format(text, "%.12g", feature->number);
    }
}

static void add_moved_features(struct buffer *text, struct event_pair pair,
                               struct tolerance tolerance) {
    struct feature_walk walk = {.pair = pair, .tolerance = tolerance};
    while (next_moved_feature(&walk)) {
        buffer_format(text, ", %s ", walk.before ? walk.before->name : walk.after->name);
        add_value(text, walk.before);
        buffer_add_string(text, "->");
        add_value(text, walk.after);
    }
}

const char *events_describe_change(struct arena *arena, struct event_pair change,
                                   const struct event_format *format) {
    const struct event *event = change.before ? change.before : change.after;
    const char *labels = labels_text(arena, event->labels);
    if (!change.before || !change.after) {
        return arena_format(arena, "%.12g %s %s", event->time, change.after ? "added" : "lost",
                            labels);
    }
    struct buffer text = {0};
    if (is_relabelled(change)) {
        buffer_format(&text, "%.12g relabelled %s->%s", event->time, labels,
                      labels_text(arena, change.after->labels));
    } else {
        buffer_format(&text, "%.12g %s", event->time, labels);
    }
    if (is_shifted(change, format)) {
        buffer_format(&text, ", shifted by %+.6g", change.after->time - event->time);
    }
    add_moved_features(&text, change, format->feature_tolerance);
    return arena_take(arena, &text);
}
