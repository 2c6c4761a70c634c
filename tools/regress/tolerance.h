#ifndef TOOLS_REGRESS_TOLERANCE_H
#define TOOLS_REGRESS_TOLERANCE_H

#include <math.h>
#include <stdbool.h>

/* A difference within either is no change. */
struct tolerance {
    double relative;
    double absolute;
};

static inline bool tolerance_allows(struct tolerance tolerance, double before, double after) {
    double size = fmax(fabs(before), fabs(after));
    return fabs(after - before) <= fmax(tolerance.relative * size, tolerance.absolute);
}

#endif
