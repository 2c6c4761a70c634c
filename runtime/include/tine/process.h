/* Statements that end the process, programs, and stand-ins for programs. Include <tine.h>.
 * The manual is docs/mocks-and-processes.md. */
#ifndef TINE_PROCESS_H
#define TINE_PROCESS_H

#include <tine/internal/process.h>

/* The statement runs in a forked child, which must end so, and whose stderr must match. */
#define TINE_ASSERT_DIES(statement, signal, regex)                                         \
    TINE_ENDS(TINE_SITE(TINE_ASSERTS, "ASSERT_DIES", #statement ", " #signal ", " #regex), \
              (statement), TINE_BY_SIGNAL, signal, regex)
#define TINE_EXPECT_DIES(statement, signal, regex)                                         \
    TINE_ENDS(TINE_SITE(TINE_EXPECTS, "EXPECT_DIES", #statement ", " #signal ", " #regex), \
              (statement), TINE_BY_SIGNAL, signal, regex)
#define TINE_ASSERT_EXITS(statement, status, regex)                                         \
    TINE_ENDS(TINE_SITE(TINE_ASSERTS, "ASSERT_EXITS", #statement ", " #status ", " #regex), \
              (statement), TINE_BY_EXIT, status, regex)
#define TINE_EXPECT_EXITS(statement, status, regex)                                         \
    TINE_ENDS(TINE_SITE(TINE_EXPECTS, "EXPECT_EXITS", #statement ", " #status ", " #regex), \
              (statement), TINE_BY_EXIT, status, regex)

/* An array of strings with a NULL after them. */
#define TINE_WORDS(...) TINE_WORD_LIST(__VA_ARGS__)

struct tine_program_options {
    const char *input;      /* its stdin; none by default */
    size_t input_size;      /* for input that is not a string */
    const char *const *env; /* changes to ours: WORDS("NAME=value", "NAME_TO_UNSET") */
    const char *folder;
    double timeout; /* in seconds; past it the program is killed and the case fails */
};

/* A program that has ended. All of it lasts until the scope ends. */
struct tine_process {
    int status; /* -1 after a signal */
    int signal; /* or 0 */
    const char *out;
    const char *err;
    size_t out_size;
    size_t err_size;
};

/* RUN_PROGRAM(WORDS("sort", "-r"), options...) runs it to its end, with no shell, and gives a
 * `const struct tine_process *`. A program that cannot be started ends the case. */
#define TINE_RUN_PROGRAM(...) \
    TINE_RUN(TINE_SITE(TINE_ASSERTS, "RUN_PROGRAM", #__VA_ARGS__), __VA_ARGS__)

#define TINE_ASSERT_EXIT_STATUS(process, status)                                           \
    tine_exit_status(TINE_SITE(TINE_ASSERTS, "ASSERT_EXIT_STATUS", #process ", " #status), \
                     process, status)
#define TINE_EXPECT_EXIT_STATUS(process, status)                                           \
    tine_exit_status(TINE_SITE(TINE_EXPECTS, "EXPECT_EXIT_STATUS", #process ", " #status), \
                     process, status)

struct tine_fake_options {
    const char *out;
    const char *err;
    int status;
    const char *script; /* for /bin/sh, after the output; the arguments are its "$@" */
};

struct tine_fake;

/* FAKE_PROGRAM("ffmpeg", options...) puts a stand-in first in PATH until the scope ends, and gives
 * a `const struct tine_fake *`. */
#define TINE_FAKE_PROGRAM(...) \
    TINE_FAKE(TINE_SITE(TINE_ASSERTS, "FAKE_PROGRAM", #__VA_ARGS__), __VA_ARGS__)

/* How often it has run, and the arguments of a run: its name first, and a NULL last. */
TINE_API size_t tine_fake_runs(const struct tine_fake *fake);
TINE_API const char *const *tine_fake_argv(const struct tine_fake *fake, size_t run);

/* ASSERT_RAN_WITH(fake, "-i", "a.wav"): some run had just these arguments after its name. */
#define TINE_ASSERT_RAN_WITH(fake, ...)                                                      \
    tine_ran_with(TINE_SITE(TINE_ASSERTS, "ASSERT_RAN_WITH", #fake ", " #__VA_ARGS__), fake, \
                  TINE_WORDS(__VA_ARGS__))
#define TINE_EXPECT_RAN_WITH(fake, ...)                                                      \
    tine_ran_with(TINE_SITE(TINE_EXPECTS, "EXPECT_RAN_WITH", #fake ", " #__VA_ARGS__), fake, \
                  TINE_WORDS(__VA_ARGS__))

#ifndef TINE_NO_SHORT_NAMES
#define ASSERT_DIES(statement, signal, regex)                                              \
    TINE_ENDS(TINE_SITE(TINE_ASSERTS, "ASSERT_DIES", #statement ", " #signal ", " #regex), \
              (statement), TINE_BY_SIGNAL, signal, regex)
#define ASSERT_EXITS(statement, status, regex)                                              \
    TINE_ENDS(TINE_SITE(TINE_ASSERTS, "ASSERT_EXITS", #statement ", " #status ", " #regex), \
              (statement), TINE_BY_EXIT, status, regex)
#define ASSERT_EXIT_STATUS(process, status)                                                \
    tine_exit_status(TINE_SITE(TINE_ASSERTS, "ASSERT_EXIT_STATUS", #process ", " #status), \
                     process, status)
#define ASSERT_RAN_WITH(fake, ...)                                                           \
    tine_ran_with(TINE_SITE(TINE_ASSERTS, "ASSERT_RAN_WITH", #fake ", " #__VA_ARGS__), fake, \
                  TINE_WORDS(__VA_ARGS__))
#define EXPECT_DIES(statement, signal, regex)                                              \
    TINE_ENDS(TINE_SITE(TINE_EXPECTS, "EXPECT_DIES", #statement ", " #signal ", " #regex), \
              (statement), TINE_BY_SIGNAL, signal, regex)
#define EXPECT_EXITS(statement, status, regex)                                              \
    TINE_ENDS(TINE_SITE(TINE_EXPECTS, "EXPECT_EXITS", #statement ", " #status ", " #regex), \
              (statement), TINE_BY_EXIT, status, regex)
#define EXPECT_EXIT_STATUS(process, status)                                                \
    tine_exit_status(TINE_SITE(TINE_EXPECTS, "EXPECT_EXIT_STATUS", #process ", " #status), \
                     process, status)
#define EXPECT_RAN_WITH(fake, ...)                                                           \
    tine_ran_with(TINE_SITE(TINE_EXPECTS, "EXPECT_RAN_WITH", #fake ", " #__VA_ARGS__), fake, \
                  TINE_WORDS(__VA_ARGS__))
#define RUN_PROGRAM(...) TINE_RUN(TINE_SITE(TINE_ASSERTS, "RUN_PROGRAM", #__VA_ARGS__), __VA_ARGS__)
#define FAKE_PROGRAM(...) \
    TINE_FAKE(TINE_SITE(TINE_ASSERTS, "FAKE_PROGRAM", #__VA_ARGS__), __VA_ARGS__)
#define WORDS(...) TINE_WORDS(__VA_ARGS__)
#endif

#endif
