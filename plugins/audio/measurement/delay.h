#ifndef PLUGINS_AUDIO_MEASUREMENT_DELAY_H
#define PLUGINS_AUDIO_MEASUREMENT_DELAY_H

#include "plugins/audio/measurement/wave.h"
#include "plugins/audio/signal/problem.h"

/* By how many frames, and what fraction of one, `later` follows `earlier`, in either polarity. Both
 * have one rate. Fails unless one delay fits better than all others. */
int delay_measure(double *frames, struct wave later, struct wave earlier, struct buffer *why);

#endif
