/* What a case prints, and its warnings. Include <tine.h>. The manual is docs/assertions.md. */
#ifndef TINE_OUTPUT_H
#define TINE_OUTPUT_H

#include <stdarg.h>
#include <tine/internal/output.h>

/* Each text has a NUL after it, and lasts until the scope ends. */
struct tine_printed {
    const char *out;
    const char *err;
    size_t out_size;
    size_t err_size;
};

struct tine_capture;

/* What the case, its threads and its children have printed since the last read. */
TINE_API struct tine_printed tine_capture_read(struct tine_capture *capture);

/* Raises a warning. One that nothing catches is listed at the end of the run. */
TINE_API TINE_PRINTF(2) void tine_warn(const char *category, const char *format, ...);
TINE_API __attribute__((format(printf, 2, 0))) void
tine_vwarn(const char *category, const char *format, va_list arguments);

/* A line on stderr is caught as a warning of the category "stderr". */
struct tine_warning {
    const char *category;
    const char *message;
};

struct tine_recwarn;

/* How many warnings have that category and match that regex; NULL stands for any. */
TINE_API size_t tine_recwarn_count(struct tine_recwarn *recwarn, const char *category,
                                   const char *regex);
TINE_API struct tine_warning tine_recwarn_at(struct tine_recwarn *recwarn, size_t index);
TINE_API void tine_recwarn_clear(struct tine_recwarn *recwarn);

/* ASSERT_WARNS(statement, regex), with `.category = "name"` after it if that matters. */
#define TINE_ASSERT_WARNS(statement, ...)                                                          \
    TINE_WARNS(TINE_SITE(TINE_ASSERTS, "ASSERT_WARNS", #statement ", " #__VA_ARGS__), (statement), \
               __VA_ARGS__)
#define TINE_EXPECT_WARNS(statement, ...)                                                          \
    TINE_WARNS(TINE_SITE(TINE_EXPECTS, "EXPECT_WARNS", #statement ", " #__VA_ARGS__), (statement), \
               __VA_ARGS__)
#define TINE_ASSERT_NO_WARNING(...) \
    TINE_NO_WARNING(TINE_SITE(TINE_ASSERTS, "ASSERT_NO_WARNING", #__VA_ARGS__), __VA_ARGS__)
#define TINE_EXPECT_NO_WARNING(...) \
    TINE_NO_WARNING(TINE_SITE(TINE_EXPECTS, "EXPECT_NO_WARNING", #__VA_ARGS__), __VA_ARGS__)

#ifndef TINE_NO_SHORT_NAMES
#define ASSERT_WARNS(statement, ...)                                                               \
    TINE_WARNS(TINE_SITE(TINE_ASSERTS, "ASSERT_WARNS", #statement ", " #__VA_ARGS__), (statement), \
               __VA_ARGS__)
#define ASSERT_NO_WARNING(...) \
    TINE_NO_WARNING(TINE_SITE(TINE_ASSERTS, "ASSERT_NO_WARNING", #__VA_ARGS__), __VA_ARGS__)
#define EXPECT_WARNS(statement, ...)                                                               \
    TINE_WARNS(TINE_SITE(TINE_EXPECTS, "EXPECT_WARNS", #statement ", " #__VA_ARGS__), (statement), \
               __VA_ARGS__)
#define EXPECT_NO_WARNING(...) \
    TINE_NO_WARNING(TINE_SITE(TINE_EXPECTS, "EXPECT_NO_WARNING", #__VA_ARGS__), __VA_ARGS__)
#endif

#endif
