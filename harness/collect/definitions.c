#include "harness/collect/definitions.h"

#include "harness/collect/rows.h"
#include "runtime/support/ctext.h"
#include "runtime/support/text.h"

static const char *keep(struct span span) {
    return span.size > 0 ? arena_copy(lasting, span.start, span.size) : "";
}

static struct function *find_function(struct reading *reading, const struct map *functions,
                                      struct tine_place place, const char *name) {
    struct function *function = map_get(functions, name);
    if (!function) {
        module_error(reading->module, place,
                     "'%s' is not exported; does a version script or --exclude-libs hide it?",
                     name);
    }
    return function;
}

static uint64_t find_trampoline(struct reading *reading, struct tine_place place,
                                const char *prefix, const char *name) {
    char *symbol = arena_alloc(&reading->scratch, strlen(prefix) + strlen(name) + 1);
    stpcpy(stpcpy(symbol, prefix), name);
    const struct function *function =
        find_function(reading, &reading->functions_by_name, place, symbol);
    return function ? function->symbol.address : 0;
}

/* After a GROUP the functions of tests are numbered. Returns the name without its prefix. */
static const char *find_body_name(struct reading *reading, struct test *test) {
    if (!reading->has_groups) {
        return test->name;
    }
    const char *numbered = arena_format(lasting, "%s" TINE_TEST_SUFFIX "%d_%u", test->name,
                                        test->origin.place.line, test->origin.sequence);
    struct function *function = map_get(&reading->bodies_by_name, numbered);
    if (!function) {
        return test->name;
    }
    test->suffix = numbered + strlen(test->name);
    return numbered;
}

static void read_test(struct reading *reading, const struct record *record) {
    struct span rest = span_of(record->fields[0]);
    struct span name = {0};
    ctext_next_item(&name, &rest);
    struct test test = {
        .name = keep(name),
        .groups = "",
        .origin = reading_origin(reading, record),
        .arguments = keep(rest),
    };
    const char *body = find_body_name(reading, &test);
    struct function *function =
        find_function(reading, &reading->bodies_by_name, test.origin.place, body);
    if (function) {
        test.address = rest.size > 0
                           ? find_trampoline(reading, test.origin.place, "tine_enter_", body)
                           : function->symbol.address;
    }
    reading_add_test(reading, &test, function);
    if (test.suffix && !reading_find_test(reading, test.name)) {
        map_set(&reading->scratch, &reading->plain_tests_by_name, test.name, function->test);
    }
}

static struct declaration read_declaration(struct reading *reading, const struct record *record) {
    return (struct declaration){
        .name = arena_string(lasting, record->fields[0]),
        .origin = reading_origin(reading, record),
        .type = {arena_string(lasting, record->fields[1]), record->header.type_size,
                 record->header.arithmetic},
    };
}

static const char *key_of(const struct declaration *declared) {
    return origin_key(lasting, declared->origin.unit, declared->name);
}

static void declare(struct reading *reading, const struct declaration *declared) {
    struct declaration *kept = ARENA_NEW(lasting, struct declaration);
    *kept = *declared;
    map_set(lasting, &reading->module->declarations, key_of(kept), kept);
}

static void read_fixture(struct reading *reading, const struct record *record) {
    struct module *module = reading->module;
    struct span rest = span_of(record->fields[2]);
    struct span scope = {0};
    ctext_next_item(&scope, &rest);

    struct fixture *fixture = ARENA_NEW(lasting, struct fixture);
    fixture->declared = read_declaration(reading, record);
    fixture->module = module;
    fixture->arguments = keep(rest);
    const char *name = fixture->declared.name;
    struct tine_place place = fixture->declared.origin.place;
    fixture->address = find_trampoline(reading, place, "tine_fixture_", name);
    while (!span_is(scope, scope_name(fixture->scope))) {
        if (fixture->scope++ == tine_scope_session) {
            module_error(module, place, "the scope of '%s' must be function, module or session",
                         name);
            return;
        }
    }
    declare(reading, &fixture->declared);
    map_set(lasting, &module->fixtures_by_name, name, fixture);
    LIST_ADD(lasting, &module->fixtures, fixture);
}

static void read_table(struct reading *reading, const struct record *record) {
    struct module *module = reading->module;
    struct table *table = ARENA_NEW(lasting, struct table);
    table->declared = read_declaration(reading, record);
    table->module = module;
    table->address = record->address;
    table->is_live = record->header.kind == TINE_RECORD_LIVE_TABLE;
    if (!table->is_live) {
        rows_read(table, record->header.rows, record->fields[2], record->fields[3]);
    }
    const char *key = key_of(&table->declared);
    if (map_get(&module->tables_by_name, key)) {
        module_error(module, table->declared.origin.place,
                     "two files compiled as '%s' each have a table '%s'; rename one of them",
                     table->declared.origin.unit, table->declared.name);
    }
    map_set(lasting, &module->tables_by_name, key, table);
    LIST_ADD(lasting, &module->tables, table);
}

void definitions_read(struct reading *reading) {
    for (size_t i = 0; i < reading->records.count; i++) {
        reading->has_groups |= reading->records.items[i].header.kind == TINE_RECORD_GROUP;
    }
    for (size_t i = 0; i < reading->records.count; i++) {
        const struct record *record = &reading->records.items[i];
        enum tine_record_kind kind = record->header.kind;
        if (kind == TINE_RECORD_TEST) {
            read_test(reading, record);
        } else if (kind == TINE_RECORD_FIXTURE) {
            read_fixture(reading, record);
        } else if (kind == TINE_RECORD_TABLE || kind == TINE_RECORD_LIVE_TABLE) {
            read_table(reading, record);
        } else if (kind == TINE_RECORD_DECLARATION) {
            struct declaration declared = read_declaration(reading, record);
            declare(reading, &declared);
        }
    }
}
