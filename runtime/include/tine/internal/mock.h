/* What the macros of <tine/mock.h> expand to. */
#ifndef TINE_INTERNAL_MOCK_H
#define TINE_INTERNAL_MOCK_H

#include <tine/internal/assert.h>

typedef void (*tine_function)(void);

struct tine_mock_options {
    int optional;
};

TINE_API void tine_mock(tine_site site, const char *name, tine_function function,
                        tine_function replacement, struct tine_mock_options options);
TINE_API tine_function tine_mock_original(tine_function function);
TINE_API size_t tine_mock_calls(tine_site site, tine_function function);

/* Leaves the name in the file, so that the runner can look for a static function by it. */
#define TINE_MOCKED_SECTION ".tine_mocked"
#define TINE_NOTE_MOCKED(name) \
    TINE_NOTE_HAS_MOCKS;       \
    __asm__(".pushsection " TINE_MOCKED_SECTION ",\"\"\n.asciz \"" name "\"\n.popsection")

#define TINE_MOCK_AT(site, function, ...)                                                 \
    do {                                                                                  \
        struct tine_mock_options tine_options = {0};                                      \
        TINE_NOTE_MOCKED(TINE_QUOTE(function));                                           \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                    \
        TINE_MOCK_CHECKED(site, TINE_QUOTE(function), function, TINE_FIRST(__VA_ARGS__)); \
    } while (0)

#define TINE_ERASED(function) TINE_FUNCTION_CAST(tine_function, function)

#ifdef __cplusplus
#define TINE_FUNCTION_CAST(type, function) reinterpret_cast<type>(function)
#define TINE_ADDRESS_OF(function) TINE_ERASED(function)

/* The replacement's type picks among overloads; `+` makes a function of a lambda. */
extern "C++" {
template <typename Function> struct tine_type_of_replacement { using type = Function; };
template <typename Result, typename... Parameters>
struct tine_type_of_replacement<Result(Parameters...) noexcept> {
    using type = Result(Parameters...);
};

template <typename Function>
static void tine_mock_of_same_type(tine_site site, const char *name,
                                   typename tine_type_of_replacement<Function>::type *function,
                                   Function *replacement, tine_mock_options options) {
    tine_mock(site, name, TINE_ERASED(function), TINE_ERASED(replacement), options);
}
}

#define TINE_MOCK_CHECKED(site, name, function, replacement) \
    tine_mock_of_same_type(site, name, function, +(replacement), tine_options)
#else
#define TINE_FUNCTION_CAST(type, function) ((type)(function))

/* Addresses come from memory. Read from the GOT here, one might be kept for the calls that follow,
 * and its slot would look like that of a call. A pointer, unlike a function, is taken as it is. */
#define TINE_IS_FUNCTION(value) \
    __builtin_types_compatible_p(__typeof__(value), __typeof__(*(value)))
#define TINE_ADDRESS_OF(function)                                                               \
    __extension__({                                                                             \
        static const volatile tine_function tine_address = __builtin_choose_expr(               \
            TINE_IS_FUNCTION(function), TINE_ERASED(function), (tine_function)0);               \
        __builtin_choose_expr(TINE_IS_FUNCTION(function), tine_address, TINE_ERASED(function)); \
    })

#define TINE_MOCK_CHECKED(site, name, function, replacement)                                       \
    do {                                                                                           \
        static const volatile tine_function tine_mocked = TINE_ERASED(function);                   \
        TINE_REQUIRE(                                                                              \
            __builtin_types_compatible_p(__typeof__(*(function)), __typeof__(*(replacement))),     \
            "MOCK: the replacement must have the same type as " name);                             \
        tine_mock(site, name, tine_mocked,                                                         \
                  __builtin_strcmp(name, TINE_QUOTE(replacement)) == 0 ? tine_mocked               \
                                                                       : TINE_ERASED(replacement), \
                  tine_options);                                                                   \
    } while (0)
#endif

#endif
