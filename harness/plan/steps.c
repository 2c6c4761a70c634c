#include "harness/plan/steps.h"

#include "runtime/support/clock.h"

uint64_t steps_resource_key(size_t index) {
    return 2 * index + 1;
}

/* No process has two modules of one depth. */
static uint64_t key_of_module(const struct module *module) {
    return module->depth + 1;
}

static uint64_t key_of_need(const struct setup *setup, size_t need) {
    return setup->by_need[need] ? steps_resource_key(setup->by_need[need]->index) : 2 * (need + 1);
}

static size_t begin_step(struct buffer *out, enum message_type type, const struct module *module) {
    size_t begun = wire_begin(out, type);
    wire_put_number(out, key_of_module(module));
    return begun;
}

static void put_stand_in(struct buffer *out, const struct module *module,
                         const struct stand_in *stand_in) {
    size_t begun = begin_step(out, STEP_ADAPTER, module);
    wire_put_string(out, stand_in->path);
    for (size_t i = 0; i < stand_in->symbols.count; i++) {
        const struct own_symbol *symbol = stand_in->symbols.items[i];
        wire_put_string(out, symbol->name);
        wire_put_number(out, symbol->address);
        wire_put_number(out, symbol->size);
        wire_put_number(out, symbol->room);
    }
    wire_end(out, begun);
}

static void put_strings(struct buffer *out, const string_list *strings) {
    wire_put_number(out, strings->count);
    for (size_t i = 0; i < strings->count; i++) {
        wire_put_string(out, strings->items[i]);
    }
}

static void put_command(struct buffer *out, const struct module *module,
                        const struct command *command) {
    size_t begun = begin_step(out, STEP_COMMAND, module);
    wire_put_number(out, module->command ? 0 : module->main);
    wire_put_string(out, command->folder ? command->folder : "");
    wire_put_number(out, (uint64_t)(command->skip_status + 1L));
    for (size_t i = 0; i < PATTERN_COUNT; i++) {
        wire_put_string(out, command->patterns[i] ? command->patterns[i] : "");
    }
    wire_put_number(out, command->tap);
    put_strings(out, &command->words);
    put_strings(out, &command->variables);
    wire_end(out, begun);
}

/* What its build allows all of a program's cases together, in nanoseconds; 0 for no limit. */
static uint64_t limit_of_whole(const struct command *command) {
    bool has_limit = command && !command->is_joined && command->timeout > 0 &&
                     command->timeout < (double)(INT64_MAX / SECOND);
    return has_limit ? (uint64_t)(command->timeout * SECOND) : 0;
}

static void put_program(struct buffer *out, const struct module *module) {
    const struct program *program = module->program;
    size_t begun = begin_step(out, STEP_PROGRAM, module);
    wire_put_number(out, module->main);
    wire_put_string(out, module->shown);
    wire_put_string(out, module->path);
    wire_put_number(out, limit_of_whole(module->command));
    int skip_status = module->command ? module->command->skip_status : SKIP_STATUS;
    wire_put_number(out, (uint64_t)(skip_status + 1L));
    size_t entries = 0;
    for (size_t i = 0; i < program->series.count; i++) {
        entries += 1 + program->series.items[i]->count;
    }
    wire_put_number(out, entries);
    for (size_t i = 0; i < program->series.count; i++) {
        wire_put_number(out, program->series.items[i]->fingerprint);
    }
    wire_end(out, begun);
}

static void put_debug_facts(struct buffer *out, const struct module *module) {
    size_t begun = begin_step(out, STEP_DEBUG_INFO, module);
    buffer_add(out, module->debug_facts.bytes, module->debug_facts.size);
    wire_end(out, begun);
}

void steps_put_load(struct buffer *out, const struct module *module) {
    size_t begun = begin_step(out, STEP_LOAD, module);
    wire_put_string(out, module->path);
    wire_put_string(out, module->shown);
    wire_put_number(out, module->mocked.count);
    for (size_t i = 0; i < module->mocked.count; i++) {
        wire_put_string(out, module->mocked.items[i]);
    }
    wire_put_number(out, module->identity);
    wire_put_number(out, module->tests.count > 0 || module->main);
    wire_put_number(out, module->program != NULL);
    wire_put_string(out, module->move.from ? module->move.from : "");
    wire_put_string(out, module->move.to ? module->move.to : "");
    for (size_t i = 0; i < module->source_folders.count; i++) {
        wire_put_string(out, module->source_folders.items[i]);
    }
    wire_end(out, begun);
    if (module->debug_facts.size > 0) {
        put_debug_facts(out, module);
    }
    for (size_t i = 0; i < module->stand_ins.count; i++) {
        put_stand_in(out, module, &module->stand_ins.items[i]);
    }
    if (module->command) {
        wire_end(out, begin_step(out, STEP_CONSTRUCTORS, module));
    }
    if (module->program) {
        put_program(out, module);
    }
}

static size_t begin_call(struct buffer *out, enum message_type type, uint64_t key,
                         const struct module *module, uint64_t address, const char *name) {
    size_t begun = wire_begin(out, type);
    wire_put_number(out, key);
    wire_put_number(out, key_of_module(module));
    wire_put_number(out, address);
    wire_put_string(out, name);
    return begun;
}

void steps_put_table(struct buffer *out, const struct table *table) {
    wire_end(out,
             begin_call(out, STEP_TABLE, 0, table->module, table->address, table->declared.name));
}

static void put_row(struct buffer *out, const struct recipe *recipe, size_t index, size_t ordinal) {
    const struct table *table = recipe->tables.items[index];
    size_t row = recipe_row(recipe, ordinal, index);
    wire_put_number(out, key_of_module(table->module));
    wire_put_number(out, table->address);
    wire_put_number(out, row);
    wire_put_number(out, table->rows.items[row].id_hash);
}

static void put_arguments(struct buffer *out, const use_list *arguments, const struct setup *setup,
                          size_t ordinal) {
    for (size_t i = 0; i < arguments->count; i++) {
        struct use use = arguments->items[i];
        wire_put_number(out, use.kind);
        if (use.kind == ARGUMENT_ROW) {
            put_row(out, setup->recipe, use.index, ordinal);
        } else {
            wire_put_number(out, use.kind == ARGUMENT_FIXTURE ? key_of_need(setup, use.index)
                                                              : use.index);
        }
    }
}

void steps_put_fixture(struct buffer *out, uint64_t key, const struct setup *setup, size_t need,
                       size_t ordinal) {
    const struct need *its_need = &setup->recipe->needs.items[need];
    const struct fixture *fixture = its_need->fixture;
    size_t begun = begin_call(out, STEP_FIXTURE, key, fixture->module, fixture->address,
                              fixture->declared.name);
    put_arguments(out, &its_need->arguments, setup, ordinal);
    wire_end(out, begun);
}

void steps_put_case(struct buffer *out, const struct job *job) {
    const struct setup *setup = job->setup;
    for (size_t i = 0; i < setup->recipe->needs.count; i++) {
        if (!setup->by_need[i]) {
            steps_put_fixture(out, key_of_need(setup, i), setup, i, job->test->ordinal);
        }
    }
    const struct test *test = job->test->test;
    if (test->command) {
        put_command(out, test->suite, test->command);
        return;
    }
    if (test->listed.series) {
        program_case_put(out,
                         (struct program_case){test->listed.series->number, test->listed.index});
        return;
    }
    size_t begun = begin_call(out, STEP_TEST, 0, test->suite, test->address, "");
    put_arguments(out, &setup->recipe->arguments, setup, job->test->ordinal);
    wire_end(out, begun);
}
