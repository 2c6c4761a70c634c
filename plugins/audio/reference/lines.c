#include "plugins/audio/reference/lines.h"

#include "plugins/audio/likeness/outline.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#define MAGIC "tine-audio reference "
#define CHECKSUM_WORD "checksum "

static uint32_t checksum_add(uint32_t checksum, const char *line, size_t size) {
    checksum = (uint32_t)crc32_z(checksum, (const Bytef *)line, size);
    return (uint32_t)crc32_z(checksum, (const Bytef *)"\n", 1);
}

void line_writer_begin(struct line_writer *writer, FILE *file) {
    *writer = (struct line_writer){.file = file};
    line_writer_format(writer, MAGIC "%d", LATEST_VERSION);
}

void line_writer_end_line(struct line_writer *writer) {
    struct buffer *line = &writer->line;
    writer->checksum = checksum_add(writer->checksum, line->bytes, line->size);
    buffer_add_char(line, '\n');
    fwrite(line->bytes, 1, line->size, writer->file);
    line->size = 0;
}

void line_writer_format(struct line_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&writer->line, format, arguments);
    va_end(arguments);
    line_writer_end_line(writer);
}

void line_writer_finish(struct line_writer *writer) {
    line_writer_format(writer, CHECKSUM_WORD "%08" PRIx32, writer->checksum);
    buffer_dispose(&writer->line);
}

void line_reader_complain(const struct line_reader *reader, const char *what) {
    problem_say(reader->why, reader->name, "the reference is damaged at line %ld: %s",
                reader->number, what);
}

static char *trimmed(char *line) {
    line += text_byte_order_mark(line);
    size_t size = strlen(line);
    while (size > 0 && strchr(" \t\r\n", line[size - 1])) {
        line[--size] = '\0';
    }
    return line + strspn(line, " \t");
}

/* Returns 1, or 0 at the end of the file, or -1. */
static int read_line(struct line_reader *reader) {
    while (fgets(reader->storage, sizeof reader->storage, reader->file)) {
        reader->number++;
        if (!strchr(reader->storage, '\n') && !feof(reader->file)) {
            return DAMAGED(reader, "it is not a line of text");
        }
        reader->line = trimmed(reader->storage);
        if (reader->line[0] != '\0' && reader->line[0] != '#') {
            return 1;
        }
    }
    return ferror(reader->file) ? PROBLEM(reader->why, reader->name, "%s", strerror(errno)) : 0;
}

int line_reader_next(struct line_reader *reader) {
    int status = read_line(reader);
    return status > 0 ? 0 : status < 0 ? -1 : DAMAGED(reader, "it is cut short");
}

static int read_first_line(struct line_reader *reader) {
    rewind(reader->file);
    reader->number = 0;
    return line_reader_next(reader);
}

bool lines_recognised(FILE *file) {
    struct buffer ignored = {0};
    struct line_reader reader = {.file = file, .name = "", .why = &ignored};
    bool recognised = read_first_line(&reader) == 0 && text_starts_with(reader.line, MAGIC);
    buffer_dispose(&ignored);
    return recognised;
}

static int verify_checksum(struct line_reader *reader) {
    uint32_t checksum = 0;
    while (!text_starts_with(reader->line, CHECKSUM_WORD)) {
        checksum = checksum_add(checksum, reader->line, strlen(reader->line));
        if (line_reader_next(reader) != 0) {
            return -1;
        }
    }
    char last_line[sizeof CHECKSUM_WORD + 8];
    snprintf(last_line, sizeof last_line, CHECKSUM_WORD "%08" PRIx32, checksum);
    if (!text_equal(reader->line, last_line)) {
        return PROBLEM(reader->why, reader->name,
                       "the reference is damaged: its text does not match its checksum");
    }
    int status = read_line(reader);
    return status > 0 ? DAMAGED(reader, "text follows the checksum") : status;
}

/* 0 if it is not one that is known. */
static int version_of(const char *first_line) {
    for (int version = FIRST_VERSION; version <= LATEST_VERSION; version++) {
        char line[sizeof MAGIC + 12];
        snprintf(line, sizeof line, MAGIC "%d", version);
        if (text_equal(first_line, line)) {
            return version;
        }
    }
    return 0;
}

int line_reader_begin(struct line_reader *reader, FILE *file, const char *name,
                      struct buffer *why) {
    *reader = (struct line_reader){.file = file, .name = name, .why = why};
    if (read_first_line(reader) != 0) {
        return -1;
    }
    reader->version = version_of(reader->line);
    if (reader->version == 0) {
        return PROBLEM(why, name, "is not a reference of version %d to %d, which this Tine reads",
                       FIRST_VERSION, LATEST_VERSION);
    }
    return verify_checksum(reader) != 0 ? -1 : read_first_line(reader);
}

char *line_reader_word(struct line_reader *reader) {
    return strsep(&reader->line, " ");
}

int line_reader_expect(struct line_reader *reader, const char *word) {
    if (line_reader_next(reader) != 0) {
        return -1;
    }
    if (!text_equal(line_reader_word(reader), word)) {
        line_reader_complain(reader, "expected ");
        buffer_add_string(reader->why, word);
        return -1;
    }
    return 0;
}

int line_reader_real(struct line_reader *reader, double *value, double low, double high) {
    const char *word = line_reader_word(reader);
    char *end = NULL;
    *value = word ? strtod(word, &end) : 0;
    if (end == word || *end != '\0' || !(*value >= low && *value <= high)) {
        return DAMAGED(reader, "a number is missing or out of range");
    }
    return 0;
}

int line_reader_integer(struct line_reader *reader, int64_t *value, int64_t low, int64_t high) {
    double real = 0;
    if (line_reader_real(reader, &real, (double)low, (double)high) != 0) {
        return -1;
    }
    *value = (int64_t)real;
    return (double)*value == real ? 0 : DAMAGED(reader, "a number is not whole");
}
