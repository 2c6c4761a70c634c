/* What ASSERT_REALTIME expands to. */
#ifndef TINE_INTERNAL_REALTIME_H
#define TINE_INTERNAL_REALTIME_H

#include <tine/extend.h>

/* However the statement is left, even by `return`, the clean-up ends the watch. */
#define TINE_REALTIME(site, ...)                                                         \
    do {                                                                                 \
        const tine_site tine_watched __attribute__((cleanup(tine_realtime_end))) = site; \
        tine_realtime_begin(&tine_watched);                                              \
        TINE_STATEMENT(__VA_ARGS__);                                                     \
    } while (0)

TINE_API void tine_realtime_begin(const tine_site *site);
TINE_API void tine_realtime_end(const tine_site *site);

#endif
