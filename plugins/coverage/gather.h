/* Sorts a run's counts into groups that gcovr can read in one go: it knows one gcov at a time, and
 * guesses badly where relative source paths start. */
#ifndef PLUGINS_COVERAGE_GATHER_H
#define PLUGINS_COVERAGE_GATHER_H

#include "runtime/support/map.h"
#include "runtime/support/text.h"

struct group {
    const char *gcov;        /* the command that reads its files */
    const char *compiled_in; /* where its relative source paths start */
    const char *folder;      /* holds links to its .gcda and .gcno files */
};

struct gathering {
    struct arena *arena;
    const char *root;
    const char *measured; /* a real path, which ends in a slash */
    const char *counts;   /* GCOV_PREFIX: below it, each .gcda has its whole usual path */
    const char *scratch;  /* where the groups' folders go */
    LIST(struct group) groups;
    string_list lost_notes; /* .gcno files that are missing, or from another build */
    string_list sources;    /* in the measured folder, that the groups' notes describe */
    struct map source_set;  /* the same */
    string_list builds;     /* the folders in which those were built */
    string_list present;    /* all C and C++ sources in the measured folder */
};

/* Takes in what the run has counted. Both return 0, or -1 with errno set. */
int gather_counts(struct gathering *gathering);

/* Then takes in the sources that were built to count, and that no process has loaded. */
int gather_unloaded(struct gathering *gathering);

#endif
