/* What the macros of <tine/process.h> expand to. */
#ifndef TINE_INTERNAL_PROCESS_H
#define TINE_INTERNAL_PROCESS_H

#include <tine/define.h>
#include <tine/extend.h>
#include <tine/internal/value.h>

struct tine_fake;
struct tine_fake_options;
struct tine_process;
struct tine_program_options;

#ifdef __cplusplus
extern "C++" template <size_t count>
const char *const *tine_words(const char *const (&words)[count]) {
    return static_cast<const char **>(tine_keep(words, sizeof words, alignof(const char *)));
}
#define TINE_WORD_LIST(...) (tine_words({__VA_ARGS__, nullptr}))
#define TINE_ARGV(argv) argv
#else
#define TINE_WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TINE_ARGV(argv)                                                                        \
    (TINE_REQUIRE(TINE_KIND_OR_NONE(*(argv)) == TINE_STRING,                                   \
                  "RUN_PROGRAM takes an array of strings, such as WORDS(name, arguments...)"), \
     (const char *const *)(const void *)(argv))
#endif

#define TINE_RUN(site, ...)                                                         \
    __extension__({                                                                 \
        struct tine_program_options tine_options = {NULL, SIZE_MAX, NULL, NULL, 0}; \
        TINE_SET_OPTIONS(__VA_ARGS__);                                              \
        tine_run_program(site, TINE_ARGV(TINE_FIRST(__VA_ARGS__)), &tine_options);  \
    })

#define TINE_FAKE(site, ...)                                             \
    __extension__({                                                      \
        struct tine_fake_options tine_options = {NULL, NULL, 0, NULL};   \
        TINE_SET_OPTIONS(__VA_ARGS__);                                   \
        tine_fake_program(site, TINE_FIRST(__VA_ARGS__), &tine_options); \
    })

enum tine_death {
    TINE_BY_SIGNAL,
    TINE_BY_EXIT
};

/* However the child leaves the block, even by `return` or an exception, the clean-up ends it. */
#define TINE_ENDS(site, statement, ending, number, regex)                            \
    do {                                                                             \
        if (tine_fork_to_end(site, ending, number, regex)) {                         \
            char tine_guard TINE_UNUSED __attribute__((cleanup(tine_survived))) = 0; \
            TINE_STATEMENT statement;                                                \
        }                                                                            \
    } while (0)

/* Returns 1 in the child. In the parent it waits, judges, and returns 0. */
TINE_API int tine_fork_to_end(tine_site site, enum tine_death ending, int number,
                              const char *regex);
TINE_API void tine_survived(char *guard);

TINE_API const struct tine_process *tine_run_program(tine_site site, const char *const *argv,
                                                     const struct tine_program_options *options);
TINE_API int tine_exit_status(tine_site site, const struct tine_process *process, int status);
TINE_API const struct tine_fake *tine_fake_program(tine_site site, const char *name,
                                                   const struct tine_fake_options *options);
TINE_API int tine_ran_with(tine_site site, const struct tine_fake *fake,
                           const char *const *arguments);

#endif
