/* The first half of a property's run: trying examples until one fails. Those that are known come
 * first, and then the random ones. */
#ifndef HARNESS_PROPERTY_SEARCH_H
#define HARNESS_PROPERTY_SEARCH_H

#include "harness/property/failure.h"

struct search {
    string_list codes; /* of the known examples */
    size_t pins;       /* how many of those, from the first, the user has named */
    size_t wanted;     /* random examples that are not discarded */
    uint64_t seed;
    double time_limit; /* for them all */
    double limit;      /* for each */

    size_t asked;        /* before this wave */
    struct buffer fates; /* of this wave's: an enum example_fate for each */
    size_t tried;        /* of the random ones before this wave */
    size_t too_large;
    size_t ended;
    double seconds; /* of those that have ended */
    double slowest;

    struct failure failure;
    struct details *ending;  /* a skip or a refusal */
    size_t stopped_at;       /* the number, in this wave, that gave one of those two */
    struct details *skipped; /* of the first example that did */
    struct details *warned;  /* of an example that passed with a warning */
};

/* `recalled` is the code of an earlier failure, or NULL. */
struct search search_open(const struct settings *settings, const struct job *job,
                          const char *recalled);

/* Returns false, having added nothing, if the search is over. */
bool search_ask(struct search *search, struct wave *wave);
bool search_take(struct search *search, struct attempt_end *end);

/* Of an example that did not fail. */
void search_note_time(struct search *search, const struct attempt_end *end);

/* How many more examples can be expected to take no longer than a wave should. */
size_t search_wave_size(const struct search *search);

/* Frees the search. Returns its details, with the count; `presented` are those of its failure. */
struct details *search_close(struct search *search, struct details *presented);

#endif
