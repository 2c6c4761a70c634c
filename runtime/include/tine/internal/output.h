/* What the macros of <tine/output.h> expand to. */
#ifndef TINE_INTERNAL_OUTPUT_H
#define TINE_INTERNAL_OUTPUT_H

#include <tine/extend.h>

struct tine_warning_options {
    const char *category;
};

#define TINE_WARNS(site, statement, ...)                                     \
    do {                                                                     \
        {                                                                    \
            struct tine_warning_options tine_options = {NULL};               \
            TINE_SET_OPTIONS(__VA_ARGS__);                                   \
            tine_await_warning(site, TINE_FIRST(__VA_ARGS__), tine_options); \
        }                                                                    \
        TINE_STATEMENT statement;                                            \
        tine_judge_warnings(site);                                           \
    } while (0)
#define TINE_NO_WARNING(site, ...)   \
    do {                             \
        tine_forbid_warnings(site);  \
        TINE_STATEMENT(__VA_ARGS__); \
        tine_judge_warnings(site);   \
    } while (0)

TINE_API void tine_await_warning(tine_site site, const char *regex,
                                 struct tine_warning_options options);
TINE_API void tine_forbid_warnings(tine_site site);
TINE_API void tine_judge_warnings(tine_site site);

#endif
