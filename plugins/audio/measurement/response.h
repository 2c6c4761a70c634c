/* What a linear system did to its input: the output's spectrum over the input's. The two may have
 * different rates. */
#ifndef PLUGINS_AUDIO_MEASUREMENT_RESPONSE_H
#define PLUGINS_AUDIO_MEASUREMENT_RESPONSE_H

#include "plugins/audio/measurement/wave.h"
#include "plugins/audio/signal/problem.h"

struct response {
    double hz;
    double db;
    double degrees;     /* from -180 to 180; NaN if nothing came through */
    double group_delay; /* in frames of the output; likewise */
};

/* Both fail for a frequency that either rate cannot hold, or that the input lacks. */
int response_at(struct response *response, struct wave output, struct wave input, double hz,
                struct buffer *why);

/* Where the gain is lowest and highest in a band, its edges included. */
struct response_range {
    struct response lowest;
    struct response highest;
};

int response_range(struct response_range *range, struct wave output, struct wave input,
                   double from_hz, double to_hz, struct buffer *why);

#endif
