#include "runtime/program/tally.h"

#include "runtime/case/case.h"
#include "runtime/case/trace.h"
#include "runtime/support/clock.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    /* Only the part that is written takes memory. */
    MESSAGES_CAPACITY = 64 << 20
};

struct tally_entry {
    atomic_uint fate; /* enum tine_fate */
    uint32_t phase;
    uint32_t message; /* where it starts among the messages; 0 for none */
    int status;
    int64_t began;
    int64_t timed;
    struct tine_place marks[2]; /* of the fixtures, and of the body */
};

struct messages {
    atomic_size_t size;
    char text[MESSAGES_CAPACITY];
};

static struct tally_entry *entries;
static size_t entry_count;
static struct messages *messages;
static struct tine_place unread_mark;
static struct tine_place *mark = &unread_mark;

/* One mapping, since each makes every fork dearer. */
int tally_open(size_t count) {
    if (messages && count <= entry_count) {
        return 0;
    }
    void *memory =
        memory_map(sizeof *messages + count * sizeof *entries, MAP_SHARED | MAP_NORESERVE);
    if (!memory) {
        return -1;
    }
    messages = memory;
    entries = (struct tally_entry *)(messages + 1);
    entry_count = count;
    return 0;
}

static struct tally_entry *entry_in_hand(void) {
    size_t number = slate ? slate->tally_number : 0;
    return number > 0 && number <= entry_count ? &entries[number - 1] : NULL;
}

void tally_begin(size_t entry) {
    entries[entry] = (struct tally_entry){.began = current.began};
    slate->tally_number = (uint32_t)entry + 1;
}

void tally_enter(enum tine_phase phase) {
    struct tally_entry *entry = entry_in_hand();
    mark = entry && entry->fate == TINE_FATE_NOT_RUN ? &entry->marks[phase == TINE_BODY]
                                                     : &unread_mark;
}

void tally_mark(struct tine_place place) {
    *mark = place;
}

static bool is_failure(enum tine_fate fate) {
    return fate > TINE_FATE_PASSED;
}

/* Threads and children of one case may fail at the same time. */
static struct tally_entry *settle(enum tine_fate fate) {
    struct tally_entry *entry = entry_in_hand();
    unsigned earlier = entry ? atomic_load(&entry->fate) : TINE_FATE_FAILED;
    if (is_failure(earlier) || !atomic_compare_exchange_strong(&entry->fate, &earlier, fate)) {
        return NULL;
    }
    entry->phase = fate == TINE_FATE_PASSED || fate == TINE_FATE_RETURNED
                       ? TINE_BODY
                       : MIN(slate->phase, TINE_TEARDOWN);
    return entry;
}

static uint32_t keep_message(const char *message) {
    size_t size = strlen(message) + 1;
    size_t start = atomic_fetch_add(&messages->size, size) + 1;
    if (start + size >= MESSAGES_CAPACITY) {
        return 0;
    }
    memcpy(messages->text + start, message, size);
    return (uint32_t)start;
}

void tally_fail(struct tine_place place, const char *message) {
    struct tally_entry *entry = settle(TINE_FATE_FAILED);
    if (entry) {
        entry->marks[entry->phase == TINE_BODY] = place;
        entry->message = keep_message(message);
        mark = &unread_mark;
    }
}

void tally_conclude(enum tine_fate fate, int status) {
    struct tally_entry *entry = settle(fate);
    if (entry) {
        entry->status = status;
        entry->timed = current.timed;
    }
    mark = &unread_mark;
}

struct tine_place tine_adapter_usable_place(struct tine_place place) {
    static const char *latest_usable;
    if (!place.file || (place.file != latest_usable && !trace_is_code((uintptr_t)place.file))) {
        return (struct tine_place){"", 0};
    }
    latest_usable = place.file;
    return place;
}

struct tine_place tally_last_mark(void) {
    const struct tally_entry *entry = entry_in_hand();
    return tine_adapter_usable_place(entry ? entry->marks[slate->phase == TINE_BODY]
                                           : (struct tine_place){0});
}

int64_t tally_elapsed(void) {
    const struct tally_entry *entry = entry_in_hand();
    return entry ? clock_now() - entry->began : 0;
}

struct tine_account tally_read(size_t entry) {
    const struct tally_entry *read = &entries[entry];
    bool has_message = read->message > 0 && read->message < MESSAGES_CAPACITY;
    return (struct tine_account){
        .fate = read->fate,
        .phase = read->phase,
        .place = tine_adapter_usable_place(read->marks[read->phase == TINE_BODY]),
        .message = has_message ? messages->text + read->message : "Failed; Tine's report says why",
        .status = read->status,
        .nanoseconds = read->timed,
    };
}

bool tally_has_failure(void) {
    for (size_t i = 0; i < entry_count; i++) {
        if (is_failure(entries[i].fate)) {
            return true;
        }
    }
    return false;
}
