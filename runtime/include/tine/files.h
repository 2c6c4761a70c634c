/* Files, memory and variables that need no clean-up. Include <tine.h>.
 *
 * What these return lasts until the scope ends. A call that fails ends the case and says why. */
#ifndef TINE_FILES_H
#define TINE_FILES_H

#include <tine/internal/files.h>

/* A path under tmp_path, from printf's arguments. The folders that lead to it are made. */
TINE_API TINE_PRINTF(1) const char *tine_tmp_file(const char *format, ...);

/* A path from the folder of this source file. */
#define TINE_SOURCE_PATH(name) tine_source_path(TINE_SITE(TINE_ASSERTS, "SOURCE_PATH", #name), name)

/* Whole files. tine_read_file() refuses one with a NUL in it, which would hide the rest. */
TINE_API char *tine_read_file(const char *path);
TINE_API void *tine_read_bytes(const char *path, size_t *size);

/* Each makes missing folders, and returns `path`. */
TINE_API const char *tine_write_file(const char *path, const char *text);
TINE_API const char *tine_write_bytes(const char *path, const void *bytes, size_t size);

/* Zeroed memory, and formatted text. */
TINE_API __attribute__((alloc_size(1), returns_nonnull)) void *tine_alloc(size_t size);
TINE_API TINE_PRINTF(1) char *tine_format(const char *format, ...);

/* Closes the descriptor when the scope ends, unless it is negative, and returns it. */
TINE_API int tine_defer_close(int descriptor);

/* Sets an environment variable, or with NULL unsets it, until the scope ends. */
TINE_API void tine_setenv(const char *name, const char *value);

/* EXISTS takes a folder too; NOT_EMPTY asks for a regular file. */
#define TINE_ASSERT_FILE_EXISTS(path) \
    tine_file_exists(TINE_SITE(TINE_ASSERTS, "ASSERT_FILE_EXISTS", #path), path)
#define TINE_EXPECT_FILE_EXISTS(path) \
    tine_file_exists(TINE_SITE(TINE_EXPECTS, "EXPECT_FILE_EXISTS", #path), path)
#define TINE_ASSERT_FILE_NOT_EMPTY(path) \
    tine_file_not_empty(TINE_SITE(TINE_ASSERTS, "ASSERT_FILE_NOT_EMPTY", #path), path)
#define TINE_EXPECT_FILE_NOT_EMPTY(path) \
    tine_file_not_empty(TINE_SITE(TINE_EXPECTS, "EXPECT_FILE_NOT_EMPTY", #path), path)
#define TINE_ASSERT_NO_FILE(path) \
    tine_no_file(TINE_SITE(TINE_ASSERTS, "ASSERT_NO_FILE", #path), path)
#define TINE_EXPECT_NO_FILE(path) \
    tine_no_file(TINE_SITE(TINE_EXPECTS, "EXPECT_NO_FILE", #path), path)

#ifndef TINE_NO_SHORT_NAMES
#define SOURCE_PATH(name) tine_source_path(TINE_SITE(TINE_ASSERTS, "SOURCE_PATH", #name), name)
#define ASSERT_FILE_EXISTS(path) \
    tine_file_exists(TINE_SITE(TINE_ASSERTS, "ASSERT_FILE_EXISTS", #path), path)
#define ASSERT_FILE_NOT_EMPTY(path) \
    tine_file_not_empty(TINE_SITE(TINE_ASSERTS, "ASSERT_FILE_NOT_EMPTY", #path), path)
#define ASSERT_NO_FILE(path) tine_no_file(TINE_SITE(TINE_ASSERTS, "ASSERT_NO_FILE", #path), path)
#define EXPECT_FILE_EXISTS(path) \
    tine_file_exists(TINE_SITE(TINE_EXPECTS, "EXPECT_FILE_EXISTS", #path), path)
#define EXPECT_FILE_NOT_EMPTY(path) \
    tine_file_not_empty(TINE_SITE(TINE_EXPECTS, "EXPECT_FILE_NOT_EMPTY", #path), path)
#define EXPECT_NO_FILE(path) tine_no_file(TINE_SITE(TINE_EXPECTS, "EXPECT_NO_FILE", #path), path)
#endif

#endif
