/* A task is one run of the compiler, which is spared while all that it read is as it was. */
#ifndef HARNESS_BUILD_TASK_H
#define HARNESS_BUILD_TASK_H

#include "harness/harness.h"

struct task {
    const char *output;
    string_list command;
    const char *source; /* an input that the dependency file does not name, or NULL */
    const char *exempt; /* one that it names, but whose changes do not matter, or NULL */
    const char *draft;  /* what the command writes, if that is to be renamed to `output` */

    bool has_failed;
    const char *words; /* what the compiler said, if it ran; else NULL */
};

typedef LIST(struct task *) task_list;

/* Where the command is to list its inputs, with an empty rule for each as -MP gives. */
const char *task_dependency_file(const char *output);

/* Runs in `folder` those that are stale, `jobs` at a time. After an interruption the rest fail. */
void tasks_run(const task_list *tasks, const char *folder, int jobs);

#endif
