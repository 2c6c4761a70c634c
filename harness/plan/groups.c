#include "harness/plan/groups.h"

#include "runtime/support/text.h"

enum {
    /* Reports keep their order, so each case that is started early holds them back. Only one that
     * is over this fraction of a lane's work can leave the other lanes idle for long enough to
     * matter. */
    NOTABLE_FRACTION = 16
};

/* A group in the list that becomes the order. */
struct entry {
    struct group group;
    struct entry *next;
};

struct long_case {
    const struct job *job;
    double seconds;
};

/* Of one stage. */
struct stage_notes {
    struct entry *apart;   /* for cases that cannot share the process of the others */
    bool is_kept_together; /* no other group comes between those under it */
    bool is_linked;
    struct entry *open; /* the latest directly under it */
    struct entry *main; /* the one of its program's cases */
    struct entry *last; /* in the order, of all that are under it */
};

/* Of one fixture. */
struct builds {
    size_t count;
    struct stage *latest;
};

struct grouping {
    struct planner *planner;
    struct arena scratch;
    struct stage_notes *notes;
    struct map builds_by_fixture;
    struct entry head;
    struct entry *tail;
    const struct entry *latest; /* that a job has joined */
    LIST(struct long_case) long_cases;
};

static struct builds *builds_of(struct grouping *grouping, const struct fixture *fixture) {
    struct builds *builds = map_find(&grouping->builds_by_fixture, &fixture, sizeof fixture);
    if (!builds) {
        builds = ARENA_NEW(&grouping->scratch, struct builds);
        map_add(&grouping->scratch, &grouping->builds_by_fixture, &fixture, sizeof fixture, builds);
    }
    return builds;
}

static void survey_stages(struct grouping *grouping) {
    const struct planner *planner = grouping->planner;
    grouping->notes =
        arena_alloc(&grouping->scratch, planner->stages.count * sizeof *grouping->notes);
    for (size_t i = 0; i < planner->stages.count; i++) {
        const struct resource *resource = planner->stages.items[i]->resource;
        if (resource && resource->fixture) {
            builds_of(grouping, resource->fixture)->count++;
        }
    }
    for (size_t i = 0; i < planner->stages.count; i++) {
        const struct resource *resource = planner->stages.items[i]->resource;
        grouping->notes[i].is_kept_together =
            resource && (resource->is_varied ||
                         (resource->fixture && builds_of(grouping, resource->fixture)->count > 1));
    }
}

static bool same_locks(const string_list *left, const string_list *right) {
    bool are_same = left->count == right->count;
    for (size_t i = 0; are_same && i < left->count; i++) {
        are_same = text_equal(left->items[i], right->items[i]);
    }
    return are_same;
}

static bool same_claims(const struct traits *left, const struct traits *right) {
    return left->is_serial == right->is_serial && same_locks(&left->locks, &right->locks);
}

static const struct traits *latest_traits(const struct group *group) {
    return group->jobs.items[group->jobs.count - 1]->traits;
}

static void append(struct group *group, const struct job *job) {
    if (group->jobs.count == 0 ||
        (group->is_one_process && !same_claims(latest_traits(group), job->traits))) {
        group->is_serial |= job->traits->is_serial;
        LIST_ADD_ALL(lasting, &group->locks, &job->traits->locks);
    }
    LIST_ADD(lasting, &group->jobs, job);
}

static bool depends_on_rows(const struct stage *stage) {
    while (stage->resource && !stage->resource->is_varied) {
        stage = stage->parent;
    }
    return stage->resource != NULL;
}

/* With one lane, a case does not overtake others just to join those of its stage. */
static bool can_join(const struct grouping *grouping, const struct entry *entry,
                     const struct job *job) {
    const struct group *group = &entry->group;
    if (group->is_one_process) {
        return true;
    }
    return same_claims(latest_traits(group), job->traits) &&
           (grouping->planner->settings->jobs > 1 || entry == grouping->latest ||
            depends_on_rows(group->stage));
}

/* After the others of the innermost stage that is kept together; else at the end. */
static struct entry *predecessor(const struct grouping *grouping, const struct stage *stage) {
    for (; stage; stage = stage->parent) {
        const struct stage_notes *notes = &grouping->notes[stage->index];
        if (notes->is_kept_together && notes->last) {
            return notes->last;
        }
    }
    return grouping->tail;
}

static struct entry *new_entry(struct grouping *grouping, const struct stage *stage) {
    struct entry *before = predecessor(grouping, stage);
    struct entry *entry = ARENA_NEW(lasting, struct entry);
    *entry = (struct entry){.group.stage = stage, .next = before->next};
    before->next = entry;
    if (before == grouping->tail) {
        grouping->tail = entry;
    }
    for (; stage; stage = stage->parent) {
        struct stage_notes *notes = &grouping->notes[stage->index];
        if (!notes->last || notes->last == before) {
            notes->last = entry;
        }
    }
    return entry;
}

static bool can_go_ahead(const struct grouping *grouping, const struct job *job) {
    for (const struct stage *stage = job->setup->stage; stage; stage = stage->parent) {
        if (grouping->notes[stage->index].is_kept_together) {
            return false;
        }
    }
    return !job->traits->is_serial && job->traits->locks.count == 0 && !job->setup->suite->program;
}

static void add_job(struct grouping *grouping, const struct job *job, double notable_seconds) {
    bool is_of_program = job->traits->is_of_program;
    bool shares_process = grouping->planner->settings->isolation == ISOLATE_SUITE;
    /* A driver's attempts need a clean state, whatever the other cases share. */
    bool stands_apart = shares_process && job->traits->driver != DRIVER_NONE;
    bool is_one_process = (shares_process && !stands_apart) || is_of_program;
    if (notable_seconds > 0 && !is_one_process && can_go_ahead(grouping, job)) {
        LIST_ADD(&grouping->scratch, &grouping->long_cases, {job, notable_seconds});
        return;
    }
    struct stage_notes *notes = &grouping->notes[job->setup->stage->index];
    struct entry **own = stands_apart ? &notes->apart : &notes->open;
    struct entry **entry = is_of_program ? &notes->main : own;
    if (!*entry || !can_join(grouping, *entry, job)) {
        *entry = new_entry(grouping, job->setup->stage);
        (*entry)->group.is_one_process = is_one_process;
        (*entry)->group.is_divisible =
            is_of_program ? job->setup->suite->program->is_divisible : !is_one_process;
    }
    append(&(*entry)->group, job);
    grouping->latest = *entry;
}

/* The duration from which a case is started ahead of its turn; 0 if the order must be kept. */
static double notable_from(const struct settings *settings, const struct plan *plan,
                           const double *seconds) {
    if (!seconds || settings->jobs == 1 || settings->maxfail > 0 || settings->shuffle) {
        return 0;
    }
    double total = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        total += plan->jobs[i].setup ? seconds[i / (size_t)settings->repeat] : 0;
    }
    return total / settings->jobs / NOTABLE_FRACTION;
}

static int longest_first(const void *left, const void *right) {
    const struct long_case *a = left;
    const struct long_case *b = right;
    if (a->seconds != b->seconds) {
        return a->seconds > b->seconds ? -1 : 1;
    }
    return ORDER_OF(a->job, b->job);
}

static void list_long_cases(struct plan *plan, const struct grouping *grouping) {
    LIST_SORT(&grouping->long_cases, longest_first);
    for (size_t i = 0; i < grouping->long_cases.count; i++) {
        const struct job *job = grouping->long_cases.items[i].job;
        struct group *group = ARENA_NEW(lasting, struct group);
        *group = (struct group){.stage = job->setup->stage, .is_divisible = true};
        append(group, job);
        LIST_ADD(lasting, &plan->groups, group);
    }
}

static void link_builds(struct grouping *grouping, const struct stage *stage) {
    for (; stage->resource && !grouping->notes[stage->index].is_linked; stage = stage->parent) {
        grouping->notes[stage->index].is_linked = true;
        if (!stage->resource->fixture) {
            continue;
        }
        struct builds *builds = builds_of(grouping, stage->resource->fixture);
        struct stage *build = grouping->planner->stages.items[stage->index];
        build->previous_build = builds->latest;
        if (builds->latest) {
            builds->latest->next_build = build;
        }
        builds->latest = build;
    }
}

void groups_make(struct plan *plan, struct planner *planner, const double *seconds) {
    struct grouping grouping = {.planner = planner, .tail = &grouping.head};
    survey_stages(&grouping);
    double notable = notable_from(planner->settings, plan, seconds);
    for (size_t i = 0; i < plan->job_count; i++) {
        double known = seconds && notable > 0 ? seconds[i / (size_t)planner->settings->repeat] : 0;
        if (plan->jobs[i].setup) {
            add_job(&grouping, &plan->jobs[i], known > notable ? known : 0);
        }
    }
    list_long_cases(plan, &grouping);
    for (struct entry *entry = grouping.head.next; entry; entry = entry->next) {
        link_builds(&grouping, entry->group.stage);
        LIST_ADD(lasting, &plan->groups, &entry->group);
    }
    arena_dispose(&grouping.scratch);
}
