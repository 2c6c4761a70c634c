#include "runtime/steps/steps.h"

#include "runtime/attempt/body.h"
#include "runtime/case/case.h"
#include "runtime/case/modules.h"
#include "runtime/case/probes.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/mock/locals.h"
#include "runtime/program/command.h"
#include "runtime/program/program.h"
#include "runtime/program/series.h"
#include "runtime/program/stand_in.h"
#include "runtime/steps/builtins.h"
#include "runtime/steps/load.h"
#include "runtime/steps/overwrites.h"
#include "runtime/steps/tables.h"

#include <tine.h>

/* A fixture's value. Stages pass theirs on through fork. */
struct binding {
    uint64_t key;
    void *value;
    struct binding *outer;
};

static struct binding *bindings;

static void unbind(void *binding) {
    bindings = ((struct binding *)binding)->outer;
}

static void bind(uint64_t key, void *value) {
    struct binding *binding = scope_alloc(sizeof *binding);
    *binding = (struct binding){key, value, bindings};
    bindings = binding;
    tine_defer(unbind, binding);
}

static void *bound_value(uint64_t key) {
    for (const struct binding *binding = bindings; binding; binding = binding->outer) {
        if (binding->key == key) {
            return binding->value;
        }
    }
    case_misuse("a fixture that '%s' needs was not built", current.order.name);
}

static void *read_address(struct wire *in) {
    const struct module *module = module_by_key(wire_number(in));
    return module->base + wire_number(in);
}

static void *read_argument(struct wire *in) {
    enum argument_kind kind = (enum argument_kind)wire_number(in);
    if (kind == ARGUMENT_FIXTURE) {
        return bound_value(wire_number(in));
    }
    if (kind == ARGUMENT_BUILTIN) {
        return builtin_value((enum builtin)wire_number(in));
    }
    const struct tine_record *record = read_address(in);
    size_t row = wire_number(in);
    return table_row(record, row, wire_number(in));
}

/* Returns the end of the arguments, which is what a trampoline takes. */
static void *const *read_arguments(void *arguments[MOST_ARGUMENTS], struct wire *in) {
    size_t count = 0;
    while (in->next < in->end && count < MOST_ARGUMENTS) {
        arguments[count++] = read_argument(in);
    }
    return arguments + count;
}

static void build_fixture(uint64_t key, struct wire *in) {
    void *(*trampoline)(void *const *) = read_address(in);
    case_enter(TINE_SETUP, wire_string(in));
    void *arguments[MOST_ARGUMENTS];
    if (key_is_of_wide_fixture(key)) {
        overwrites_expect();
    }
    bind(key, trampoline(read_arguments(arguments, in)));
    if (key_is_of_wide_fixture(key)) {
        overwrites_watch(key);
    }
}

static void make_table(struct wire *in) {
    const struct tine_record *record = read_address(in);
    case_enter(TINE_SETUP, wire_string(in));
    table_make(record);
}

struct body {
    void *function;
    void *const *arguments_end; /* NULL if it takes none */
};

static void call_body(void *context) {
    const struct body *body = context;
    case_clear_errno();
    if (body->arguments_end) {
        ((void (*)(void *const *))body->function)(body->arguments_end);
    } else {
        ((void (*)(void))body->function)();
    }
}

static void run_test(struct wire *in) {
    struct body body = {.function = read_address(in)};
    case_enter(TINE_SETUP, wire_string(in));
    void *arguments[MOST_ARGUMENTS];
    if (in->next < in->end) {
        body.arguments_end = read_arguments(arguments, in);
    }
    body_call(call_body, &body);
    mock_judge_inherited();
    stand_in_conclude_own_test();
}

/* A program's listing gives up instead, and it then runs as a command. */
static void require_background(const struct message *step) {
    if (run_options.lacks_background && (step->type == STEP_TABLE || step->type == STEP_FIXTURE ||
                                         step->type == STEP_TEST || step->type == STEP_COMMAND)) {
        case_misuse("a constructor has started a thread or a timer, which this case would lack; "
                    "constructors run only once in a file that replaces malloc or the like, and in "
                    "an executable's libraries; start it in a fixture instead");
    }
}

static void dispatch(void *context) {
    struct message *step = context;
    require_background(step);
    uint64_t key = wire_number(&step->body);
    switch (step->type) {
    case STEP_LOAD:
        load_module(key, &step->body);
        break;
    case STEP_DEBUG_INFO:
        probes_read(module_by_key(key), &step->body);
        locals_read(module_by_key(key), &step->body);
        break;
    case STEP_TABLE:
        make_table(&step->body);
        break;
    case STEP_FIXTURE:
        build_fixture(key, &step->body);
        break;
    case STEP_ADAPTER:
        stand_in_install(module_by_key(key), &step->body);
        break;
    case STEP_CONSTRUCTORS:
        load_cover_program();
        program_construct();
        break;
    case STEP_COMMAND:
        command_run(key, &step->body);
        break;
    case STEP_PROGRAM:
        program_open(module_by_key(key), &step->body);
        break;
    case STEP_PROGRAM_CASE:
        series_run_main();
        break;
    default:
        run_test(&step->body);
    }
}

bool steps_run(void) {
    struct wire steps = current.order.steps;
    for (struct message step; wire_message(&step, &steps);) {
        if (case_has_failed() || !case_call(dispatch, &step)) {
            return false;
        }
    }
    return !case_has_failed();
}
