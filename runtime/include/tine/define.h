/* Tests, fixtures, tables, markers and groups. Include <tine.h>. */
#ifndef TINE_DEFINE_H
#define TINE_DEFINE_H

#include <tine/internal/define.h>

/* TEST(name, fixtures or tables...) { body } */
#define TINE_TEST(...) TINE_DEFINE_TEST(__VA_ARGS__)

/* FIXTURE(type, name, function|module|session, fixtures or tables...) { return value; } */
#define TINE_FIXTURE(type, name, ...) TINE_DEFINE_FIXTURE(type, name, __VA_ARGS__)

/* Announces a fixture that a conftest, a plugin or another file defines. */
#define TINE_DECLARE_FIXTURE(type, name) TINE_TYPED_RECORD(TINE_RECORD_DECLARATION, type, name, "")

/* PARAMS(type, name, rows...); */
#define TINE_PARAMS(type, name, ...) \
    TINE_DEFINE_TABLE(#name "\0" #type "\0" #__VA_ARGS__, type, name, __VA_ARGS__)

/* PARAMS_FROM(type, name) { ROW("id", value); ... } */
#define TINE_PARAMS_FROM(type, name) TINE_DEFINE_LIVE_TABLE(#name "\0" #type, type, name)

/* Adds a row inside PARAMS_FROM. The id and the value are copied; what the value points to is not.
 */
#define TINE_ROW(id, ...)                                  \
    do {                                                   \
        __typeof__(*tine_row_type) tine_row = __VA_ARGS__; \
        tine_add_row(id, TINE_COPY_OF(tine_row));          \
    } while (0)

/* MARK(test or fixture, markers...);  MARK_FILE(markers...);  MARK_ROW(table, "id", markers...);
 * and for one combination of a test's tables, MARK_ROW(test, "id-id", markers...); */
#define TINE_MARK(...) TINE_RECORD(TINE_RECORD_MARK, #__VA_ARGS__)
#define TINE_MARK_FILE(...) TINE_RECORD(TINE_RECORD_MARK_FILE, #__VA_ARGS__)
#define TINE_MARK_ROW(...) TINE_RECORD(TINE_RECORD_MARK_ROW, #__VA_ARGS__)

/* GROUP(Name, markers...); tests END_GROUP; */
#define TINE_GROUP(...) TINE_NUMBER_BODIES TINE_RECORD(TINE_RECORD_GROUP, #__VA_ARGS__)
#define TINE_END_GROUP TINE_RECORD(TINE_RECORD_END_GROUP, "")

/* Calls `release(value)` when the current case or fixture's scope ends: last in, first out.
 * `release` is any function that takes the pointer, such as fclose; a number or a pointer that it
 * returns is ignored. The address of a local variable is refused. */
TINE_API void tine_defer(void (*release)(void *), void *value);

#include <tine/internal/defer.h>

#pragma GCC system_header

#ifndef TINE_NO_SHORT_NAMES
#define TEST(...) TINE_DEFINE_TEST(__VA_ARGS__)
#define FIXTURE(type, name, ...) TINE_FIXTURE(type, name, __VA_ARGS__)
#define DECLARE_FIXTURE(type, name) TINE_DECLARE_FIXTURE(type, name)
#define PARAMS(type, name, ...) \
    TINE_DEFINE_TABLE(#name "\0" #type "\0" #__VA_ARGS__, type, name, __VA_ARGS__)
#define PARAMS_FROM(type, name) TINE_DEFINE_LIVE_TABLE(#name "\0" #type, type, name)
#define ROW(id, ...) TINE_ROW(id, __VA_ARGS__)
#define MARK(...) TINE_RECORD(TINE_RECORD_MARK, #__VA_ARGS__)
#define MARK_FILE(...) TINE_RECORD(TINE_RECORD_MARK_FILE, #__VA_ARGS__)
#define MARK_ROW(...) TINE_RECORD(TINE_RECORD_MARK_ROW, #__VA_ARGS__)
#define GROUP(...) TINE_NUMBER_BODIES TINE_RECORD(TINE_RECORD_GROUP, #__VA_ARGS__)
#define END_GROUP TINE_END_GROUP
#endif

#endif
