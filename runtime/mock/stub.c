#include "runtime/mock/stub.h"

#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/mock/patterns.h"
#include "runtime/support/text.h"

#include <errno.h>

/* One thing that a stub does, with one value for every call or one for each. */
struct action {
    enum tine_clause_kind kind;
    size_t parameter; /* that it writes through, from 0 */
    LIST(struct span) values;
};

struct stub {
    tine_site site;
    struct callee callee;
    struct arena arena;
    LIST(struct action) actions;
    void *onward; /* the function that calls go on to, or NULL */
    bool is_forbidden;
    size_t turns; /* how many calls must come; 0 for any number */
    atomic_size_t calls;
    atomic_bool *is_used_up;
    void *zero; /* as a result */
};

static const struct data_type int_type = {.kind = TYPE_SIGNED, .name = "int", .size = sizeof(int)};

struct mock *stub_find(tine_site site, void *function) {
    struct mock *mock = mock_latest(function);
    if (!mock || !mock->stub) {
        site_misuse(site, "it names a function that has no STUB, so its calls are not recorded");
    }
    return mock;
}

const struct callee *stub_callee(const struct mock *mock) {
    return &mock->stub->callee;
}

void stub_require_all_calls(tine_site site, struct mock *mock) {
    size_t recorded = mock->stub->calls;
    if (mock_count_calls(site, mock) > recorded) {
        site_misuse(site,
                    "a forked child has called %s, and its calls are counted but not recorded; "
                    "assert on them in the child, or use ASSERT_CALL_COUNT",
                    mock->function->name);
    }
}

static void note_calls(const struct stub *stub) {
    calls_note(&(struct call_pattern){stub->site, &stub->callee, NULL}, 1);
}

static __attribute__((noinline)) _Noreturn void refuse_call(const struct stub *stub) {
    if (stub->is_forbidden) {
        tine_report(stub->site, "%s was called", stub->callee.name);
    } else {
        tine_report(stub->site, "%s was called again after its %zu values", stub->callee.name,
                    stub->turns);
    }
    note_calls(stub);
    tine_stop(stub->site);
}

/* The log may be full, so the pointer is read anew. NULL says that the caller wants no value. */
static void write_through(const struct stub *stub, struct call_frame frame, size_t parameter,
                          struct span value) {
    char *target = NULL;
    call_begin(&frame, &stub->callee.result);
    for (size_t i = 0; i <= parameter; i++) {
        const struct call_shape *shape = &stub->callee.parameters[i];
        char skipped[shape->size + 1];
        call_read_argument(i < parameter ? skipped : (void *)&target, &frame, shape);
    }
    if (target) {
        memcpy(target, value.start, value.size);
    }
}

static void *take_call(struct thunk *thunk, struct call_frame *frame) {
    const struct mock *mock = thunk->owner->latest;
    if (!mock || !mock->stub) {
        return thunk->owner->original; /* another thread has ended the scope */
    }
    struct stub *stub = mock->stub;
    int error = errno;
    const struct call_frame arguments = *frame;
    call_log_add(&stub->callee, frame);
    size_t turn = stub->calls++;
    if (stub->is_forbidden || (stub->turns > 0 && turn >= stub->turns)) {
        refuse_call(stub);
    }
    if (turn + 1 == stub->turns) {
        *stub->is_used_up = true;
    }
    const void *result = stub->zero;
    for (size_t i = 0; i < stub->actions.count; i++) {
        const struct action *action = &stub->actions.items[i];
        struct span value = action->values.items[action->values.count > 1 ? turn : 0];
        if (action->kind == TINE_CLAUSE_WRITES) {
            write_through(stub, arguments, action->parameter, value);
        } else if (action->kind == TINE_CLAUSE_RETURNS) {
            result = value.start;
        } else {
            memcpy(&error, value.start, sizeof error);
        }
    }
    if (!stub->onward) {
        call_set_result(frame, &stub->callee.result, result);
    }
    errno = error;
    return stub->onward;
}

static struct span converted(const struct stub *stub, struct datum value,
                             const struct data_type *type, const char *role) {
    return (struct span){clause_convert(stub->site, value, type, role).bytes, type->size};
}

/* A text or an array is copied, unless what is asked for is a pointer to it. */
static struct span bytes_to_write(const struct stub *stub, const struct clause_value *value,
                                  const struct data_type *pointer) {
    const struct data_type *target = pointer->target;
    if (value->content.start && target->kind != TYPE_POINTER) {
        clause_convert(stub->site, value->datum, pointer, "the parameter that it writes through");
        bool is_text = type_is_text(pointer) && type_is_text(value->datum.type);
        return (struct span){value->content.start, value->content.size + is_text};
    }
    return converted(stub, value->datum, target->kind == TYPE_VOID ? value->datum.type : target,
                     "what it writes");
}

static size_t read_parameter(const struct stub *stub, const struct clause *clause) {
    struct span bytes = converted(stub, clause->values.items[0].datum, &int_type, "a position");
    size_t parameter = (size_t)(*(const int *)(const void *)bytes.start - 1);
    const struct data_type *function = stub->callee.type;
    if (clause->values.count < 2 || parameter >= function->members.count ||
        function->members.items[parameter].type->kind != TYPE_POINTER ||
        function->members.items[parameter].type->flags & TYPE_POINTS_TO_CONST) {
        site_misuse(stub->site, "writes() takes the position, from 1, of a parameter that points "
                                "to something writable, and then values");
    }
    return parameter;
}

/* The values of a repeated action follow one another. */
static struct action *action_for(struct stub *stub, enum tine_clause_kind kind, size_t parameter) {
    for (size_t i = 0; i < stub->actions.count; i++) {
        struct action *action = &stub->actions.items[i];
        if (action->kind == kind && action->parameter == parameter) {
            return action;
        }
    }
    LIST_ADD(&stub->arena, &stub->actions, {.kind = kind, .parameter = parameter});
    return &stub->actions.items[stub->actions.count - 1];
}

static void add_action(struct stub *stub, const struct clause *clause) {
    const struct data_type *function = stub->callee.type;
    bool writes = clause->kind == TINE_CLAUSE_WRITES;
    size_t parameter = writes ? read_parameter(stub, clause) : 0;
    struct action *action = action_for(stub, clause->kind, parameter);
    for (size_t i = writes; i < clause->values.count; i++) {
        const struct clause_value *value = &clause->values.items[i];
        struct span bytes;
        if (writes) {
            bytes = bytes_to_write(stub, value, function->members.items[parameter].type);
        } else if (clause->kind == TINE_CLAUSE_RETURNS) {
            bytes = converted(stub, value->datum, function->target, "the result");
        } else {
            bytes = converted(stub, value->datum, &int_type, "errno");
        }
        LIST_ADD(&stub->arena, &action->values, bytes);
    }
}

static void check_actions(struct stub *stub) {
    for (size_t i = 0; i < stub->actions.count; i++) {
        const struct action *action = &stub->actions.items[i];
        size_t count = action->values.count;
        if (count > 1 && stub->turns > 0 && count != stub->turns) {
            site_misuse(stub->site, "one action has values for %zu calls, and another for %zu",
                        stub->turns, count);
        }
        if (stub->onward && action->kind == TINE_CLAUSE_RETURNS) {
            site_misuse(stub->site, "it cannot have both returns() and calls()");
        }
        stub->turns = count > 1 ? count : stub->turns;
    }
}

/* Where there was no call at all, the mock says so, with the likely causes. */
static void report_unused_values(void *context) {
    const struct mock *mock = context;
    const struct stub *stub = mock->stub;
    if (stub->turns == 0 || *stub->is_used_up || !*mock->was_called || current.was_stopped) {
        return;
    }
    mock_blame_phase(mock);
    size_t calls = stub->calls;
    tine_report(stub->site, "%s has values for %zu calls, but had %zu", stub->callee.name,
                stub->turns, calls);
    note_calls(stub);
}

static void dispose(void *stub) {
    arena_dispose(&((struct stub *)stub)->arena);
}

static struct stub *new_stub(tine_site site, const char *name, const struct data_type *type) {
    if (type->kind != TYPE_FUNCTION) {
        site_misuse(site, "it takes a function");
    }
    struct stub *stub = scope_alloc(sizeof *stub);
    tine_defer(dispose, stub);
    stub->site = site;
    stub->callee.name = mock_bare_name(name);
    stub->callee.type = type;
    callee_describe(&stub->callee, site);
    stub->zero = scope_alloc(type->target->size + 1);
    stub->is_used_up = mock_new_shared_word();
    return stub;
}

void tine_stub(const struct tine_clauses *clauses, const char *name) {
    int saved_errno = errno;
    struct datum function = clauses->list.items[0].values.items[0].datum;
    struct stub *stub = new_stub(clauses->site, name, function.type->target);
    bool is_optional = false;
    for (size_t i = 1; i < clauses->list.count; i++) {
        const struct clause *clause = &clauses->list.items[i];
        if (clause->kind == TINE_CLAUSE_CALLS) {
            stub->onward = datum_address(clause->values.items[0].datum);
        } else if (clause->values.count > 0) {
            add_action(stub, clause);
        } else {
            stub->is_forbidden |= clause->kind == TINE_CLAUSE_NEVER;
            is_optional = true;
        }
    }
    check_actions(stub);
    call_log_open(stub->site);
    call_handler = take_call;
    struct mock *mock = mock_new(stub->site, name, datum_address(function), (void *)call_entry);
    stub->onward = stub->onward ? mock_destination(mock, stub->onward) : NULL;
    mock->stub = stub;
    mock->is_optional = is_optional;
    mock->calls_due = stub->turns;
    mock_start(mock);
    tine_defer(report_unused_values, mock);
    errno = saved_errno;
}
