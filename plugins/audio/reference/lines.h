/* The outer form of a reference: a version line, lines of text, and a checksum of them. Line ends,
 * blank lines, comments and a byte-order mark do not count. */
#ifndef PLUGINS_AUDIO_REFERENCE_LINES_H
#define PLUGINS_AUDIO_REFERENCE_LINES_H

#include "plugins/audio/signal/problem.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    LONGEST_LINE = 4096
};

struct line_writer {
    FILE *file;
    uint32_t checksum;
    struct buffer line; /* the caller fills it */
};

/* Failures to write show in ferror(). */
void line_writer_begin(struct line_writer *writer, FILE *file);
void line_writer_end_line(struct line_writer *writer);
PRINTF_LIKE(2, 3) void line_writer_format(struct line_writer *writer, const char *format, ...);
void line_writer_finish(struct line_writer *writer);

struct line_reader {
    FILE *file;
    const char *name;
    struct buffer *why;
    int version;
    long number;
    char *line; /* what is left of the current one */
    char storage[LONGEST_LINE];
};

/* Whether the file's first line is that of a reference, of any version. */
bool lines_recognised(FILE *file);

/* Checks the version and the checksum, and stops after the version line. */
int line_reader_begin(struct line_reader *reader, FILE *file, const char *name, struct buffer *why);

/* Moves to the next line; it is a failure if there is none. */
int line_reader_next(struct line_reader *reader);

/* Moves to the next line, which must start with this word, and passes the word. */
int line_reader_expect(struct line_reader *reader, const char *word);

/* The next word of the line, or NULL. */
char *line_reader_word(struct line_reader *reader);

/* Each takes the next word, which must be a number in the range. */
int line_reader_integer(struct line_reader *reader, int64_t *value, int64_t low, int64_t high);
int line_reader_real(struct line_reader *reader, double *value, double low, double high);

/* Says that the reference is damaged at the current line. */
void line_reader_complain(const struct line_reader *reader, const char *what);

#define DAMAGED(reader, what) (line_reader_complain(reader, what), -1)

#endif
