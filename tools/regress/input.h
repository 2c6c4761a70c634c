/* Reading users' files.
 *
 * Throughout this tool, a function that returns a "problem" gives NULL when all is well, and else
 * one line that names the cause and the place, allocated in the arena that it was given. */
#ifndef TOOLS_REGRESS_INPUT_H
#define TOOLS_REGRESS_INPUT_H

#include "runtime/support/text.h"

#include <jansson.h>
#include <stdbool.h>

/* "place: " and the text of errno. */
const char *input_system_problem(struct arena *arena, const char *place);

/* Reads up to 1 GiB of UTF-8 into an empty buffer, without a byte-order mark and with a NUL after
 * it. Returns a problem. */
const char *input_read_text(struct arena *arena, struct buffer *text, const char *path);

/* Returns a problem. The caller releases `*document`. */
const char *input_read_json(struct arena *arena, json_t **document, const char *path);

/* The same for one value on each line, which it gives as a list. */
const char *input_read_json_lines(struct arena *arena, json_t **list, const char *path);

/* Cuts the next line off `*rest`, whichever way it ends. NULL when there is none. */
char *input_next_line(char **rest);

/* `path` itself if it is absolute. */
const char *input_path_from(struct arena *arena, const char *folder, const char *path);

#endif
