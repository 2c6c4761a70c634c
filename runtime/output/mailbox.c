#include "runtime/output/mailbox.h"

#include "runtime/assert/site.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MAILBOX_CAPACITY = 16 << 20
};

struct mailbox {
    pthread_mutex_t lock;
    atomic_bool is_closed;
    size_t size;
    char letters[MAILBOX_CAPACITY];
};

static void require(int error) {
    if (error) {
        site_misuse(NULL, "cannot share warnings with forked children: %s", strerror(error));
    }
}

struct mailbox *mailbox_open(void) {
    struct mailbox *mailbox = memory_map(sizeof *mailbox, MAP_SHARED);
    require(mailbox ? 0 : ENOMEM);
    pthread_mutexattr_t attributes;
    require(pthread_mutexattr_init(&attributes));
    require(pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED));
    require(pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST));
    require(pthread_mutex_init(&mailbox->lock, &attributes));
    pthread_mutexattr_destroy(&attributes);
    return mailbox;
}

/* A child that died with the lock has done no harm, since a letter counts only once it is whole. */
static void lock(struct mailbox *mailbox) {
    int error = pthread_mutex_lock(&mailbox->lock);
    require(error == EOWNERDEAD ? pthread_mutex_consistent(&mailbox->lock) : error);
}

bool mailbox_post(struct mailbox *mailbox, const char *category, struct span message) {
    if (mailbox->is_closed) {
        return false;
    }
    lock(mailbox);
    size_t room = MAILBOX_CAPACITY - mailbox->size;
    int size = snprintf(mailbox->letters + mailbox->size, room, "%s%c%.*s", category, '\0',
                        (int)message.size, message.start);
    bool fits = size >= 0 && (size_t)size < room;
    if (fits) {
        mailbox->size += (size_t)size + 1;
    }
    pthread_mutex_unlock(&mailbox->lock);
    if (!fits) {
        site_misuse(NULL, "forked children raised more than %d MiB of warnings between two reads",
                    MAILBOX_CAPACITY >> 20);
    }
    return true;
}

void mailbox_empty(struct buffer *letters, struct mailbox *mailbox) {
    lock(mailbox);
    buffer_add(letters, mailbox->letters, mailbox->size);
    mailbox->size = 0;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_close(struct mailbox *mailbox) {
    mailbox->is_closed = true;
    munmap(mailbox, sizeof *mailbox);
}
