/* How a stored run's times compare with those of other runs. */
#ifndef PLUGINS_HTML_TRENDS_H
#define PLUGINS_HTML_TRENDS_H

#include "plugins/history/store.h"

/* Adds the members "history", "slower", "faster" and "trends" to a run's JSON. */
void trends_add(struct buffer *out, struct store *history, int64_t run);

#endif
