/* Assertions on C++'s exceptions. Include <tine.h>. */
#ifndef TINE_EXCEPTIONS_HPP
#define TINE_EXCEPTIONS_HPP

#include <tine/internal/exceptions.hpp>

#define TINE_THROWS(site, statement, type, regex) \
    tine_throws<type>(                            \
        site, [&] { TINE_STATEMENT statement; }, regex)

/* The statement throws that type, or one derived from it, and the regex is found in its message. */
#define TINE_ASSERT_THROWS(statement, type, regex)                                           \
    TINE_THROWS(TINE_SITE(TINE_ASSERTS, "ASSERT_THROWS", #statement ", " #type ", " #regex), \
                (statement), type, regex)
#define TINE_EXPECT_THROWS(statement, type, regex)                                           \
    TINE_THROWS(TINE_SITE(TINE_EXPECTS, "EXPECT_THROWS", #statement ", " #type ", " #regex), \
                (statement), type, regex)

/* A project that has a macro of this name already keeps it. */
#if !defined(TINE_NO_SHORT_NAMES) && !defined(ASSERT_THROWS)
#define ASSERT_THROWS(statement, type, regex)                                                \
    TINE_THROWS(TINE_SITE(TINE_ASSERTS, "ASSERT_THROWS", #statement ", " #type ", " #regex), \
                (statement), type, regex)
#define EXPECT_THROWS(statement, type, regex)                                                \
    TINE_THROWS(TINE_SITE(TINE_EXPECTS, "EXPECT_THROWS", #statement ", " #type ", " #regex), \
                (statement), type, regex)
#endif

#endif
