/* A program is a suite with a `main` of its own. <tine/adapter.h> is the side that its adapter
 * sees. One worker runs `main`, and goes through its batch from inside it. */
#ifndef RUNTIME_PROGRAM_PROGRAM_H
#define RUNTIME_PROGRAM_PROGRAM_H

#include "runtime/case/modules.h"
#include "runtime/platform/executable.h"

enum program_state {
    PROGRAM_UNSTARTED,
    PROGRAM_IN_MAIN,
    PROGRAM_IN_SERIES,
    PROGRAM_ENDED
};

struct program {
    enum program_state state;
    main_function *main;
    int argument_count;
    char **arguments;
    bool has_skipped; /* a case, so that `main` may say so by its status */
    const char *shown;
    const char *subject;      /* of what goes wrong in `main` */
    struct wire fingerprints; /* of the series that are still to come, as they were listed */
};

extern struct program program;

/* Says that this process is an executable's, which has been held back before its constructors. */
void program_adopt(const struct executable *executable);
bool program_is_executable(void);

/* Carries out a STEP_CONSTRUCTORS. */
void program_construct(void);

/* Carries out a STEP_PROGRAM. */
void program_open(const struct module *suite, struct wire *step);

/* Calls `main`, and returns once that has returned, called exit() or failed. */
void program_run_main(void);

/* Says that `main` is at work again, before the cases that are wanted or after them. */
void program_enter_main(enum tine_phase phase);

#endif
