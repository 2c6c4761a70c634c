/* The memory that a worker shares with its keeper. Results travel here, so a test that closes every
 * descriptor loses nothing, and a case that passes quietly makes no system call.
 *
 * The journal, the flags and the phase belong to the current case. A worker goes on to its next
 * case unasked only if it left all of them untouched; otherwise it waits for the keeper first. */
#ifndef RUNTIME_CASE_SLATE_H
#define RUNTIME_CASE_SLATE_H

#include "runtime/protocol/messages.h"

#include <stdatomic.h>
#include <tine/adapter.h>

enum {
    ORDERS_LIMIT = -1,

    /* Time for a case's child to end by itself, and to report a failed assertion if it has one. */
    LEFTOVER_GRACE_MS = 100,

    SLATE_SLOTS = 4096,
    SLATE_WORDS = 512,
    JOURNAL_CAPACITY = 1 << 20,
    SUBJECT_CAPACITY = 200,
    MOST_HOLDERS = 64,
    OBSTACLE_CAPACITY = 48,
    LARGEST_UNWANTED_OUTPUT = 32 << 10, /* of one case; a keeper keeps twice that whole */
    PARCEL_CAPACITY = 128 << 10,
    /* Of output that the case has not yet read. */
    LARGEST_RECORDING = 256 << 20
};

/* What a waiting worker asks of its keeper. */
enum slate_request {
    REQUEST_NONE,
    REQUEST_REPORT,       /* the current case is over */
    REQUEST_DEBUGGER,     /* tell the runner that it may attach one */
    REQUEST_TAKE_JOURNAL, /* empty the journal, and keep its entries for the report */
    /* These are for the case to read its own output. */
    REQUEST_START_RECORDING,
    REQUEST_PARCELS,
    REQUEST_STOP_RECORDING
};

enum {
    STREAM_OUT,
    STREAM_ERR,
    STREAM_COUNT
};

/* A piece of what the keeper has recorded of one stream. */
struct parcel {
    int relay; /* from the worker: under -s, its descriptor of the pipe that it will print to */
    int error; /* an errno; EFBIG if output was lost */
    size_t waiting; /* how much more there is */
    uint32_t size;
    char bytes[PARCEL_CAPACITY];
};

/* In the place of a count, while the keeper reads. */
#define BEING_READ UINT64_MAX

/* Counts of the bytes in one stream, since the keeper last took its output for a report. */
struct printed {
    _Atomic uint64_t read;     /* by the keeper */
    _Atomic uint64_t unwanted; /* from the worker: so many are those of cases that have passed */
};

/* A case's completion record. */
struct slot {
    uint32_t flags;
    uint32_t answer_number;
    uint64_t timed_ns;
    uint64_t waited_ns;
    uint64_t elapsed_ns;
    uint64_t seal;
};

struct claim {
    _Alignas(uint64_t) uint32_t started; /* how many of the batch's orders */
    uint32_t limit;
};

struct slate {
    uint64_t canary;
    _Atomic struct claim claim;
    atomic_uint first_unread; /* the order whose slot the keeper will read next */
    atomic_uint request;
    atomic_uint flags; /* enum report_flags, from any thread or child of the case */
    atomic_uint journal_size;
    atomic_bool is_ending; /* the case has failed where it could not be unwound */
    atomic_bool is_overdue;
    atomic_bool is_loading; /* the worker has yet to load its suite itself */
    atomic_uint sharers;    /* how many of the next orders fail with the current case, if it does */

    struct printed printed[STREAM_COUNT];

    /* For a worker that runs a program's `main`. */
    atomic_int attempt;         /* its child that runs the current case, or 0 */
    atomic_uint clock_starts;   /* the keeper counts the time anew whenever this changes */
    _Atomic int64_t time_limit; /* nanoseconds, or ORDERS_LIMIT */

    uint32_t answer_number;
    uint32_t answer_size;
    uint32_t phase;
    uint32_t tally_number; /* for a case of a program, its entry from 1; else 0 */
    bool has_ending;
    struct tine_ending ending;
    char subject[SUBJECT_CAPACITY];
    char obstacle[OBSTACLE_CAPACITY]; /* why the latest process that rewound took no more cases */
    /* Where walks for leaks have found pointers to blocks. Here it outlasts a rewinding or a fork.
     */
    uint32_t holders_noted;
    uintptr_t holders[MOST_HOLDERS];
    atomic_size_t
        words[SLATE_WORDS]; /* in which mocks count the calls of a case and its children */
    struct slot slots[SLATE_SLOTS];
    char journal[JOURNAL_CAPACITY];
    struct parcel parcels[STREAM_COUNT];
    char answer[ANSWER_CAPACITY];
};

/* This process's slate; NULL outside the host. */
extern struct slate *slate;

/* Maps a new slate for a keeper. Returns 0 or -1. */
int slate_open(void);

/* Readies the slate for a new worker, which starts with order `first`. */
void slate_reset(uint32_t first, uint32_t limit);
void slate_clear_case(void);

static inline void slate_clear_answer(void) {
    slate->answer_number = 0;
    slate->answer_size = 0;
}

/* Has the keeper allow that time from now on, to whatever the worker does. */
void slate_limit_time(int64_t limit);

bool slate_is_intact(void);
uint32_t slate_first_order(void);

/* The worker takes order `index`, unless the keeper has given it back. */
bool slate_claim(uint32_t index);

/* The keeper stops the worker from starting more orders; returns how many it has started. */
uint32_t slate_close(void);

void slate_seal(uint32_t index, struct slot slot);
bool slate_unseal(struct slot *slot, uint32_t index);

/* Takes a completion record back, since more is to come for that order. */
void slate_void(uint32_t index);

/* Whether the worker would overwrite an unread slot if it went on after `index`. */
bool slate_is_full(uint32_t index);

/* The worker waits until the keeper has answered. */
void slate_ask(enum slate_request request);
void slate_answer(void);

#endif
