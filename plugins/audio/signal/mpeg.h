/* An MP3 file states its length in its first frame, or not at all. Then libsndfile guesses it from
 * that frame's bit rate and the size of the file, and reads no further than its guess. */
#ifndef PLUGINS_AUDIO_SIGNAL_MPEG_H
#define PLUGINS_AUDIO_SIGNAL_MPEG_H

#include <sndfile.h>
#include <stdbool.h>
#include <stdio.h>

bool mpeg_states_length(FILE *file);

/* Whether more frames follow those that the file states, as when two files are joined. */
bool mpeg_is_joined(FILE *file);

/* As sf_open(), but the length is unknown and all of the file is read. The file is borrowed. */
SNDFILE *mpeg_open_unmeasured(FILE *file, SF_INFO *info);

#endif
