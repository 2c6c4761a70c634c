#include "runtime/steps/tables.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/support/map.h"

#include <string.h>
#include <tine.h>

struct live_row {
    uint64_t id_hash;
    void *value;
};

struct table {
    const struct tine_record *record;
    const char *constant_rows;
    void (*list)(void);
    struct buffer live_rows;
    struct table *earlier;
};

static struct table *latest;
static struct table *being_made;

void tine_add_table(const struct tine_record *record, const void *rows, void (*list)(void)) {
    struct table *table = memory_new(1, sizeof *table);
    *table =
        (struct table){.record = record, .constant_rows = rows, .list = list, .earlier = latest};
    latest = table;
}

static struct table *find_table(const struct tine_record *record) {
    for (struct table *table = latest; table; table = table->earlier) {
        if (table->record == record) {
            return table;
        }
    }
    case_misuse("a table of '%s' is missing: the file's constructors did not run",
                current.order.name);
}

void tine_add_row(const char *id, void *value) {
    if (!id || !being_made) {
        case_misuse("ROW needs an id, and belongs in the body of PARAMS_FROM");
    }
    struct live_row row = {hash_bytes(0, id, strlen(id)), value};
    buffer_add(&being_made->live_rows, &row, sizeof row);
    if (current.order.flags & ORDER_LISTS) {
        journal_add(&(struct entry){.kind = ENTRY_LISTED}, "%s", id);
    }
}

void table_make(const struct tine_record *record) {
    being_made = find_table(record);
    being_made->live_rows.size = 0;
    being_made->list();
    being_made = NULL;
}

void *table_row(const struct tine_record *record, size_t index, uint64_t id_hash) {
    const struct table *table = find_table(record);
    if (!table->list) {
        return (void *)(table->constant_rows + index * record->type_size);
    }
    const struct live_row *rows = (const struct live_row *)table->live_rows.bytes;
    size_t count = table->live_rows.size / sizeof *rows;
    for (size_t tried = 0; tried < count; tried++) {
        const struct live_row *row = &rows[(index + tried) % count];
        if (row->id_hash == id_hash) {
            return row->value;
        }
    }
    case_misuse("this row is gone from its table; PARAMS_FROM must give the same ids each time");
}
