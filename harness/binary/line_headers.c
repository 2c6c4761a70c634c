#include "harness/binary/line_headers.h"

#include "runtime/support/memory.h"
#include "runtime/support/text.h"

#include <gelf.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    /* A table starts with its length and its version; from DWARF 5, two sizes follow. */
    LENGTH_SIZE = sizeof(uint32_t),
    VERSION_SIZE = sizeof(uint16_t),
    SHORTEST_TABLE = 2 * LENGTH_SIZE + VERSION_SIZE + 2
};

static Elf_Data *find_section(Elf *elf) {
    size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0) {
        return NULL;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && text_equal(name, ".debug_line") && !(header.sh_flags & SHF_COMPRESSED)) {
            return elf_getdata(section, NULL);
        }
    }
    return NULL;
}

/* Returns the size of the whole table; 0 if it is of another form, such as 64-bit DWARF. */
static size_t copy_header(char *to, const char *table, size_t room) {
    uint32_t length = 0;
    uint16_t version = 0;
    uint32_t header_length = 0;
    if (room < SHORTEST_TABLE) {
        return 0;
    }
    memcpy(&length, table, sizeof length);
    memcpy(&version, table + LENGTH_SIZE, sizeof version);
    size_t start = LENGTH_SIZE + VERSION_SIZE + (version >= 5 ? 2 : 0);
    memcpy(&header_length, table + start, sizeof header_length);
    size_t header_size = start + LENGTH_SIZE + header_length;
    size_t size = (size_t)LENGTH_SIZE + length;
    if (size > room || header_size > size) {
        return 0;
    }
    memcpy(to, table, header_size);
    length = (uint32_t)(header_size - LENGTH_SIZE);
    memcpy(to, &length, sizeof length);
    return size;
}

struct line_headers line_headers_isolate(Elf *elf) {
    Elf_Data *section = find_section(elf);
    if (!section || !section->d_buf) {
        return (struct line_headers){0};
    }
    char *whole = section->d_buf;
    char *headers = memory_new(1, section->d_size);
    for (size_t done = 0; done < section->d_size;) {
        size_t size = copy_header(headers + done, whole + done, section->d_size - done);
        if (size == 0) {
            free(headers);
            return (struct line_headers){0};
        }
        done += size;
    }
    section->d_buf = headers;
    return (struct line_headers){section, whole};
}

char *line_headers_undo(struct line_headers headers) {
    if (!headers.section) {
        return NULL;
    }
    char *bytes = headers.section->d_buf;
    headers.section->d_buf = headers.whole;
    return bytes;
}
