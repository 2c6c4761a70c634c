/* Runs cases in the stage of their `main` itself, one at a time and with no lane. That is for a
 * round that asks for it in a program whose other rounds fork. */
#ifndef HARNESS_RUN_TURNS_H
#define HARNESS_RUN_TURNS_H

#include "harness/run/queue.h"
#include "harness/run/stages.h"

/* Whether the stage's jobs go here, rather than to a lane under `node`. */
bool turns_take(const struct stage_run *stage, const struct node *node);

/* Starts the job at the front of the group. */
void turns_run(struct queue *queue, struct group_run *group, struct stage_run *stage);

#endif
