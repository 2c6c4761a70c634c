/* What the macros of <tine/timing.h> expand to. */
#ifndef TINE_INTERNAL_TIMING_H
#define TINE_INTERNAL_TIMING_H

#include <tine/define.h>
#include <tine/extend.h>

#define TINE_ROUNDS(site, label)                                                 \
    for (uint64_t tine_rounds_left = __extension__({                             \
             TINE_MARK_FILE(serial);                                             \
             tine_benchmark_begin(site, label);                                  \
         });                                                                     \
         tine_rounds_left > 0 || (tine_rounds_left = tine_benchmark_next()) > 0; \
         tine_rounds_left--)

#ifdef __cplusplus
#define TINE_ALIVE_TYPE(value) const auto &
#else
#define TINE_ALIVE_TYPE(value) __typeof__((void)0, (value))
#endif

/* Each returns how many rounds the next batch has, or 0 at the end. */
TINE_API uint64_t tine_benchmark_begin(tine_site site, const char *label);
TINE_API uint64_t tine_benchmark_next(void);

#endif
