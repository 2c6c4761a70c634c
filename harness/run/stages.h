/* The life of stages: each starts when a case first needs it, and ends when none is left under it.
 */
#ifndef HARNESS_RUN_STAGES_H
#define HARNESS_RUN_STAGES_H

#include "harness/run/nodes.h"
#include "harness/run/results.h"

enum stage_state {
    STAGE_UNSTARTED,
    STAGE_STARTING,
    STAGE_READY,
    STAGE_BYPASSED, /* its resource failed or is per case, so its parent serves in its place */
    STAGE_DEAD,     /* it died while it was in use */
    STAGE_ENDING,
    STAGE_ENDED
};

/* How far one stage of the plan has come. What it learns of its resource holds for it alone: on
 * top of other fixtures, the same resource may fare otherwise. */
struct stage_run {
    const struct stage *planned;
    struct stages *all;
    struct stage_run *parent;
    enum stage_state state;
    size_t pending; /* unfinished jobs and unended stages directly under it */
    bool has_turn;  /* all earlier builds of its fixture have ended */
    struct node *node;
    struct details *details;
    uint64_t serial;
    double seconds; /* that its set-up took */
    const struct details *failure;
    bool takes_turns; /* it holds a file that only one case can use at a time */
    bool is_per_case; /* a fork cannot carry its resource */
};

struct stages {
    const struct settings *settings;
    struct results *results;
    struct stage_run *items; /* in the plan's order */
    size_t busy;             /* how many are setting up or tearing down */
    bool *has_warned;        /* for each resource */
};

/* With neither set, the stage is on its way. */
struct access {
    struct node *node;             /* the process to fork from */
    const struct details *failure; /* why there will be none */
};

/* Whether it would only load a small executable, which is in its host's memory already. */
bool stages_is_needless(const struct stage *planned);

void stages_open(struct stages *stages, struct results *results);

struct stage_run *stages_find(const struct stages *stages, const struct stage *planned);

/* Starts the outermost stage that `stage` lacks, if one is lacking and none is starting. */
struct access stages_reach(struct stage_run *stage);

/* One job or stage directly under `stage` is done. */
void stages_leave(struct stage_run *stage);

/* Calls off every setup in progress. */
void stages_call_off(const struct stages *stages);

/* Why the job cannot run: one of its resources has failed or skipped. NULL if it can. */
const struct details *stages_obstacle(const struct stage_run *stage, const struct job *job);

/* The job's resources that it must build in its own process, in their order. */
resource_list stages_rebuilt(struct arena *arena, const struct stage_run *stage,
                             const struct job *job);

/* The outermost stage at or above this one whose cases must take turns, or NULL. They do where each
 * builds a wide fixture for itself, or one holds a file that they cannot use at once. */
const struct stage_run *stages_exclusive(const struct stage_run *stage);

/* The timeout to give the host: none under a debugger. */
double stages_deadline(const struct stages *stages, double timeout);

#endif
