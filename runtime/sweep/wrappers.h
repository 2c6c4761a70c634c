/* Wrappers stand between users' code and the functions that a sweep can fail or that open
 * descriptors. They are put in place as a module is loaded, before it can copy an address. */
#ifndef RUNTIME_SWEEP_WRAPPERS_H
#define RUNTIME_SWEEP_WRAPPERS_H

#include "runtime/protocol/sweep.h"

#include <stdbool.h>
#include <stddef.h>

typedef intptr_t word;
typedef word wrapped_function(word, word, word, word, word);

enum failure {
    FAILS_WITH_ZERO,
    FAILS_WITH_MINUS_ONE,
    FAILS_WITH_ERROR, /* as its result */
    FAILS_BY_THROWING,
    FAILS_AFTER_CLOSING
};

enum opening {
    OPENS_NOTHING,
    OPENS_DESCRIPTOR,
    OPENS_DUPLICATE, /* if that is the command in its second argument */
    OPENS_IN_PLACE,  /* under the number in its second argument */
    OPENS_STREAM,
    OPENS_FOLDER,
    OPENS_PAIR
};

struct wrapped {
    const char *symbol;
    const char *real_symbol;
    void *wrapper;
    enum swept_function function;
    enum failure failure;
    int error; /* as I/O; as an allocation it fails with ENOMEM */
    enum opening opens;
    /* Which argument is such a thing, from 1; or 0. */
    uint8_t descriptor;
    uint8_t stream;
    uint8_t pair;
    bool resizes; /* the block that is its first argument */
    wrapped_function *real;
};

/* Ends with NULL. */
extern struct wrapped *const wrapped_functions[];

/* NULL until C++ is loaded. */
extern void (*wrappers_throw_bad_alloc)(void);

#endif
