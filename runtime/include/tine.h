/* Tine: everything that a test file needs. The manual is docs/writing-tests.md.
 *
 * Each macro also exists with a TINE_ prefix; define TINE_NO_SHORT_NAMES to have only those. */
#ifndef TINE_H
#define TINE_H

#include <tine/assert.h>
#include <tine/compare.h>
#include <tine/define.h>
#include <tine/extend.h>
#include <tine/files.h>
#include <tine/fixtures.h>
#include <tine/mock.h>
#include <tine/output.h>
#include <tine/process.h>
#include <tine/stub.h>
#include <tine/timing.h>

#ifdef __cpp_exceptions
#include <tine/exceptions.hpp>
#endif

/* clang's -fsanitize=leak leaves no other trace by which the runner could tell it. */
#ifdef __has_feature
#if __has_feature(leak_sanitizer)
TINE_API void __lsan_do_leak_check(void);
static void (*const tine_leak_check)(void) __attribute__((TINE_RETAIN)) = __lsan_do_leak_check;
#endif
#endif

/* Never popped, so that plain test_* functions stay visible under -fvisibility=hidden. */
#pragma GCC visibility push(default)

#endif
