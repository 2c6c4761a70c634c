/* Sends the calls that users' code makes to one function somewhere else, by rewriting its GOT. */
#ifndef RUNTIME_MOCK_REDIRECT_H
#define RUNTIME_MOCK_REDIRECT_H

#include <stddef.h>

struct redirection {
    const char *name; /* as C knows it; its symbol may have more round it, as `open64` has */
    void *from;
    void *to;

    size_t slots; /* that lead to `to` afterwards */
    int error;    /* an errno, if one could not be written */
};

/* Rewrites every object but Tine's own and the language's runtime, which Tine itself relies on. */
void redirect(struct redirection *redirection);

/* Says how some calls to the function are known to escape redirect(), with the cure; else NULL. */
const char *redirect_find_bypass(const char *name, void *function);

#endif
