/* How exceptions.hpp lends C++'s exceptions to the runtime. */
#ifndef TINE_INTERNAL_UNWINDER_H
#define TINE_INTERNAL_UNWINDER_H

#include <tine/internal/macros.h>

struct tine_unwinder {
    int (*call)(void (*function)(void *), void *argument); /* 0 if it ended by an exception */
    void (*raise)(void);
};

TINE_API void tine_use_unwinder(const struct tine_unwinder *unwinder);
TINE_API void tine_report_exception(const char *type, const char *message);
TINE_API TINE_NORETURN void tine_stop_without_unwinding(void);

#endif
