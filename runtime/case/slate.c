#include "runtime/case/slate.h"

#include "runtime/platform/wakeups.h"
#include "runtime/support/clock.h"
#include "runtime/support/map.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

struct slate *slate;

/* Private copies, which the worker inherits. The secret differs for each worker, so that neither
 * an old record nor stray bytes can pass for a new one. */
static uint64_t secret;
static uint32_t first_order;
static pid_t keeper_pid;

int slate_open(void) {
    if (slate && munmap(slate, sizeof *slate) != 0) {
        return -1;
    }
    slate = memory_map(sizeof *slate, MAP_SHARED);
    secret = (uint64_t)clock_now();
    keeper_pid = getpid();
    return slate ? 0 : -1;
}

void slate_reset(uint32_t first, uint32_t limit) {
    slate->canary = ++secret;
    first_order = first;
    atomic_store(&slate->claim, ((struct claim){first + 1, limit}));
    atomic_store(&slate->first_unread, first);
    atomic_store(&slate->request, REQUEST_NONE);
    atomic_store(&slate->attempt, 0);
    atomic_store(&slate->time_limit, ORDERS_LIMIT);
    slate_clear_case();
}

void slate_clear_case(void) {
    atomic_store(&slate->flags, 0);
    atomic_store(&slate->journal_size, 0);
    atomic_store(&slate->is_ending, false);
    atomic_store(&slate->is_overdue, false);
    atomic_store(&slate->sharers, 0);
    slate->phase = TINE_LOADING;
    slate->tally_number = 0;
    slate->has_ending = false;
    slate->subject[0] = '\0';
    slate_clear_answer();
}

void slate_limit_time(int64_t limit) {
    atomic_store(&slate->time_limit, limit);
    atomic_fetch_add(&slate->clock_starts, 1);
}

bool slate_is_intact(void) {
    return slate->canary == secret && atomic_load(&slate->journal_size) <= JOURNAL_CAPACITY;
}

bool slate_claim(uint32_t index) {
    struct claim claim = atomic_load(&slate->claim);
    return claim.started == index && index < claim.limit &&
           atomic_compare_exchange_strong(&slate->claim, &claim,
                                          ((struct claim){index + 1, claim.limit}));
}

uint32_t slate_close(void) {
    struct claim claim = atomic_load(&slate->claim);
    while (!atomic_compare_exchange_weak(&slate->claim, &claim,
                                         ((struct claim){claim.started, claim.started}))) {
    }
    return claim.started;
}

static struct slot *slot_of(uint32_t index) {
    return &slate->slots[(index - first_order) % SLATE_SLOTS];
}

static uint64_t seal_of(const struct slot *slot, uint32_t index) {
    uint64_t seed = secret + ((uint64_t)index << 40);
    return hash_bytes(seed, slot, offsetof(struct slot, seal));
}

void slate_seal(uint32_t index, struct slot slot) {
    /* A case that has overwritten the count would otherwise pass its doings on to the next. */
    struct claim claim = atomic_load(&slate->claim);
    slot.seal = seal_of(&slot, index) + (claim.started != index + 1);
    *slot_of(index) = slot;
}

bool slate_unseal(struct slot *slot, uint32_t index) {
    *slot = *slot_of(index);
    return slot->seal == seal_of(slot, index);
}

void slate_void(uint32_t index) {
    slot_of(index)->seal = ~seal_of(slot_of(index), index);
}

bool slate_is_full(uint32_t index) {
    return index + 1 - atomic_load(&slate->first_unread) >= SLATE_SLOTS;
}

void slate_ask(enum slate_request request) {
    atomic_store(&slate->request, request);
    /* Should the signal be refused, the keeper's next tick finds the request. */
    (void)kill(keeper_pid, SIGUSR1);
    while (atomic_load(&slate->request) == request) {
        wakeup_sleep_while(&slate->request, request);
    }
}

void slate_answer(void) {
    atomic_store(&slate->request, REQUEST_NONE);
    wakeup_sleepers(&slate->request);
}

uint32_t slate_first_order(void) {
    return first_order;
}
