#include "runtime/case/batch.h"

#include <sys/param.h>

bool batch_receive(struct batch *batch, int socket) {
    struct message message;
    int fd = -1;
    if (!wire_receive(&message, &fd, &batch->storage, socket) || message.type != MESSAGE_BATCH) {
        return false;
    }
    batch->flags = (uint32_t)wire_number(&message.body);
    batch->failures_left = wire_number(&message.body);
    batch->bodies.size = 0;
    batch->count = 0;
    for (struct message order; wire_message(&order, &message.body); batch->count++) {
        buffer_add(&batch->bodies, &order.body, sizeof order.body);
    }
    return batch->count > 0;
}

void batch_dispose(struct batch *batch) {
    buffer_dispose(&batch->storage);
    buffer_dispose(&batch->bodies);
}

void batch_read_order(struct order *out, const struct batch *batch, uint32_t index) {
    const struct wire *bodies = (const struct wire *)batch->bodies.bytes;
    struct wire in = bodies[MIN(index, batch->bodies.size / sizeof *bodies - 1)];
    out->serial = wire_number(&in);
    out->name = wire_string(&in);
    out->timeout = (int64_t)wire_number(&in);
    out->flags = (uint32_t)wire_number(&in);
    out->request = wire_bytes(&in);
    out->question = wire_bytes(&in);
    out->steps = wire_over(in.next, (size_t)(in.end - in.next));
}

struct order batch_order(const struct batch *batch, uint32_t index) {
    struct order order;
    batch_read_order(&order, batch, index);
    return order;
}
