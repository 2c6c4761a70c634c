#ifndef PLUGINS_AUDIO_MEASUREMENT_DISTORTION_H
#define PLUGINS_AUDIO_MEASUREMENT_DISTORTION_H

#include "plugins/audio/measurement/wave.h"
#include "plugins/audio/signal/problem.h"

/* THD+N: the power of all but a constant and the tone within 1 % of `hz`, over that tone's. */
int distortion_measure(double *db, struct wave wave, double hz, struct buffer *why);

#endif
