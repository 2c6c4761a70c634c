/* The measurements of ITU-R BS.1770, by libebur128, over all channels. */
#ifndef PLUGINS_AUDIO_MEASUREMENT_LOUDNESS_H
#define PLUGINS_AUDIO_MEASUREMENT_LOUDNESS_H

#include "plugins/audio/signal/sound.h"

/* The integrated loudness. That of a sound below the gate of -70 LUFS is SILENCE_DB. */
int loudness_measure(double *lufs, struct sound *sound);

int true_peak_measure(double *db, struct sound *sound);

#endif
