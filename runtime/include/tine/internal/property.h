/* What the macros of <tine/property.h> expand to. */
#ifndef TINE_INTERNAL_PROPERTY_H
#define TINE_INTERNAL_PROPERTY_H

#include <stdbool.h>
#include <tine/define.h>

#define TINE_MARK_PROPERTY(name) TINE_MARK(name, tine_property)

#define TINE_ONE_OF(type, label, spelling, ...)                                                 \
    __extension__({                                                                             \
        __typeof__(type) tine_values[] = {__VA_ARGS__};                                         \
        tine_values[tine_pick(label, sizeof tine_values / sizeof(__typeof__(type)), spelling)]; \
    })

/* An address that stands for one loop in the source. With its function's frame, it tells a running
 * loop from any other, even in a recursion: no compiler inlines a function that keeps the address
 * of a label. */
#define TINE_LOOP                                                         \
    __extension__({                                                       \
        __label__ tine_here;                                              \
        static void *const tine_loop __attribute__((used)) = &&tine_here; \
    tine_here:                                                            \
        &tine_loop;                                                       \
    })

TINE_API bool tine_take_turn(const char *label, size_t most, const void *loop, const void *frame);
TINE_API size_t tine_pick(const char *label, size_t count, const char *spelling);
TINE_API TINE_NORETURN void tine_discard(void);

#endif
