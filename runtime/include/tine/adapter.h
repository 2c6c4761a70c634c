/* For an adapter: a library that lets another framework's test programs run under Tine.
 * docs/adapters.md explains how to write one.
 *
 * A program is a suite with a `main` of its own. The runner calls that twice: once to list its
 * cases, and once to run them. Both times the adapter stands where the framework would run tests,
 * and hands them over in series: runs of cases between which `main` has nothing to do. */
#ifndef TINE_ADAPTER_H
#define TINE_ADAPTER_H

#include <sys/wait.h>
#include <tine/internal/macros.h>
#include <tine/internal/record.h>
#include <tine/plugin.h>

#define TINE_ADAPTER_SECTION "tine_adapter_1"

/* Says how the runner recognises the framework. Each field but the first and the last is a list of
 * symbols, with spaces between them; `*` at one end of a symbol stands for any text.
 *
 *   name     the framework's, for messages
 *   runs     a file that has one of these runs tests
 *   adds     a file that calls one of these has tests
 *   asserts  the assertions that work in any test, Tine's own too, once the adapter is loaded
 *   needs    what the adapter replaces or looks for, in case the file has a copy of its own
 *   texts    strings, with `|` between them, that a stripped program with the framework all holds
 */
#define TINE_ADAPTER(name, runs, adds, asserts, needs, texts)                                \
    __attribute__((TINE_RETAIN,                                                              \
                   section(TINE_ADAPTER_SECTION))) static const char tine_adapter_record[] = \
        name "\0" runs "\0" adds "\0" asserts "\0" needs "\0" texts

/* Each function that an adapter exports takes the place of the framework's of the same name. It may
 * also define these. The first is called once that is done. The second is called before the `main`
 * of an executable is to list its cases, and gives up if that could run tests instead. The third is
 * called after the body of each of Tine's own tests in the same file. */
TINE_API void tine_adapter_start(void);
TINE_API void tine_adapter_before_listing(void);
TINE_API void tine_adapter_after_own_test(void);

/* The framework's own function or variable, or NULL. `size` may be NULL. */
TINE_API void *tine_adapter_find(const char *name, size_t *size);

/* Whether an executable or one of its libraries calls that function anywhere. In the executable's
 * own copy of the framework, calls from the functions under `needs` do not count. */
TINE_API bool tine_adapter_is_called(const char *name);

/* Gives up unless it is. */
TINE_API void tine_adapter_require_call(const char *name);

/* Puts a function in the place of one that the adapter does not export. */
TINE_API void tine_adapter_replace(const char *name, void (*function)(void));

/* This function of the framework's starts the program again. A shared object cannot be started, so
 * there it fails the test instead. */
TINE_API void tine_adapter_note_relaunch(const char *name);

/* Returns the framework's own function, which can be called until the replacement is resumed. */
TINE_API void (*tine_adapter_suspend(const char *name))(void);
TINE_API void tine_adapter_resume(const char *name);

/* The cases cannot be told apart, for this reason. The program is then run as one case. */
TINE_API TINE_NORETURN void tine_adapter_give_up(const char *why);

/* What the runner is told of one case. The text lasts as long as its series. */
struct tine_description {
    const char *groups[2]; /* the levels of its id, outermost first; either may be NULL */
    const char *name;
    const char *function; /* where a debugger stops; NULL for its place */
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

    /* Its cases run in the order of their listing, whatever the order of their selection. */
    bool keeps_order;

    void *context;

    void (*describe)(void *context, size_t index, struct tine_description *out);
    /* In the process of `main`, around the cases. Not called if none of them is selected. Both
     * are NULL if there is nothing to do. */
    void (*set_up)(void *context);
    void (*tear_down)(void *context);
    /* In the case's process. It calls users' code through tine_adapter_call(). */
    void (*run)(void *context, size_t index);
    /* Afterwards, in order, for each case that ran. In a listing, every case has passed. It may
     * be NULL. */
    void (*take)(void *context, size_t index, const struct tine_account *account);
};

/* Lists the series or has its selected cases run. A runner with no cases gives an empty series. */
TINE_API void tine_series_run(const struct tine_series *series);

/* The same in two halves, for a framework that runs its own fixtures. If this returns true, some
 * case is selected; then their set-up, the calls below and their teardown follow, and the closing.
 */
TINE_API bool tine_series_open(const struct tine_series *series);
TINE_API void tine_series_close(void);

/* Has `run` called for each selected case, unless the set-up has failed. */
TINE_API void tine_series_run_cases(void);

/* Or the framework calls the cases, in a series that keeps its order. It must call these and no
 * others, in this order. `indexes` has room for all of the series. Returns how many there are. */
TINE_API size_t tine_series_selected(size_t *indexes);

/* The framework begins a case's set-up, which may go unsaid, or its body; and has finished it. */
TINE_API void tine_case_enter(size_t index, enum tine_phase phase);
TINE_API void tine_case_leave(void);

/* Whether `main` runs only to list its cases, and should leave no trace. */
TINE_API bool tine_adapter_is_listing(void);

/* Whether the case is one run of a sweep, in which a crash must not pass for a failed assertion. */
TINE_API bool tine_adapter_is_sweeping(void);

/* Runs one phase of a case; `fixture` names it in a report, and is NULL for the body. Returns false
 * if a failed assertion, or the like, cut it short. */
TINE_API bool tine_adapter_call(enum tine_phase phase, const char *fixture,
                                void (*function)(void *), void *argument);

/* What the framework has found. Where it only prints that, two POSIX extended expressions can pick
 * it from the case's output: one whose group is the message, and one whose two are file and line.
 */
struct tine_failure {
    struct tine_place place;
    const char *message;
    const char *printed_message;
    const char *printed_place;
};

/* These return, so that the framework goes on as it would. A forked child's calls do not count. */
TINE_API void tine_adapter_report(const struct tine_failure *failure);
TINE_API void tine_adapter_skip(const char *reason);

/* Says which phase is at work, or is to blame for what is reported next. */
TINE_API void tine_adapter_enter(enum tine_phase phase, const char *fixture);

/* From now on a forked child tells Tine nothing, not even of a sanitizer's report: how it ends is
 * for the framework to judge, as in a death test. */
TINE_API void tine_adapter_disown_children(void);

/* The framework has failed the test. A forked child that has come this far ends with status 1, as
 * it would have done after the program's other tests. Otherwise this returns. */
TINE_API void tine_adapter_end_failed_child(void);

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
