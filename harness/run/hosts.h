/* Starts a host for each kind that suites need: the host program, or a test executable. */
#ifndef HARNESS_RUN_HOSTS_H
#define HARNESS_RUN_HOSTS_H

#include "harness/plan/host_kind.h"
#include "harness/run/nodes.h"
#include "harness/settings/settings.h"

void hosts_configure(const struct settings *settings, const struct tine_run *run);

/* Starts a host, so that it loads while the runner collects; but only a few executables. */
void hosts_warm_up(const struct host_kind *kind);

/* Returns NULL, with `problem` set, if that host cannot be started or has died. */
struct node *hosts_node(const char **problem, const struct host_kind *kind);

/* Ends the host of an executable. It is started again if it is needed. */
void hosts_release(const struct host_kind *kind);

/* The same, but only if many are alive. */
void hosts_release_if_crowded(const struct host_kind *kind);

/* Returns once every process that the hosts started is gone. */
void hosts_end(void);

#endif
