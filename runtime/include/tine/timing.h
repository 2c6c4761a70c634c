/* Timers and benchmarks. Include <tine.h>. The manual is docs/timing.md. */
#ifndef TINE_TIMING_H
#define TINE_TIMING_H

#include <tine/internal/timing.h>

/* A case's time is that of its whole body, unless it calls these: then only what lies between a
 * start and the next stop counts. The body's own ends stand in for a missing call. Outside a test's
 * body they do nothing. */
TINE_API void tine_timer_start(void);
TINE_API void tine_timer_stop(void);

/* BENCHMARK("label") { ... } runs the block many times, and reports the time of one. The record
 * marks the file's tests `serial`, since any of them may call the function that holds the block. */
#define TINE_BENCHMARK(label) TINE_ROUNDS(TINE_SITE(TINE_ASSERTS, "BENCHMARK", #label), label)

/* Makes the compiler work out the value, and assume that all memory was read and changed. */
#define TINE_KEEP_ALIVE(value)                                    \
    do {                                                          \
        TINE_ALIVE_TYPE(value) tine_alive = (value);              \
        __asm__ __volatile__("" : : "r"(&tine_alive) : "memory"); \
    } while (0)

#ifndef TINE_NO_SHORT_NAMES
#define BENCHMARK(label) TINE_ROUNDS(TINE_SITE(TINE_ASSERTS, "BENCHMARK", #label), label)
#define KEEP_ALIVE(value) TINE_KEEP_ALIVE(value)
#endif

#endif
