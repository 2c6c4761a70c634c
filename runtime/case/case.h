/* The order that this process is carrying out: a case, or a stage's step. */
#ifndef RUNTIME_CASE_CASE_H
#define RUNTIME_CASE_CASE_H

#include "runtime/case/batch.h"
#include "runtime/case/slate.h"
#include "runtime/protocol/phases.h"

#include <sys/types.h>

struct running_case {
    struct order order;
    enum tine_phase phase;
    const char *subject;     /* the fixture or file at work, or "" */
    atomic_uint flags;       /* a private copy of what the slate is told, safe from stray writes */
    atomic_bool was_stopped; /* some of its code did not run to its end */
    bool is_over;            /* whatever follows is in PHASE_AFTER_CASE */
    const char *tmp_path;
    atomic_size_t inputs_size; /* what the names of the files that it read take in the journal */
    int64_t began;
    int64_t timed;  /* the body's nanoseconds */
    int64_t waited; /* how many of them it spent waiting for a processor */
};

extern struct running_case current;

/* A new worker calls this once. */
void case_adopt_process(void);

/* So does one that may have been forked by another thread than the first. */
void case_adopt_thread(void);

/* A worker that will run many cases calls this, to spare each a few system calls. */
void case_expect_many(void);

void case_begin(const struct batch *batch, uint32_t index);

void case_tear_down(void);

/* Returns the completion record. */
struct slot case_end(void);

void case_enter(enum tine_phase phase, const char *subject);
void case_clear_errno(void);
void case_flag(enum report_flags flag);
bool case_has_failed(void);

/* Whether this is the worker itself, and not a child that the case forked. */
bool case_is_own_process(void);

/* Whether this is the thread that Tine has called users' code in. */
bool case_is_own_thread(void);

/* The worker whose users' code is at work, in it or in a child; 0 in the harness's own code. */
pid_t case_calling_process(void);

/* Calls users' code. Returns false if that ended through case_stop(). A forked child that comes
 * back from it exits here, so the case has one result and one teardown. */
bool case_call(void (*function)(void *), void *argument);

/* Ends a forked child that has come to the end of its part. No exit status could say so, since the
 * child may exit with any; one that was given a `flag` in shared memory sets that. */
_Noreturn void case_end_child(void);
void case_watch_survival(volatile bool *flag);

/* fork(), as quick as this process allows. */
pid_t case_fork(void);

/* Sets aside the case_call() in progress, with NULL, or takes it up again. */
struct escape *case_swap_escape(struct escape *other);

/* Ends the innermost case_call(). In another thread or a forked child, ends that instead. */
_Noreturn void case_stop(void);

/* Fails and stops the case, which cannot be run as it is written. */
PRINTF_LIKE(1, 2) _Noreturn void case_misuse(const char *format, ...);

#endif
