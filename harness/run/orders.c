#include "harness/run/orders.h"

#include "harness/plan/steps.h"
#include "runtime/support/clock.h"

static uint64_t serials_given;

uint64_t orders_time_limit(double timeout) {
    return timeout > 0 ? (uint64_t)(timeout * SECOND) + 1 : 0;
}

size_t orders_begin_batch(struct buffer *out, uint32_t flags, size_t failures_left) {
    size_t begun = wire_begin(out, MESSAGE_BATCH);
    wire_put_number(out, flags);
    wire_put_number(out, failures_left);
    return begun;
}

static size_t begin_order(struct buffer *out, const char *name, double timeout, uint32_t flags) {
    size_t begun = wire_begin(out, MESSAGE_ORDER);
    wire_put_number(out, ++serials_given);
    wire_put_string(out, name);
    wire_put_number(out, orders_time_limit(timeout));
    wire_put_number(out, flags);
    return begun;
}

static void put_marker(struct buffer *out, const struct tine_marker *marker) {
    size_t begun = wire_begin(out, 0);
    wire_put_string(out, marker->name);
    for (size_t i = 0; i < marker->argument_count; i++) {
        wire_put_string(out, marker->arguments[i].keyword ? marker->arguments[i].keyword : "");
        wire_put_string(out, marker->arguments[i].value);
    }
    wire_end(out, begun);
}

static void put_request(struct buffer *out, const struct tine_case *test, bool is_wanted) {
    static struct buffer request;
    request.size = 0;
    if (is_wanted) {
        wire_put_string(&request, test->id);
        wire_put_string(&request, test->name);
        for (size_t i = 0; i < test->marker_count; i++) {
            put_marker(&request, test->markers[i]);
        }
    }
    wire_put_bytes(out, request.bytes, request.size);
}

static void put_steps(struct buffer *out, const struct resource *const *resources, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, resources[i]->step.bytes, resources[i]->step.size);
    }
}

uint64_t orders_next_serial(void) {
    return serials_given + 1;
}

void orders_put_job(struct buffer *out, const struct job *job, const resource_list *rebuilt,
                    const struct attempt *attempt) {
    unsigned builtins = job->setup->recipe->builtins;
    uint32_t flags = (job->traits->xfail_reason ? ORDER_EXPECTS_FAILURE : 0);
    size_t begun =
        begin_order(out, job->test->test->name, attempt->timeout, flags | attempt->flags);
    /* BENCHMARK reads the request to see that its case runs alone. */
    put_request(out, &job->test->public,
                builtins & 1U << BUILTIN_REQUEST || job->traits->is_serial);
    wire_put_bytes(out, attempt->question.bytes, attempt->question.size);
    put_steps(out, rebuilt->items, rebuilt->count);
    steps_put_case(out, job);
    wire_end(out, begun);
}

uint64_t orders_send_resources(struct node *node, const struct resource *const *resources,
                               size_t count, double timeout, uint32_t flags) {
    struct buffer batch = {0};
    size_t batch_begun = orders_begin_batch(&batch, 0, 0);
    size_t begun = begin_order(&batch, resources[count - 1]->name, timeout, flags);
    wire_put_string(&batch, ""); /* no request */
    wire_put_string(&batch, ""); /* no question */
    put_steps(&batch, resources, count);
    wire_end(&batch, begun);
    wire_end(&batch, batch_begun);
    node_send(node, &batch);
    buffer_dispose(&batch);
    return serials_given;
}
