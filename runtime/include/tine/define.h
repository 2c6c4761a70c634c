/* Tests, fixtures, tables, markers and groups. Include <tine.h>. */
#ifndef TINE_DEFINE_H
#define TINE_DEFINE_H

#include <tine/record.h>
#include <tine/secure.h>

/* TEST(name, fixtures or tables...) { body } */
#define TINE_TEST(...) TINE_PASTE(TINE_TEST_, TINE_HAS_TAIL(__VA_ARGS__))(__VA_ARGS__)

/* FIXTURE(type, name, function|module|session, fixtures or tables...) { return value; } */
#define TINE_FIXTURE(type, name, ...)                                              \
    TINE_SECURE_CHECKS                                                             \
    TINE_TYPED_RECORD(TINE_RECORD_FIXTURE, type, name, "\0" #__VA_ARGS__);         \
    static TINE_TYPE(name) tine_make_##name(TINE_PARAMETERS(__VA_ARGS__));         \
    TINE_API void *tine_fixture_##name(void *const *tine_end);                     \
    void *tine_fixture_##name(void *const *tine_end TINE_UNUSED) {                 \
        (void)TINE_PASTE(tine_scope_, TINE_FIRST(__VA_ARGS__));                    \
        TINE_KEEP(TINE_TYPE(name), tine_make_##name(TINE_ARGUMENTS(__VA_ARGS__))); \
    }                                                                              \
    static TINE_TYPE(name) tine_make_##name(TINE_PARAMETERS(__VA_ARGS__))

/* Announces a fixture that a conftest, a plugin or another file defines. */
#define TINE_DECLARE_FIXTURE(type, name) TINE_TYPED_RECORD(TINE_RECORD_DECLARATION, type, name, "")

/* PARAMS(type, name, rows...); */
#define TINE_PARAMS(type, name, ...)                                                              \
    TINE_TYPEDEF(type, name);                                                                     \
    static const TINE_TYPE(name) tine_rows_##name[] = {__VA_ARGS__};                              \
    TINE_TABLE(TINE_RECORD_TABLE, name, sizeof tine_rows_##name / sizeof(TINE_TYPE(name)),        \
               #name "\0" #type "\0" #__VA_ARGS__ "\0" TINE_QUOTE(__VA_ARGS__), tine_rows_##name, \
               NULL)                                                                              \
    struct tine_record

/* PARAMS_FROM(type, name) { ROW("id", value); ... } */
#define TINE_PARAMS_FROM(type, name)                                                      \
    TINE_TYPEDEF(type, name);                                                             \
    static void tine_fill_##name(TINE_TYPE(name) * tine_row_type);                        \
    static void tine_list_##name(void) {                                                  \
        tine_fill_##name(NULL);                                                           \
    }                                                                                     \
    TINE_TABLE(TINE_RECORD_LIVE_TABLE, name, 0, #name "\0" #type, NULL, tine_list_##name) \
    static void tine_fill_##name(TINE_TYPE(name) * tine_row_type TINE_UNUSED)

/* Adds a row inside PARAMS_FROM. The id and the value are copied; what the value points to is not.
 */
#define TINE_ROW(id, ...)                                  \
    do {                                                   \
        __typeof__(*tine_row_type) tine_row = __VA_ARGS__; \
        tine_add_row(id, TINE_COPY_OF(tine_row));          \
    } while (0)

/* MARK(test or fixture, markers...);  MARK_FILE(markers...);  MARK_ROW(table, "id", markers...); */
#define TINE_MARK(...) TINE_RECORD(TINE_RECORD_MARK, #__VA_ARGS__)
#define TINE_MARK_FILE(...) TINE_RECORD(TINE_RECORD_MARK_FILE, #__VA_ARGS__)
#define TINE_MARK_ROW(...) TINE_RECORD(TINE_RECORD_MARK_ROW, #__VA_ARGS__)

/* GROUP(Name, markers...); tests END_GROUP; */
#define TINE_GROUP(...) TINE_RECORD(TINE_RECORD_GROUP, #__VA_ARGS__)
#define TINE_END_GROUP TINE_RECORD(TINE_RECORD_END_GROUP, "")

/* Aliases take no arguments, so that the text of markers and rows arrives unexpanded. */
#ifndef TINE_NO_SHORT_NAMES
#define TEST TINE_TEST
#define FIXTURE TINE_FIXTURE
#define DECLARE_FIXTURE TINE_DECLARE_FIXTURE
#define PARAMS TINE_PARAMS
#define PARAMS_FROM TINE_PARAMS_FROM
#define ROW TINE_ROW
#define MARK TINE_MARK
#define MARK_FILE TINE_MARK_FILE
#define MARK_ROW TINE_MARK_ROW
#define GROUP TINE_GROUP
#define END_GROUP TINE_END_GROUP
#endif

/* The rest serves the macros above. */

enum tine_scope {
    tine_scope_function,
    tine_scope_module,
    tine_scope_session
};

/* Each fixture and table declares a typedef, whose name reads well when the compiler lacks it. */
#define TINE_TYPE(name) tine_fixture_or_table_named_##name
#define TINE_TYPEDEF(type, name) typedef __typeof__(type) TINE_TYPE(name)

#define TINE_TYPED_RECORD(kind, type, name, more)                    \
    TINE_TYPEDEF(type, name);                                        \
    TINE_RECORD_NUMBERED(__COUNTER__, kind, sizeof(TINE_TYPE(name)), \
                         TINE_ARITHMETIC(TINE_TYPE(name)), 0, #name "\0" #type more)

/* A trampoline gets the end of an array that points to each argument. */
#define TINE_PARAMETER(name, from_end) TINE_TYPE(name) name TINE_UNUSED
#define TINE_ARGUMENT(name, from_end) *TINE_CAST(TINE_TYPE(name) *, tine_end[-(from_end)])
#define TINE_PARAMETERS(...) TINE_EACH(TINE_PARAMETER, void, __VA_ARGS__)
#define TINE_ARGUMENTS(...) TINE_EACH(TINE_ARGUMENT, , __VA_ARGS__)

#define TINE_TEST_0(name)                 \
    TINE_SECURE_CHECKS                    \
    TINE_RECORD(TINE_RECORD_TEST, #name); \
    TINE_API void tine_test_##name(void); \
    void tine_test_##name(void)

#define TINE_TEST_1(name, ...)                                       \
    TINE_SECURE_CHECKS                                               \
    TINE_RECORD(TINE_RECORD_TEST, #name "," #__VA_ARGS__);           \
    TINE_API void tine_test_##name(TINE_PARAMETERS(~, __VA_ARGS__)); \
    TINE_API void tine_call_##name(void *const *tine_end);           \
    void tine_call_##name(void *const *tine_end) {                   \
        tine_test_##name(TINE_ARGUMENTS(~, __VA_ARGS__));            \
    }                                                                \
    void tine_test_##name(TINE_PARAMETERS(~, __VA_ARGS__))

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

/* Calls `release(value)` when the current case or fixture's scope ends: last in, first out.
 * `release` is any function that takes the pointer, such as fclose; a number or a pointer that it
 * returns is ignored. */
TINE_API void tine_defer(void (*release)(void *), void *value);

#ifdef __cplusplus
extern "C++" template <typename Result, typename T, typename Value>
void tine_defer(Result (*release)(T *), Value value) {
    T *taken = value;
    tine_defer(reinterpret_cast<void (*)(void *)>(reinterpret_cast<void (*)()>(release)),
               const_cast<void *>(static_cast<const void *>(taken)));
}
#else
/* The call that is not made has the compiler check the value's type. */
#define tine_defer(release, ...)                    \
    ((void)(__typeof__((release)(__VA_ARGS__)) *)0, \
     tine_defer((void (*)(void *))(void (*)(void))(release), __VA_ARGS__))
#endif

#ifdef __cplusplus
extern "C++" template <typename T> void *tine_own(T *value) {
    void *erased = const_cast<void *>(static_cast<const void *>(value));
    tine_defer([](void *owned) { delete static_cast<T *>(owned); }, erased);
    return erased;
}
#define TINE_COPY_OF(value) tine_own(new auto(value))
#define TINE_KEEP(type, value) return tine_own(new type(value))
#else
#define TINE_COPY_OF(value) tine_keep(&(value), sizeof(value), __alignof__(value))
#define TINE_KEEP(type, value) \
    type tine_value = value;   \
    return TINE_COPY_OF(tine_value)
#endif

#endif
