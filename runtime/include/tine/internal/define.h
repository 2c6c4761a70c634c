/* What the macros of <tine/define.h> expand to. */
#ifndef TINE_INTERNAL_DEFINE_H
#define TINE_INTERNAL_DEFINE_H

#include <tine/internal/record.h>
#include <tine/internal/secure.h>

#pragma GCC system_header

enum tine_scope {
    tine_scope_function,
    tine_scope_module,
    tine_scope_session
};

/* Each fixture and table declares a typedef, whose name reads well when the compiler lacks it. */
#define TINE_TYPE(name) tine_fixture_or_table_named_##name
#define TINE_TYPEDEF(type, name) typedef __typeof__(type) TINE_TYPE(name)

#define TINE_TYPED_RECORD(kind, type, name, more)                                        \
    TINE_TYPEDEF(type, name);                                                            \
    TINE_RECORD_NEXT(kind, sizeof(TINE_TYPE(name)), TINE_ARITHMETIC(TINE_TYPE(name)), 0, \
                     #name "\0" #type more)

#define TINE_DEFINE_FIXTURE(type, name, ...)                                       \
    TINE_SECURE_CHECKS                                                             \
    TINE_TYPED_RECORD(TINE_RECORD_FIXTURE, type, name, "\0" #__VA_ARGS__);         \
    TINE_IN_TURN(TINE_LOOK_UP, __VA_ARGS__)                                        \
    static TINE_TYPE(name) tine_make_##name(TINE_PARAMETERS(__VA_ARGS__));         \
    TINE_API void *tine_fixture_##name(void *const *tine_end);                     \
    void *tine_fixture_##name(void *const *tine_end TINE_UNUSED) {                 \
        (void)TINE_PASTE(tine_scope_, TINE_FIRST(__VA_ARGS__));                    \
        TINE_KEEP(TINE_TYPE(name), tine_make_##name(TINE_ARGUMENTS(__VA_ARGS__))); \
    }                                                                              \
    static TINE_TYPE(name) tine_make_##name(TINE_PARAMETERS(__VA_ARGS__))

#define TINE_DEFINE_TABLE(text, type, name, ...)                                           \
    TINE_TYPEDEF(type, name);                                                              \
    static const TINE_TYPE(name) tine_rows_##name[] = {__VA_ARGS__};                       \
    TINE_TABLE(TINE_RECORD_TABLE, name, sizeof tine_rows_##name / sizeof(TINE_TYPE(name)), \
               text "\0" TINE_QUOTE(__VA_ARGS__), tine_rows_##name, NULL)                  \
    struct tine_record

#define TINE_DEFINE_LIVE_TABLE(text, type, name)                              \
    TINE_TYPEDEF(type, name);                                                 \
    static void tine_fill_##name(TINE_TYPE(name) * tine_row_type);            \
    static void tine_list_##name(void) {                                      \
        tine_fill_##name(NULL);                                               \
    }                                                                         \
    TINE_TABLE(TINE_RECORD_LIVE_TABLE, name, 0, text, NULL, tine_list_##name) \
    static void tine_fill_##name(TINE_TYPE(name) * tine_row_type TINE_UNUSED)

/* A trampoline gets the end of an array that points to each argument. */
#define TINE_PARAMETER(name, from_end) tine_argument_##name name TINE_UNUSED
#define TINE_ARGUMENT(name, from_end) *TINE_CAST(tine_argument_##name *, tine_end[-(from_end)])
#define TINE_PARAMETERS(...) TINE_EACH(TINE_PARAMETER, void, __VA_ARGS__)
#define TINE_ARGUMENTS(...) TINE_EACH(TINE_ARGUMENT, , __VA_ARGS__)

/* Names each argument's type once, so that an unknown one gets one error. */
#if defined(__clang__) && !defined(__cplusplus) && __STDC_VERSION__ < 201112L
/* clang-format off */
#define TINE_LOOK_UP(name)                                          \
    _Pragma("clang diagnostic push")                                \
    _Pragma("clang diagnostic ignored \"-Wtypedef-redefinition\"")  \
    typedef TINE_TYPE(name) tine_argument_##name;                   \
    _Pragma("clang diagnostic pop") struct tine_record
/* clang-format on */
#else
#define TINE_LOOK_UP(name) typedef TINE_TYPE(name) tine_argument_##name
#endif

/* From a file's first GROUP on, the functions of its tests are numbered, so that two groups may
 * have tests of one name. The second definition waits on the macro's stack until then. */
#define TINE_BODY_NAME(prefix, name, line, sequence) prefix##name##_tine_##line##_##sequence
#pragma push_macro("TINE_BODY_NAME")
#undef TINE_BODY_NAME
#define TINE_BODY_NAME(prefix, name, line, sequence) prefix##name
#define TINE_NUMBER_BODIES \
    _Pragma("pop_macro(\"TINE_BODY_NAME\")") _Pragma("push_macro(\"TINE_BODY_NAME\")")

#define TINE_DEFINE_TEST(...)                                       \
    TINE_ALLOW_COUNTER TINE_AFTER_ONE(TINE_TEST_AT, __VA_ARGS__, )( \
        __LINE__, __COUNTER__, __VA_ARGS__) TINE_END_ALLOW_COUNTER
#define TINE_TEST_AT(line, sequence, name)                                \
    TINE_SECURE_CHECKS                                                    \
    TINE_TEST_RECORD(line, sequence, __FILE__, __BASE_FILE__, #name);     \
    TINE_API void TINE_BODY_NAME(tine_test_, name, line, sequence)(void); \
    void TINE_BODY_NAME(tine_test_, name, line, sequence)(void)

#define TINE_TEST_AT_AND_MORE(line, sequence, name, ...)                                      \
    TINE_SECURE_CHECKS                                                                        \
    TINE_TEST_RECORD(line, sequence, __FILE__, __BASE_FILE__, TINE_QUOTE(name, __VA_ARGS__)); \
    TINE_TEST_FUNCTIONS(TINE_BODY_NAME(tine_test_, name, line, sequence),                     \
                        TINE_BODY_NAME(tine_enter_, name, line, sequence), __VA_ARGS__)
#define TINE_TEST_FUNCTIONS(body, trampoline, ...)       \
    TINE_IN_TURN(TINE_LOOK_UP, ~, __VA_ARGS__)           \
    TINE_API void body(TINE_PARAMETERS(~, __VA_ARGS__)); \
    TINE_API void trampoline(void *const *tine_end);     \
    void trampoline(void *const *tine_end) {             \
        body(TINE_ARGUMENTS(~, __VA_ARGS__));            \
    }                                                    \
    void body(TINE_PARAMETERS(~, __VA_ARGS__))

/* Tables are private to their file, so each introduces itself when its suite is loaded. */
#define TINE_TABLE(kind, name, count, fields, rows, list)                                     \
    TINE_RECORD_NAMED(tine_table_##name, 0, kind, sizeof(TINE_TYPE(name)), 0, count, fields); \
    __attribute__((constructor)) static void tine_add_table_##name(void) {                    \
        tine_add_table(&tine_table_##name.header, rows, list);                                \
    }

TINE_API void tine_add_table(const struct tine_record *record, const void *rows,
                             void (*list)(void));
TINE_API void tine_add_row(const char *id, void *value);

/* A copy that lasts until the current scope ends. */
TINE_API void *tine_keep(const void *value, size_t size, size_t alignment);

#endif
