/* The files that one entry left in one folder. */
#ifndef TOOLS_REGRESS_OUTPUTS_H
#define TOOLS_REGRESS_OUTPUTS_H

#include "tools/regress/config.h"

#include <time.h>

struct outputs {
    const struct config *config;
    const struct entry *entry;
    const char *folder;
};

/* The name and the path of one of the config's outputs. */
const char *outputs_name(struct arena *arena, const struct outputs *outputs, const char *output);
const char *outputs_path(struct arena *arena, const struct outputs *outputs, const char *output);

bool outputs_hold_events(const struct outputs *outputs, const char *output);

/* For an output that holds no events. */
struct rule outputs_rule(struct arena *arena, const struct outputs *outputs, const char *output);

/* Returns a problem unless each promised output is a file of its own, written at `since` or later,
 * not empty without leave, and readable as what it is. `events` is empty if no output holds any. */
const char *outputs_read(struct arena *arena, struct events *events, const struct outputs *outputs,
                         struct timespec since);

#define AT_ANY_TIME ((struct timespec){0})

/* Returns a problem if the entry has a known answer, and the events are not that. */
const char *outputs_check_answer(struct arena *arena, const struct entry *entry,
                                 const struct events *events);

#endif
