/* The runner's signals. The first SIGINT, SIGTERM or SIGHUP ends the run in good order; a second
 * ends it at once, and the hosts then kill whatever is left. */
#ifndef HARNESS_EVENTS_INTERRUPTS_H
#define HARNESS_EVENTS_INTERRUPTS_H

#include <poll.h>

void interrupts_install(void);

/* Stops the run if a signal has come. */
void interrupts_check(void);

/* poll() with no timeout, which cannot miss a signal that comes just before it. */
int interrupts_poll(struct pollfd *sources, nfds_t count);

#endif
