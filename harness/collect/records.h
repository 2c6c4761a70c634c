/* Reads the metadata records of <tine/internal/record.h>. */
#ifndef HARNESS_COLLECT_RECORDS_H
#define HARNESS_COLLECT_RECORDS_H

#include "harness/binary/elf.h"
#include "harness/collect/model.h"

enum {
    MOST_FIELDS = 4
};

/* Its strings point into the section. */
struct record {
    struct tine_record header;
    uint64_t address;
    const char *file;
    const char *unit;
    const char *fields[MOST_FIELDS]; /* "" for those that it lacks */
};

typedef LIST(struct record) record_list;

/* Appends the section's records. Returns NULL, or what is wrong, as words that follow a name. */
const char *records_read(record_list *out, struct arena *arena, const struct elf_section *section);

#endif
