#include "harness/sweep/trials.h"

#include "harness/judge/backtrace.h"
#include "harness/sweep/owners.h"

#include <sys/param.h>

/* What one address in a backtrace tells, with all that is inlined there. */
struct site {
    bool is_known;
    enum owner innermost; /* leaving out the system's code, if there is any other */
    bool has_test;
    bool passes_on;    /* all of it is the test's, and makes a call for whoever has called it */
    uint64_t identity; /* of the place in the test, if it has one */
};

/* Where an event came from. */
struct origin_of_event {
    bool is_librarys;
    uint32_t library_depth;
};

/* A frame that has been on the stack at every event since `first_event`. */
struct lasting_frame {
    uint64_t identity;
    uint32_t first_event;
};

struct planning {
    struct sweep_log *log;
    const struct sweep_scope *scope;
    struct site *sites; /* for each frame of the log */
    struct map makers;  /* from a block to the latest event that gave it */
    /* The latest event's frames, from the call by which the test entered the library outwards. */
    LIST(uint64_t) entry;
    LIST(struct lasting_frame) stack; /* outermost first */
};

/* A library function that is inlined in the test has several addresses, and still is one call. */
static struct site read_site(const struct planning *planning, size_t number) {
    struct tine_finding found = {.place = NOWHERE};
    const struct sweep_scope *scope = planning->scope;
    backtrace_attach(&found, &planning->log->arena, planning->log->frames.items[number],
                     scope->folder);
    struct site site = {.is_known = true, .innermost = OWNER_SYSTEM, .identity = number};
    for (size_t i = 0; i < found.frame_count && !site.has_test; i++) {
        const struct tine_frame *frame = &found.frames[i];
        enum owner owner = owner_of(frame, scope->test, scope->folder);
        site.has_test = owner == OWNER_TEST;
        if (site.has_test && site.innermost == OWNER_LIBRARY) {
            site.identity = hash_string((uint64_t)frame->place.line, frame[-1].function);
        }
        site.passes_on = site.has_test && site.innermost == OWNER_SYSTEM &&
                         i + 1 == found.frame_count && owner_passes_calls_on(frame);
        site.innermost = site.innermost == OWNER_SYSTEM ? owner : site.innermost;
    }
    return site;
}

static const struct site *site_at(const struct planning *planning, size_t number) {
    if (!planning->sites[number].is_known) {
        planning->sites[number] = read_site(planning, number);
    }
    return &planning->sites[number];
}

static struct origin_of_event find_origin(struct planning *planning,
                                          const struct recorded_event *event) {
    planning->entry.count = 0;
    struct origin_of_event origin = {0};
    enum owner caller = OWNER_SYSTEM;
    bool is_in_test = false;
    struct wire frames = event->frames;
    for (size_t number = 0; log_next_frame(planning->log, &frames, &number);) {
        const struct site *site = site_at(planning, number);
        if (site->passes_on && caller == OWNER_SYSTEM) {
            origin.library_depth++;
            continue;
        }
        caller = caller == OWNER_SYSTEM ? site->innermost : caller;
        is_in_test |= site->has_test;
        if (is_in_test) {
            LIST_ADD(&planning->log->arena, &planning->entry, site->identity);
        } else {
            origin.library_depth++;
        }
    }
    origin.library_depth = is_in_test ? origin.library_depth : UINT32_MAX;
    origin.is_librarys = caller == OWNER_LIBRARY;
    return origin;
}

/* The first event since the test entered the library. What a callback does meanwhile lies further
 * in, and so does not end that call. A backtrace that is too deep to reach the test counts as one
 * call with its neighbours of that kind. */
static uint32_t follow_entry(struct planning *planning, uint32_t event) {
    if (planning->entry.count == 0) {
        LIST_ADD(&planning->log->arena, &planning->entry, UINT64_MAX);
    }
    size_t depth = planning->entry.count;
    const uint64_t *outermost = &planning->entry.items[depth - 1];
    size_t same = 0;
    while (same < MIN(depth, planning->stack.count) &&
           planning->stack.items[same].identity == *(outermost - same)) {
        same++;
    }
    planning->stack.count = same;
    for (size_t i = same; i < depth; i++) {
        struct lasting_frame frame = {*(outermost - i), event};
        LIST_ADD(&planning->log->arena, &planning->stack, frame);
    }
    return planning->stack.items[depth - 1].first_event;
}

struct sweep_question trials_question(const struct sweep_scope *scope, uint32_t call,
                                      enum swept_function function) {
    bool is_expected =
        function == SWEPT_NONE ? scope->expected != 0 : scope->expected & function_set_of(function);
    function_set lasting_ones =
        function == SWEPT_NONE ? scope->lasting : scope->lasting & function_set_of(function);
    return (struct sweep_question){
        .allocations = scope->allocations,
        .io = scope->io,
        .flags = (is_expected ? 0 : SWEEP_IS_UNEXPECTED) | (lasting_ones ? SWEEP_KEEPS_FAILING : 0),
        .failing_call = call,
    };
}

static uint32_t maker_of(const struct planning *planning, uint64_t block) {
    const struct recorded_event *maker = map_find(&planning->makers, &block, sizeof block);
    return maker ? maker->number : 0;
}

/* Limits each trial's leaks to what the library did in one call by the test, and to the block that
 * a failed realloc() leaves with it. */
static void assign_blame(struct planning *planning, struct trial *trials, bool *is_librarys) {
    struct sweep_log *log = planning->log;
    for (size_t i = 0; i < log->events.count; i++) {
        struct recorded_event *event = &log->events.items[i];
        struct origin_of_event origin = find_origin(planning, event);
        if (i > 0 && event[-1].number + 1 != event->number) {
            planning->stack.count = 0;
        }
        uint32_t first = follow_entry(planning, event->number);
        is_librarys[i] = origin.is_librarys;
        trials[i].question.first_blamed = origin.is_librarys ? first : 0;
        trials[i].question.also_blamed = maker_of(planning, event->taken);
        trials[i].question.library_depth = origin.library_depth;
        if (event->given != 0) {
            *map_slot(&log->arena, &planning->makers, &event->given, sizeof event->given) = event;
        }
    }
}

trial_list trials_plan(struct sweep_log *log, const struct sweep_scope *scope, uint32_t only) {
    size_t count = log->events.count;
    trial_list trials = {arena_alloc(&log->arena, count * sizeof *trials.items), 0};
    for (size_t i = 0; i < count; i++) {
        const struct recorded_event *event = &log->events.items[i];
        trials.items[i] =
            (struct trial){event, trials_question(scope, event->call, event->function)};
        trials.items[i].question.path = event->path;
    }
    bool *is_librarys = arena_alloc(&log->arena, count * sizeof *is_librarys);
    if ((scope->allocations | scope->io) != scope->expected) {
        struct planning planning = {.log = log, .scope = scope};
        planning.sites = arena_alloc(&log->arena, log->frames.count * sizeof *planning.sites);
        assign_blame(&planning, trials.items, is_librarys);
    }
    for (size_t i = 0; i < count; i++) {
        const struct sweep_question *question = &trials.items[i].question;
        bool is_fair = !(question->flags & SWEEP_IS_UNEXPECTED) || is_librarys[i];
        if (question->failing_call != 0 && (only ? question->failing_call == only : is_fair)) {
            trials.items[trials.count++] = trials.items[i];
        }
    }
    return trials;
}
