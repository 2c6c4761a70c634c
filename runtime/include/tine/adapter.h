/* For an adapter: a library that lets another framework's test programs run under Tine.
 *
 * A program is a suite with a `main` of its own. The runner calls that twice: once to list its
 * cases, and once to run them. Both times the adapter stands where the framework would run tests,
 * and hands them over in series: runs of cases between which `main` has nothing to do. */
#ifndef TINE_ADAPTER_H
#define TINE_ADAPTER_H

#include <sys/wait.h>
#include <tine/internal/macros.h>
#include <tine/plugin.h>

/* What the runner is told of one case. The text lasts as long as its series. */
struct tine_description {
    const char *groups[2]; /* the levels of its id, outermost first */
    const char *name;
    bool has_row;
    int row;
    const char *labels; /* markers that need no registering, with spaces between them */
    struct tine_place place;
    double timeout;       /* seconds; 0 for none; below 0 for the runner's default */
    bool has_own_timeout; /* else --timeout overrides it */
};

enum tine_fate {
    TINE_FATE_NOT_RUN,
    TINE_FATE_PASSED,
    TINE_FATE_FAILED,   /* `message` says why */
    TINE_FATE_RETURNED, /* though it was to end its process */
    TINE_FATE_ENDED,    /* `status` says how */
    TINE_FATE_TIMED_OUT
};

/* How a case went, for `main` to read back. The message lasts only for the call. */
struct tine_account {
    enum tine_fate fate;
    enum tine_phase phase;
    struct tine_place place; /* of its failure, or else of its last mark */
    const char *message;
    int status; /* from waitpid */
    int64_t nanoseconds;
};

/* The index under which a series's own set-up or teardown is accounted for, if it fails. */
#define TINE_SERIES_ITSELF SIZE_MAX

struct tine_series {
    const char *name; /* for a failure of its set-up or teardown */
    size_t count;
    bool is_in_process; /* its cases ask to run in the process of `main` */

    /* Its cases may be shared out among several runs of `main` at once, if the user says so. */
    bool is_divisible;

    void *context;

    void (*describe)(void *context, size_t index, struct tine_description *out);
    /* In the process of `main`, around the cases. Not called if none of them is selected. Both
     * are NULL if there is nothing to do. */
    void (*set_up)(void *context);
    void (*tear_down)(void *context);
    /* In the case's process. It calls users' code through tine_adapter_call(). */
    void (*run)(void *context, size_t index);
    /* Afterwards, in order, for each case that ran. In a listing, every case has passed. */
    void (*take)(void *context, size_t index, const struct tine_account *account);
};

/* Lists the series or has its selected cases run. A runner with no cases gives an empty series. */
TINE_API void tine_series_run(const struct tine_series *series);

/* Whether `main` runs only to list its cases, and should leave no trace. */
TINE_API bool tine_adapter_is_listing(void);

/* Runs one phase of a case; `fixture` names it in a report, and is NULL for the body. Returns false
 * if a failed assertion, or the like, cut it short. */
TINE_API bool tine_adapter_call(enum tine_phase phase, const char *fixture,
                                void (*function)(void *), void *argument);

/* How the running case must end its process in order to pass. */
struct tine_ending {
    int signal;         /* 0 for none */
    int exit_status;    /* -1 for none */
    const char *advice; /* a literal that explains an unexpected exit(0), or NULL */
};

/* Whether a status from waitpid is that ending, or is 0 where none is expected. */
static inline bool tine_ending_matches(const struct tine_ending *ending, int status) {
    if (ending->signal != 0) {
        return WIFSIGNALED(status) && WTERMSIG(status) == ending->signal;
    }
    return WIFEXITED(status) &&
           WEXITSTATUS(status) == (ending->exit_status < 0 ? 0 : ending->exit_status);
}

TINE_API void tine_adapter_expect(const struct tine_ending *ending);

/* A point that the test has come to, an assertion that holds, and one that does not. They work in
 * any test, and make no system call of their own. `file` is a literal. */
TINE_API void tine_adapter_mark(const char *file, int line);
TINE_API void tine_adapter_pass(const char *file, int line);
TINE_API TINE_NORETURN void tine_adapter_fail(const char *file, int line, const char *message);

/* Blanks a place whose file's name lay in a library that only some other process has loaded. */
TINE_API struct tine_place tine_adapter_usable_place(struct tine_place place);

/* exit(status), which a test's body means: with 0, and no other ending expected, it has passed. */
TINE_API TINE_NORETURN void tine_adapter_leave(int status);

#endif
