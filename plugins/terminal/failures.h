/* Failed cases. Those that fail for one cause are shown once, with the list of their ids. */
#ifndef PLUGINS_TERMINAL_FAILURES_H
#define PLUGINS_TERMINAL_FAILURES_H

#include "runtime/support/buffer.h"
#include "runtime/support/map.h"

#include <tine/plugin.h>

/* Zeroed, it is empty. */
struct failures {
    bool shows_each;
    struct arena arena;
    struct map by_cause;
    LIST(struct failure *) in_order;
};

/* Lists the case under an earlier one that has the same cause. If there is none, returns a new
 * failure, which waits for failures_keep() to give it a report; else NULL. */
struct failure *failures_add(struct failures *failures, const struct tine_result *result);
void failures_keep(struct failures *failures, struct failure *failure, const char *report);

/* Whether it is time to drain them, so that memory stays bounded. */
bool failures_are_full(const struct failures *failures);

/* Writes them out and forgets them. */
void failures_drain(struct buffer *out, struct failures *failures);

#endif
