/* Events as text: one a line, in named columns. */
#include "runtime/support/text.h"
#include "tools/regress/events/reader.h"

#include <math.h>
#include <stdlib.h>

static const char blanks[] = " \t";

static char *trim(char *field) {
    field += strspn(field, blanks);
    size_t size = strlen(field);
    while (size > 0 && strchr(blanks, field[size - 1])) {
        size--;
    }
    if (size >= 2 && field[0] == '"' && field[size - 1] == '"') {
        field++;
        size -= 2;
    }
    field[size] = '\0';
    return field;
}

/* Cuts the next field off `*rest`. NULL when there is none. */
static char *next_field(char **rest, char separator) {
    const char separators[] = {separator, '\0'};
    char *field = separator ? strsep(rest, separators) : strtok_r(NULL, blanks, rest);
    return field ? trim(field) : NULL;
}

static bool parse_number(double *number, const char *field) {
    char *end = NULL;
    *number = strtod(field, &end);
    return end != field && *end == '\0' && isfinite(*number);
}

static void add_field(struct event_reader *reader, const char *column, const char *field) {
    double number = 0;
    if (reader_ignores(reader, column) || field[0] == '\0') {
        return;
    }
    if (text_equal(column, reader->format->labels_key)) {
        reader_add_label(reader, field);
    } else if (parse_number(&number, field)) {
        reader_add_feature(reader, (struct feature){column, .number = number});
    } else {
        reader_add_feature(reader, (struct feature){column, .text = field});
    }
}

/* A line, cut into fields. */
struct row {
    struct buffer text;
    struct buffer pointers;
    const char **fields;
    size_t count;
    const string_list *columns; /* NULL if the config has none for so many fields */
};

static void split(struct row *row, const struct event_format *format, const char *line,
                  char separator) {
    row->text.size = row->pointers.size = 0;
    buffer_add_string(&row->text, line);
    char *rest = buffer_string(&row->text);
    for (const char *field; (field = next_field(&rest, separator));) {
        buffer_add(&row->pointers, &field, sizeof field);
    }
    row->fields = (void *)row->pointers.bytes;
    row->count = row->pointers.size / sizeof *row->fields;
    row->columns = event_format_layout(format, row->count);
}

static const char *time_field(const struct row *row, const struct event_format *format) {
    size_t place = 0;
    while (!text_equal(row->columns->items[place], format->time_key)) {
        place++;
    }
    return row->fields[place];
}

static const char *add_row(struct event_reader *reader, const struct row *row) {
    const struct event_format *format = reader->format;
    if (!row->columns) {
        return arena_format(reader->arena,
                            "%zu fields, but the config names %zu columns; see \"separator\", or "
                            "give \"columns\" a list for each length of row",
                            row->count, format->layouts.items[0].count);
    }
    double time = 0;
    if (!parse_number(&time, time_field(row, format))) {
        return arena_format(reader->arena,
                            "the time '%.40s' is not a number; see \"separator\" and "
                            "\"header\" under \"events\" in the config",
                            time_field(row, format));
    }
    for (size_t i = 0; i < row->count; i++) {
        if (!text_equal(row->columns->items[i], format->time_key)) {
            add_field(reader, row->columns->items[i], row->fields[i]);
        }
    }
    reader_add_event(reader, time);
    return NULL;
}

/* Unchecked, a missing header would cost the first event, and moved columns would be misread. Names
 * that the config does not know are kept, to be compared with those of another run. */
static const char *add_header(struct event_reader *reader, const struct row *row) {
    string_list columns = row->columns ? *row->columns : reader->format->layouts.items[0];
    for (size_t i = 0; i < row->count; i++) {
        const char *field = row->fields[i];
        const char *column = i < columns.count ? columns.items[i] : "no column";
        double number = 0;
        if (parse_number(&number, field)) {
            return "expected a header, as the config says, but this line holds numbers";
        }
        if (string_list_has(columns, field) && !text_equal(column, field)) {
            return arena_format(reader->arena, "'%s' is column %zu here, but not in the config",
                                field, i + 1);
        }
        if (!reader_ignores(reader, column)) {
            reader_add_label(reader, arena_format(reader->arena, "'%s' as %s", field, column));
        }
    }
    reader->header = reader_take_labels(reader);
    return NULL;
}

static bool has_decimal_comma(const char *field) {
    static const char digits[] = "0123456789";
    const char *comma = field + strspn(field, "+-") + strspn(field + strspn(field, "+-"), digits);
    double fraction = 0;
    return comma > field && *comma == ',' && strspn(comma + 1, digits) > 0 &&
           parse_number(&fraction, comma + 1);
}

/* Whether the line is also a row under another separator, with a time such as 0,5. */
static bool reads_with_decimal_comma(struct row *row, const struct event_format *format,
                                     const char *line) {
    static const char separators[] = {';', '\t', '|', '\0'};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        split(row, format, line, separators[i]);
        if (row->columns && has_decimal_comma(time_field(row, format))) {
            return true;
        }
    }
    return false;
}

/* The blank after a comment's '#' tells it from a value such as #N/A. */
static bool is_blank_or_comment(const char *line) {
    line += strspn(line, blanks);
    return line[0] == '\0' || (line[0] == '#' && strchr(blanks, line[1]));
}

/* Where labels come first, a '#' may be one. */
static const char *check_skipped(struct row *row, const struct event_format *format,
                                 const char *line) {
    split(row, format, line, format->separator);
    double time = 0;
    bool is_row = row->columns && text_equal(row->columns->items[0], format->labels_key) &&
                  text_equal(row->fields[0], "#") && parse_number(&time, time_field(row, format));
    return is_row ? "this may be a comment or an event; for a label, have the program write \"#\" "
                    "in quotes, or have it reword the comment"
                  : NULL;
}

static const char *read_rows(struct event_reader *reader, struct row *row) {
    const struct event_format *format = reader->format;
    char *rest = reader->text.bytes;
    bool header_due = format->header;
    bool commas_are_decimal = format->separator == ','; /* in every row so far */
    const char *first_row = NULL;
    const char *fault = NULL;
    size_t number = 0;
    for (char *line; !fault && (line = input_next_line(&rest));) {
        number++;
        if (is_blank_or_comment(line)) {
            fault = check_skipped(row, format, line);
            continue;
        }
        if (!header_due) {
            first_row = first_row ? first_row : line;
            commas_are_decimal = commas_are_decimal && reads_with_decimal_comma(row, format, line);
        }
        split(row, format, line, format->separator);
        fault = header_due ? add_header(reader, row) : add_row(reader, row);
        header_due = false;
    }
    if (first_row && commas_are_decimal) {
        return arena_format(reader->arena,
                            "%s: rows such as '%.60s' seem to have decimal commas, but "
                            "\"separator\" is \",\"; have the program write decimal points, as "
                            "under LC_ALL=C",
                            reader->path, first_row);
    }
    return fault ? arena_format(reader->arena, "%s:%zu: %s", reader->path, number, fault) : NULL;
}

const char *reader_read_columns(struct event_reader *reader) {
    struct row row = {0};
    const char *problem = read_rows(reader, &row);
    buffer_dispose(&row.text);
    buffer_dispose(&row.pointers);
    return problem;
}
