#include "harness/run/nodes.h"

#include "harness/events/interrupts.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10
};

static struct node *nodes;

struct node *node_adopt(int socket, const struct node_handler *handler, void *owner) {
    struct node *node = memory_new(1, sizeof *node);
    *node = (struct node){.socket = socket, .handler = handler, .owner = owner, .next = nodes};
    nodes = node;
    return node;
}

static void send_or_hang_up(struct node *node, struct buffer *message, int fd) {
    if (wire_send(node->socket, message, fd) != 0) {
        shutdown(node->socket, SHUT_RDWR);
    }
}

struct node *node_start(struct node *parent, enum message_type type,
                        const struct node_handler *handler, void *owner) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return NULL;
    }
    static struct buffer message;
    wire_end(&message, wire_begin(&message, type));
    send_or_hang_up(parent, &message, ends[1]);
    close(ends[1]);
    return node_adopt(ends[0], handler, owner);
}

void node_send(struct node *node, struct buffer *message) {
    /* What the other end said before it went is still there to read. */
    (void)wire_send(node->socket, message, -1);
}

void node_release(struct node *node) {
    shutdown(node->socket, SHUT_WR);
}

/* The node is freed by the next wait, since a handler may be working on it. */
void node_close(struct node *node) {
    if (node->socket >= 0) {
        close(node->socket);
        node->socket = -1;
    }
}

static bool deliver(struct node *node) {
    struct wire in = wire_over(node->inbox.bytes, node->inbox.size);
    if (node->handler->on_data) {
        node->handler->on_data(node->owner);
    }
    for (struct message message; node->socket >= 0 && wire_message(&message, &in);) {
        if (!node->handler->on_message(node->owner, &message)) {
            return false;
        }
    }
    buffer_consume(&node->inbox, (size_t)(in.next - node->inbox.bytes));
    return !in.broken;
}

static void receive(struct node *node) {
    static char bytes[READ_SIZE];
    ssize_t got = TEMP_FAILURE_RETRY(read(node->socket, bytes, sizeof bytes));
    buffer_add(&node->inbox, bytes, got > 0 ? (size_t)got : 0);
    if ((got <= 0 || !deliver(node)) && node->socket >= 0) {
        node_close(node);
        node->handler->on_end(node->owner);
    }
}

static void free_closed(void) {
    for (struct node **link = &nodes; *link;) {
        struct node *node = *link;
        if (node->socket >= 0) {
            link = &node->next;
        } else {
            *link = node->next;
            buffer_dispose(&node->inbox);
            free(node);
        }
    }
}

void nodes_wait(void) {
    static struct buffer storage;
    free_closed();
    storage.size = 0;
    for (const struct node *node = nodes; node; node = node->next) {
        buffer_add(&storage, &(struct pollfd){node->socket, POLLIN, 0}, sizeof(struct pollfd));
    }
    struct pollfd *sources = (struct pollfd *)storage.bytes;
    if (interrupts_poll(sources, storage.size / sizeof *sources) < 0 && errno != EINTR) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot wait for the tests' processes: %s",
                     strerror(errno));
    }
    /* Handlers add nodes only at the front. */
    for (struct node *node = nodes; node; node = node->next, sources++) {
        if (sources->revents && node->socket >= 0) {
            receive(node);
        }
    }
}
