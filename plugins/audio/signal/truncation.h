/* libsndfile opens most files that are cut short without an error. These find them out. */
#ifndef PLUGINS_AUDIO_SIGNAL_TRUNCATION_H
#define PLUGINS_AUDIO_SIGNAL_TRUNCATION_H

#include <sndfile.h>
#include <stdbool.h>
#include <stdio.h>

/* For a file that has just been opened. */
bool truncation_shows(SNDFILE *file, const SF_INFO *info, const char *path);

/* Whether the file is several joined together, of which libsndfile reads only the first. */
bool truncation_by_joining(const SF_INFO *info, FILE *file);

#endif
