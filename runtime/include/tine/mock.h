/* Mocks. Include <tine.h>. The manual is docs/mocks-and-processes.md. */
#ifndef TINE_MOCK_H
#define TINE_MOCK_H

#include <tine/internal/mock.h>

/* MOCK(function, replacement) sends calls to the replacement until the scope ends. If none came by
 * then the case fails, unless `.optional = 1` follows. One that cannot catch calls always fails. */
#define TINE_MOCK(function, ...)                                                         \
    TINE_MOCK_AT(TINE_SITE(TINE_ASSERTS, "MOCK", #function ", " #__VA_ARGS__), function, \
                 __VA_ARGS__)

/* The real function, for a replacement to call: MOCK_ORIGINAL(malloc)(size). */
#define TINE_MOCK_ORIGINAL(function) \
    TINE_FUNCTION_CAST(__typeof__(&*(function)), tine_mock_original(TINE_ADDRESS_OF(function)))

/* How many calls the function's latest mock has had, as a size_t. */
#define TINE_MOCK_CALLS(function) \
    tine_mock_calls(TINE_SITE(TINE_ASSERTS, "MOCK_CALLS", #function), TINE_ADDRESS_OF(function))

/* Whether a sweep has made a call fail in this run of the body. See docs/error-paths.md. */
TINE_API int tine_call_failed(void);

#ifndef TINE_NO_SHORT_NAMES
#define MOCK(function, ...)                                                              \
    TINE_MOCK_AT(TINE_SITE(TINE_ASSERTS, "MOCK", #function ", " #__VA_ARGS__), function, \
                 __VA_ARGS__)
#define MOCK_ORIGINAL(function) TINE_MOCK_ORIGINAL(function)
#define MOCK_CALLS(function) \
    tine_mock_calls(TINE_SITE(TINE_ASSERTS, "MOCK_CALLS", #function), TINE_ADDRESS_OF(function))
#endif

#endif
