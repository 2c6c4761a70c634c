/* Quick random numbers that are the same on every machine (SplitMix64). Any state is a seed.
 * Users' references and pinned seeds depend on this very sequence. */
#ifndef RUNTIME_SUPPORT_RANDOM_H
#define RUNTIME_SUPPORT_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From 0 to `most`. */
static inline uint64_t random_up_to(uint64_t *state, uint64_t most) {
    unsigned __int128 bits = random_next(state);
    return (uint64_t)((bits * most + bits) >> 64);
}

#endif
