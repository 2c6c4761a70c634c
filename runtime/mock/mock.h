/* MOCK, on which STUB stands too. Its calls are in <tine/mock.h>. */
#ifndef RUNTIME_MOCK_MOCK_H
#define RUNTIME_MOCK_MOCK_H

#include "runtime/mock/redirect.h"

#include <tine/mock.h>
#include <tine/plugin.h>

struct mock {
    struct mocked *function;
    tine_site site;
    enum tine_phase phase;
    void *replacement;
    struct stub *stub; /* NULL for a MOCK */
    bool is_optional;
    bool is_inherited;       /* from a wide fixture, or from a program's `main` */
    size_t calls_due;        /* 0 for any number */
    atomic_size_t *calls;    /* in this case and its children, and in the fixtures above it */
    atomic_bool *was_called; /* in any process */
    size_t objects_reported;
    struct mock *outer; /* the mock of the same function that this one hides */
};

/* A mock takes calls from its start until the scope ends. `name` is as it was typed. */
struct mock *mock_new(tine_site site, const char *name, void *function, void *replacement);
void mock_start(struct mock *mock);

/* Where calls must go to reach `function`, which may be the very one that is mocked. */
void *mock_destination(const struct mock *mock, void *function);

/* How many calls it has had. The case fails if more can have gone past it. */
size_t mock_count_calls(tine_site site, struct mock *mock);

/* NULL if it is not mocked. */
struct mock *mock_latest(void *function);

/* Of `&dsp::mix`, that is "mix". It lasts until the scope ends. */
const char *mock_bare_name(const char *text);

/* A zeroed word that is shared with the processes that are forked from this one. */
void *mock_new_shared_word(void);

/* A mock is judged in the teardown, but one that the body made fails the body. */
void mock_blame_phase(const struct mock *mock);

/* Extends mocks, those in force and those expected, to the objects that have been loaded since. */
void mock_cover_new_objects(void);

/* Each order counts the calls of the mocks that it inherits by itself, and a test is judged by
 * them too. */
void mock_inherit(bool is_stage);
void mock_judge_inherited(void);

#endif
