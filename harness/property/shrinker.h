/* Looks for the smallest example that fails. It offers candidates in rounds, and is told which was
 * the first of a round to fail. So what it finds does not depend on how they are run. */
#ifndef HARNESS_PROPERTY_SHRINKER_H
#define HARNESS_PROPERTY_SHRINKER_H

#include "harness/property/example.h"

struct shrinker;

/* The example must last until another is accepted. */
struct shrinker *shrinker_open(const struct example *example);
void shrinker_close(struct shrinker *shrinker);

/* Makes the next round, which may be empty. Returns false if there is nothing left to try. */
bool shrinker_advance(struct shrinker *shrinker);

size_t shrinker_candidate_count(const struct shrinker *shrinker);

/* The question that asks for it. */
struct tine_text shrinker_candidate(const struct shrinker *shrinker, size_t number);

/* That candidate has given a smaller example. The later ones count as not tried. */
void shrinker_accept(struct shrinker *shrinker, size_t number, const struct example *example);

#endif
