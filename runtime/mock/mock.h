/* MOCK, on which STUB stands too. Its calls are in <tine/mock.h>. */
#ifndef RUNTIME_MOCK_MOCK_H
#define RUNTIME_MOCK_MOCK_H

#include "runtime/platform/thunks.h"

#include <tine/mock.h>
#include <tine/plugin.h>

enum {
    LONGEST_MOCKED_NAME = 256
};

/* A function that has been mocked in this process, whether or not it still is. */
struct mocked {
    char name[LONGEST_MOCKED_NAME];
    void *address;  /* by which users' code knows it */
    void *original; /* what runs its own code; another address if its entry is diverted */
    struct thunk *thunk;
    struct mock *latest; /* NULL while it is not mocked */
};

struct mock {
    struct mocked *function;
    tine_site site;
    enum tine_phase phase;
    void *replacement;
    struct stub *stub; /* NULL for a MOCK */
    bool is_optional;
    atomic_bool *was_called;
    size_t outer_calls;
    struct mock *outer; /* the mock of the same function that this one hides */
};

/* A mock takes calls from its start until the scope ends. `name` is as it was typed. */
struct mock *mock_new(tine_site site, const char *name, void *function, void *replacement);
void mock_start(struct mock *mock);

/* Where calls must go to reach `function`, which may be the very one that is mocked. */
void *mock_destination(const struct mock *mock, void *function);

/* Ends the case if calls are known to go past the mock, so that its count would be too low. */
void mock_require_all_calls(tine_site site, const struct mock *mock);

/* NULL if it is not mocked. */
struct mock *mock_latest(void *function);

/* Of `&dsp::mix`, that is "mix". It lasts until the scope ends. */
const char *mock_bare_name(const char *text);

/* In shared memory, so that a stage learns of a call in any case that was forked from it. */
atomic_bool *mock_new_flag(tine_site site);

/* A mock is judged in the teardown, but one that the body made fails the body. */
void mock_blame_phase(const struct mock *mock);

/* Extends the mocks that are in force to the objects that have been loaded since. */
void mock_cover_new_objects(void);

#endif
