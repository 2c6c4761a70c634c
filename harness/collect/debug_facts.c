#include "harness/collect/debug_facts.h"

#include "harness/binary/debug_types.h"
#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/ctext.h"
#include "runtime/support/text.h"

#include <tine/stub.h>

struct search {
    struct reading *reading;
    struct map mocked; /* every identifier in the names that mocks were given */
    struct buffer found;
    size_t count;
    struct buffer callees;
};

static bool has_probes(const struct reading *reading) {
    for (size_t i = 0; i < reading->imports.count; i++) {
        if (text_starts_with(reading->imports.items[i].name, TINE_TYPED_PREFIX)) {
            return true;
        }
    }
    return false;
}

static void put_probes(struct buffer *out, const struct probed_types *found) {
    types_put(out, &found->types);
    wire_put_number(out, found->probes.count);
    for (size_t i = 0; i < found->probes.count; i++) {
        wire_put_number(out, found->probes.items[i].address);
        wire_put_number(out, found->probes.items[i].type->number);
    }
}

static void read_mocked_names(const struct elf_section *section, void *context) {
    struct search *search = context;
    for (struct span rest = {section->bytes, section->size}; rest.size > 0;) {
        struct span name = ctext_take_name(&rest);
        if (name.size > 0 && !map_find(&search->mocked, name.start, name.size)) {
            const char *kept = arena_copy(lasting, name.start, name.size);
            map_set(&search->reading->scratch, &search->mocked, kept, search);
            LIST_ADD(lasting, &search->reading->module->mocked, kept);
        } else if (name.size == 0 && rest.size > 0) {
            rest = (struct span){rest.start + 1, rest.size - 1};
        }
    }
}

static bool calls_itself(const char *file, const char *name) {
    const struct routine *routine = routine_find(file, name);
    for (size_t i = 0; routine && i < routine->calls.count; i++) {
        if (text_equal(routine->calls.items[i].name, name)) {
            return true;
        }
    }
    return false;
}

static void note_local(const struct debug_function *function, void *context) {
    struct search *search = context;
    if (function->is_method || !map_get(&search->mocked, function->name)) {
        return;
    }
    const struct module *module = search->reading->module;
    const char *file = path_absolute(path_absolute("/", function->folder), function->place.file);
    bool is_exported =
        function->is_external && map_get(&search->reading->functions_by_name, function->symbol);
    /* No slot leads an executable's calls of its own functions, nor gcc's of one from within. */
    bool has_direct_calls =
        module->command || calls_itself(move_apply(module->move, file), function->name);
    if (is_exported && (function->is_optimised || !has_direct_calls)) {
        return;
    }
    uint64_t definition = hash_string((uint64_t)function->place.line, file);
    wire_put_string(&search->found, function->name);
    wire_put_number(&search->found, hash_string(definition, function->name));
    wire_put_number(&search->found, function->address);
    wire_put_number(&search->found, function->is_optimised);
    search->count++;
}

static void note_callee(const char *name, void *context) {
    struct search *search = context;
    if (map_get(&search->mocked, name)) {
        wire_put_string(&search->callees, name);
    }
}

void debug_facts_read(struct reading *reading) {
    struct probed_types probed = {0};
    if (has_probes(reading)) {
        probed = debug_types_probe(reading->debug_info, TINE_PROBE_NAME);
    }
    struct search search = {.reading = reading};
    elf_file_sections(&reading->file, TINE_MOCKED_SECTION, read_mocked_names, &search);
    bool may_omit_statics = false;
    if (search.mocked.count > 0) {
        debug_info_functions(reading->debug_info, "", note_local, &search);
        may_omit_statics =
            debug_info_may_omit_statics(reading->debug_info, elf_file_units(&reading->file));
    }
    if (may_omit_statics) {
        debug_info_callees(reading->debug_info, note_callee, &search);
    }
    if (probed.probes.count + search.count > 0 || may_omit_statics) {
        struct buffer facts = {0};
        put_probes(&facts, &probed);
        wire_put_number(&facts, search.count);
        buffer_add(&facts, search.found.bytes, search.found.size);
        wire_put_number(&facts, may_omit_statics);
        buffer_add(&facts, search.callees.bytes, search.callees.size);
        reading->module->debug_facts =
            (struct tine_text){arena_copy(lasting, facts.bytes, facts.size), facts.size};
        buffer_dispose(&facts);
    }
    buffer_dispose(&search.found);
    buffer_dispose(&search.callees);
}

void debug_facts_share_mocked(const struct module *suite) {
    for (struct module *outer = suite->outer; outer; outer = outer->outer) {
        for (size_t i = 0; i < suite->mocked.count; i++) {
            if (!string_list_has(outer->mocked, suite->mocked.items[i])) {
                LIST_ADD(lasting, &outer->mocked, suite->mocked.items[i]);
            }
        }
    }
}
