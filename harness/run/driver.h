/* A plain case is one attempt. A case with a driver is as many as the driver asks for, each from a
 * clean state. The driver lives in the runner, so nothing that an attempt does can harm it.
 *
 * To write one:
 * - Add its kind to `enum driver_kind`, set that in plan/traits.c, and list it in main.c.
 * - Ask for attempts in waves. Those of a wave run in any order and side by side, and the next wave
 *   is asked for when all have ended. A wave costs a fork or two, and an attempt far less.
 * - Give each attempt a question: bytes that the runtime finds in `current.order.question`. It
 *   replies through runtime/case/answer.h. Trust an answer no more than the rest of a report.
 * - Conclude with details. They are judged as a plain case's are, with xfail, and the whole is done
 *   again from `open` for --retries and --repeat.
 *   Set their `tried`, and put a TINE_ATTEMPT before the failures of each attempt that is shown.
 * - Under --gdb each attempt waits for the debugger and has no time limit, so ask for only one. */
#ifndef HARNESS_RUN_DRIVER_H
#define HARNESS_RUN_DRIVER_H

#include "harness/judge/details.h"
#include "harness/plan/plan.h"

struct attempt {
    struct tine_text question;
    double timeout; /* in seconds; 0 for the case's own */
    uint32_t flags; /* such as ORDER_IS_DECISIVE */
};

struct wave;

/* Copies the attempt into the wave, whose attempts are numbered from 0. */
void wave_add(struct wave *wave, const struct attempt *attempt);

struct attempt_end {
    size_t number;               /* in its wave */
    const struct report *report; /* with the answer */
    /* NULL for a quiet pass. Set it to NULL to own it; otherwise it is freed, with its tmp_path. */
    struct details *details;
};

struct driver {
    /* Returns the state that the others are given. */
    void *(*open)(const struct settings *settings, const struct job *job);

    /* Adds the next wave's attempts. With none, the case is over. */
    void (*ask)(void *state, struct wave *wave);

    /* Returns false to hear of no attempt with a higher number in this wave from now on. All those
     * with lower numbers still come, so the first failure is the same at any -j. */
    bool (*take)(void *state, struct attempt_end *end);

    /* Frees the state and returns the case's details, or NULL for a quiet pass. It may come at any
     * time, if the run is stopping; then the details are dropped. */
    struct details *(*close)(void *state);
};

#endif
