#include "plugins/audio/walk.h"

#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>
#include <string.h>

struct track {
    struct input *input;
    int64_t silent_lead; /* slices to make up before the input's first */
    struct slice *lanes[NEIGHBOURHOOD];
};

/* Returns 1 if the track has not ended, 0 if it has, or -1. */
static int track_advance(struct track *track, int lanes) {
    struct slice *oldest = track->lanes[BEFORE];
    track->lanes[BEFORE] = track->lanes[NOW];
    track->lanes[NOW] = track->lanes[AFTER];
    track->lanes[AFTER] = oldest;
    memset(oldest, 0, (size_t)lanes * sizeof *oldest);
    if (track->silent_lead > 0) {
        track->silent_lead--;
        return 1;
    }
    return track->input ? input_next_slices(track->input, oldest) : 0;
}

static bool visit_lanes(struct moment *moment, const struct track tracks[2], walk_visit *visit,
                        void *context) {
    for (moment->lane = 0; moment->lane < moment->layout->lanes; moment->lane++) {
        for (int when = 0; when < NEIGHBOURHOOD; when++) {
            moment->expected[when] = &tracks[0].lanes[when][moment->lane];
            moment->actual[when] = &tracks[1].lanes[when][moment->lane];
        }
        if (!visit(context, moment)) {
            return false;
        }
    }
    return true;
}

static int run_tracks(struct track tracks[2], const struct layout *layout, walk_visit *visit,
                      void *context) {
    struct moment moment = {.layout = layout};
    moment.start = layout->start - (tracks[0].silent_lead + 1) * layout->hop;
    for (bool more = true; more; moment.start += layout->hop) {
        int expected = track_advance(&tracks[0], layout->lanes);
        int actual = expected < 0 ? -1 : track_advance(&tracks[1], layout->lanes);
        if (actual < 0) {
            return -1;
        }
        more = visit_lanes(&moment, tracks, visit, context) && (expected || actual);
    }
    return 0;
}

int walk_slices(const struct walk *walk, walk_visit *visit, void *context) {
    const struct outline *outline = &walk->expected->summary.outline;
    struct layout layout;
    layout_init(&layout, outline);
    if (input_start_slices(walk->expected, &layout, (struct shift){0}, walk->workers) != 0 ||
        (walk->actual &&
         input_start_slices(walk->actual, &layout, walk->shift, walk->workers) != 0)) {
        return -1;
    }
    struct track tracks[2] = {{.input = walk->expected}, {.input = walk->actual}};
    if (walk->actual && walk->actual->is_reference) {
        int64_t later = walk->actual->reference.layout.start - walk->shift.lag - layout.start;
        int64_t slices = llround((double)later / layout.hop);
        tracks[slices > 0].silent_lead = llabs(slices);
    } else {
        tracks[0].silent_lead = slicer_lead(&layout, walk->shift.lag);
    }
    struct slice *storage = memory_new((size_t)layout.lanes * 2 * NEIGHBOURHOOD, sizeof *storage);
    for (ptrdiff_t when = 0; when < NEIGHBOURHOOD; when++) {
        tracks[0].lanes[when] = storage + when * layout.lanes;
        tracks[1].lanes[when] = storage + (NEIGHBOURHOOD + when) * layout.lanes;
    }
    int status = run_tracks(tracks, &layout, visit, context);
    free(storage);
    return status;
}
