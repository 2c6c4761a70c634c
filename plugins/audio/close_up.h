/* Chooses the few milliseconds in which two sounds differ most, and fetches their samples. */
#ifndef PLUGINS_AUDIO_CLOSE_UP_H
#define PLUGINS_AUDIO_CLOSE_UP_H

#include "plugins/audio/compare.h"
#include "plugins/audio/picture/zoom.h"

/* After a default comparison whose lane is a channel. Fills all of the zoom but its levels. */
int close_up_take(struct zoom *zoom, const struct comparison *comparison);

#endif
