/* Two sounds, sample by sample. Both must have been surveyed, and found finite. */
#ifndef PLUGINS_AUDIO_MEASUREMENT_DIFFERENCE_H
#define PLUGINS_AUDIO_MEASUREMENT_DIFFERENCE_H

#include "plugins/audio/signal/sound.h"
#include "plugins/audio/verdict.h"

#include <math.h>

/* For a limit that lets no difference pass. */
#define NO_DIFFERENCE_DB (-INFINITY)

/* Refuses a limit in dB that even a loud sound would stay below. `name` is for the message. */
int difference_check_limit(double db, const char *name, struct buffer *why);

/* Alike if rate, channels and length match, and no two samples differ by more than `db`. Otherwise
 * says, in the buffer of `actual`, where each channel differs most. */
enum audio_verdict difference_judge(struct sound *actual, struct sound *expected, double db);

/* The power of `expected` over that of the difference, in the channel where that is lowest. */
int difference_snr(double *db, struct sound *actual, struct sound *expected);

#endif
