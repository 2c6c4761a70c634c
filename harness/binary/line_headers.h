/* libdw decodes a whole line table to give the names of its files, which stand in its header. For a
 * large suite that takes longer than all the rest of collection. */
#ifndef HARNESS_BINARY_LINE_HEADERS_H
#define HARNESS_BINARY_LINE_HEADERS_H

#include <libelf.h>

struct line_headers {
    Elf_Data *section; /* NULL if nothing was done */
    void *whole;
};

/* Until it is undone, each line table of the file seems to end with its header. */
struct line_headers line_headers_isolate(Elf *elf);

/* Returns the headers, or NULL. Free them after any Dwarf handle that has read them. */
char *line_headers_undo(struct line_headers headers);

#endif
