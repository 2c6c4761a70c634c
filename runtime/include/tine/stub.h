/* Stubs, and assertions on their calls. Include <tine.h>, and compile with -g. The manual is
 * docs/mocks-and-processes.md. */
#ifndef TINE_STUB_H
#define TINE_STUB_H

#include <tine/internal/stub.h>

#pragma GCC system_header

/* STUB(function, actions...) takes the function's calls until the scope ends, and records them.
 *
 *     returns(values...)           without it, zero
 *     writes(position, values...)  through that parameter, counted from 1
 *     sets_errno(values...)
 *     calls(function)              goes on to another function, or to the real one
 *     never, optional              no call may come; none need come
 *
 * One value serves every call. Several serve one call each, and just so many calls must come. */
#define TINE_STUB(...) TINE_STUB_AT(TINE_SITE(TINE_ASSERTS, "STUB", #__VA_ARGS__), __VA_ARGS__)

/* ASSERT_CALLED(function, arguments...): some call had them. `_` stands for any argument. */
#define TINE_ASSERT_CALLED(...) \
    TINE_CALLED(TINE_SITE(TINE_ASSERTS, "ASSERT_CALLED", #__VA_ARGS__), __VA_ARGS__)
#define TINE_EXPECT_CALLED(...) \
    TINE_CALLED(TINE_SITE(TINE_EXPECTS, "EXPECT_CALLED", #__VA_ARGS__), __VA_ARGS__)

/* ASSERT_CALLS((f, 1), g, (f, 2)): the functions that it names had just these calls, in order. */
#define TINE_ASSERT_CALLS(...) \
    TINE_CALLS(TINE_SITE(TINE_ASSERTS, "ASSERT_CALLS", #__VA_ARGS__), __VA_ARGS__)
#define TINE_EXPECT_CALLS(...) \
    TINE_CALLS(TINE_SITE(TINE_EXPECTS, "EXPECT_CALLS", #__VA_ARGS__), __VA_ARGS__)

#define TINE_ASSERT_CALL_COUNT(function, count)                                                    \
    TINE_CALL_COUNT(TINE_SITE(TINE_ASSERTS, "ASSERT_CALL_COUNT", #function ", " #count), function, \
                    count)
#define TINE_EXPECT_CALL_COUNT(function, count)                                                    \
    TINE_CALL_COUNT(TINE_SITE(TINE_EXPECTS, "EXPECT_CALL_COUNT", #function ", " #count), function, \
                    count)

/* A project that has a STUB or an ASSERT_CALLED of its own already keeps it. */
#if !defined(TINE_NO_SHORT_NAMES) && !defined(STUB) && !defined(ASSERT_CALLED)
#define STUB(...) TINE_STUB_AT(TINE_SITE(TINE_ASSERTS, "STUB", #__VA_ARGS__), __VA_ARGS__)
#define ASSERT_CALLED(...) \
    TINE_CALLED(TINE_SITE(TINE_ASSERTS, "ASSERT_CALLED", #__VA_ARGS__), __VA_ARGS__)
#define EXPECT_CALLED(...) \
    TINE_CALLED(TINE_SITE(TINE_EXPECTS, "EXPECT_CALLED", #__VA_ARGS__), __VA_ARGS__)
#define ASSERT_CALLS(...) \
    TINE_CALLS(TINE_SITE(TINE_ASSERTS, "ASSERT_CALLS", #__VA_ARGS__), __VA_ARGS__)
#define EXPECT_CALLS(...) \
    TINE_CALLS(TINE_SITE(TINE_EXPECTS, "EXPECT_CALLS", #__VA_ARGS__), __VA_ARGS__)
#define ASSERT_CALL_COUNT(function, count)                                                         \
    TINE_CALL_COUNT(TINE_SITE(TINE_ASSERTS, "ASSERT_CALL_COUNT", #function ", " #count), function, \
                    count)
#define EXPECT_CALL_COUNT(function, count)                                                         \
    TINE_CALL_COUNT(TINE_SITE(TINE_EXPECTS, "EXPECT_CALL_COUNT", #function ", " #count), function, \
                    count)
#endif

#endif
