/* What a sweep's driver (harness/sweep) and its attempts (runtime/sweep) say to each other.
 *
 * An *event* is any call of a wrapped function by the body. A *call* is an event that the sweep may
 * fail. Both count from 1. */
#ifndef RUNTIME_PROTOCOL_SWEEP_H
#define RUNTIME_PROTOCOL_SWEEP_H

#include <stdint.h>

enum {
    /* Up to here every call is tried. Of later ones, the 1st, 2nd, 4th... with each backtrace. */
    MOST_SWEPT_CALLS = 10000
};

/* How the finding of a descriptor that was left open begins. */
#define DESCRIPTOR_LEAK "a descriptor was left open"

/* The subject of the reason to skip a case that a sweep or --leaks could not check. */
#define UNCHECKED "unchecked"

enum call_family {
    FAMILY_ALLOCATIONS = 1 << 0,
    FAMILY_IO = 1 << 1
};

/* Each name stands for its variants too, such as open64, __read_chk and fputc_unlocked. */
#define SWEPT_FUNCTIONS(X)                      \
    X(malloc, FAMILY_ALLOCATIONS)               \
    X(calloc, FAMILY_ALLOCATIONS)               \
    X(realloc, FAMILY_ALLOCATIONS)              \
    X(reallocarray, FAMILY_ALLOCATIONS)         \
    X(aligned_alloc, FAMILY_ALLOCATIONS)        \
    X(memalign, FAMILY_ALLOCATIONS)             \
    X(posix_memalign, FAMILY_ALLOCATIONS)       \
    X(valloc, FAMILY_ALLOCATIONS)               \
    X(strdup, FAMILY_ALLOCATIONS)               \
    X(strndup, FAMILY_ALLOCATIONS)              \
    X(wcsdup, FAMILY_ALLOCATIONS)               \
    X(asprintf, FAMILY_ALLOCATIONS)             \
    X(vasprintf, FAMILY_ALLOCATIONS)            \
    X(open_memstream, FAMILY_ALLOCATIONS)       \
    X(new, FAMILY_ALLOCATIONS)                  \
    X(getline, FAMILY_ALLOCATIONS | FAMILY_IO)  \
    X(getdelim, FAMILY_ALLOCATIONS | FAMILY_IO) \
    X(open, FAMILY_IO)                          \
    X(openat, FAMILY_IO)                        \
    X(creat, FAMILY_IO)                         \
    X(mkstemp, FAMILY_IO)                       \
    X(opendir, FAMILY_IO)                       \
    X(fopen, FAMILY_IO)                         \
    X(fdopen, FAMILY_IO)                        \
    X(tmpfile, FAMILY_IO)                       \
    X(read, FAMILY_IO)                          \
    X(pread, FAMILY_IO)                         \
    X(readv, FAMILY_IO)                         \
    X(fread, FAMILY_IO)                         \
    X(fgets, FAMILY_IO)                         \
    X(fgetc, FAMILY_IO)                         \
    X(getc, FAMILY_IO)                          \
    X(fscanf, FAMILY_IO)                        \
    X(write, FAMILY_IO)                         \
    X(pwrite, FAMILY_IO)                        \
    X(writev, FAMILY_IO)                        \
    X(dprintf, FAMILY_IO)                       \
    X(fwrite, FAMILY_IO)                        \
    X(fputs, FAMILY_IO)                         \
    X(fputc, FAMILY_IO)                         \
    X(putc, FAMILY_IO)                          \
    X(fprintf, FAMILY_IO)                       \
    X(vfprintf, FAMILY_IO)                      \
    X(fflush, FAMILY_IO)                        \
    X(fsync, FAMILY_IO)                         \
    X(fdatasync, FAMILY_IO)                     \
    X(ftruncate, FAMILY_IO)                     \
    X(close, FAMILY_IO)                         \
    X(fclose, FAMILY_IO)                        \
    X(rename, FAMILY_IO)                        \
    X(renameat, FAMILY_IO)

#define SWEPT_ENUMERATOR(name, families) SWEPT_##name,
enum swept_function {
    SWEPT_FUNCTIONS(SWEPT_ENUMERATOR) SWEPT_NONE /* it is wrapped only for what it opens */
};

/* A bit for each enum swept_function. */
typedef uint64_t function_set;

static inline function_set function_set_of(enum swept_function function) {
    return (function_set)1 << function;
}

const char *swept_name(enum swept_function function);

/* The family's function of that name, or with NULL all of them. Empty if it has none. */
function_set swept_functions(enum call_family family, const char *name);

enum sweep_flags {
    SWEEP_RECORDS = 1 << 0,       /* answer with a RECORD_EVENT for each call that may be tried */
    SWEEP_IS_UNEXPECTED = 1 << 1, /* by the test: when recording, for other events too */
    SWEEP_KEEPS_FAILING = 1 << 2,
    /* The clean run of a test that does not expect failures may leave things behind already. */
    SWEEP_LOSES_MEMORY = 1 << 3,
    SWEEP_LEAVES_DESCRIPTORS = 1 << 4,
    /* These are only in the number of an answer, beside the two above. */
    SWEEP_FAILED_A_CALL = 1 << 5,
    SWEEP_TOOK_ANOTHER_PATH = 1 << 6,
    SWEEP_RECORD_IS_CUT = 1 << 7,
    /* An unexpected failure may seem to lose what the library has in fact returned to the test.
     * Seeing what it returns is dear, so only a run that has answered that it leaves something
     * behind is asked for again with this, and only then is that reported. */
    SWEEP_WATCHES_RETURN = 1 << 8
};

struct sweep_question {
    function_set allocations;
    function_set io;
    uint32_t flags;
    uint32_t failing_call; /* 0 for none */
    uint32_t path;         /* a hash of the calls up to that one, in the clean run; or 0 */

    /* If it is unexpected, only these events can leak: those from `first_blamed` until the failing
     * call, and `also_blamed`. */
    uint32_t first_blamed;
    uint32_t also_blamed;
    /* How many frames of the failing call lie above the test's own; UINT32_MAX if it has none. */
    uint32_t library_depth;
};

/* The bytes of an answer are messages of these types. */
enum sweep_record {
    /* A line as in a journal's entry, or "" for a frame of Tine's or of a mock that passes a call
     * on. Frames count from 0. */
    RECORD_FRAME,
    /* event, call or 0, path, function, hashes of the blocks that it took and gave, frames... */
    RECORD_EVENT,
    /* How many calls there were. */
    RECORD_TOTAL
};

#endif
