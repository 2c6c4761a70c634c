/* Leads the slots through which users' code reaches a function to a thunk, for good. Slots that
 * give out its address are led there as soon as they are loaded, so that an address that is stored
 * before the mock is made is that of the thunk too. */
#ifndef RUNTIME_MOCK_REDIRECT_H
#define RUNTIME_MOCK_REDIRECT_H

#include "runtime/platform/objects.h"
#include "runtime/platform/thunks.h"

/* A function that has a thunk. */
struct mocked {
    const char *name;   /* as C knows it; its symbol may have more round it, as `open64` has */
    const char *symbol; /* NULL if no slot has led to it */
    void *address;      /* by which users' code would know it */
    void *original;     /* what runs its own code */
    struct thunk *thunk;
    struct mock *latest; /* NULL while it is not mocked */
    bool takes_calls;    /* the slots that only serve calls are led to the thunk too */
    bool is_diverted;    /* at its entry */
    bool is_passed_on;   /* some mock has gone on to its own code */
};

/* Says that a function of this name may come to be mocked. */
void redirect_expect(const char *name);

/* Covers the objects that have been loaded since. Returns false if no mock is expected. */
bool redirect_cover(void);

/* Covers all slots of the function. NULL if no thunk is left. */
struct mocked *redirect_all(const char *name, void *address);

/* By its own address or that of its thunk; NULL if it has none. */
struct mocked *redirect_find(void *address);

/* Whether it holds users' code, and is not one of the system's libraries. */
bool redirect_is_own(const struct link_map *object);

/* Whether the object has a slot of the function's symbol that leads elsewhere. */
bool redirect_has_namesake(const struct link_map *object, const struct mocked *function);

#endif
