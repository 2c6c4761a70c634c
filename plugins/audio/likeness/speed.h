/* A sound of another length may be the expected one, played faster or slower. */
#ifndef PLUGINS_AUDIO_LIKENESS_SPEED_H
#define PLUGINS_AUDIO_LIKENESS_SPEED_H

#include "plugins/audio/likeness/findings.h"

/* Notes the exact change of tuning in each channel whose attack, so played, fits closely. */
int speed_check(struct findings *findings, const struct sides *sides);

#endif
