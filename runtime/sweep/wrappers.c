#include "runtime/sweep/wrappers.h"

#include "runtime/checkers/openings.h"
#include "runtime/platform/streams.h"
#include "runtime/platform/wrappable.h"
#include "runtime/sweep/sweep.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

struct arguments {
    word at[6]; /* from 1 */
};

void (*wrappers_throw_bad_alloc)(void);

/* One form of `new` calls another. */
static _Thread_local bool is_in_new __attribute__((tls_model("initial-exec")));

/* The functions that can stand in a sanitizer's backtrace are named as Tine's. */
static word tine_call_real(const struct wrapped *wrapped, const struct arguments *arguments) {
    const word *at = arguments->at;
    return wrapped->real(at[1], at[2], at[3], at[4], at[5]);
}

/* What a test prints is not its I/O, and realloc() to no size is free(). */
static bool can_fail(const struct wrapped *wrapped, struct arguments arguments) {
    const FILE *stream = (const FILE *)arguments.at[wrapped->stream];
    int descriptor = (int)arguments.at[wrapped->descriptor];
    bool frees = wrapped->resizes && arguments.at[1] != 0 && arguments.at[2] == 0;
    return stream != stdout && stream != stderr && descriptor != STDOUT_FILENO &&
           descriptor != STDERR_FILENO && !frees;
}

static word fail(const struct wrapped *wrapped, const struct arguments *arguments, int error) {
    FILE *stream = (FILE *)arguments->at[wrapped->stream];
    if (wrapped->failure == FAILS_AFTER_CLOSING) {
        if (stream) {
            stream_drop_buffer(stream);
        }
        tine_call_real(wrapped, arguments);
    } else if (stream) {
        stream_set_error(stream);
    }
    errno = error;
    if (wrapped->failure == FAILS_BY_THROWING) {
        wrappers_throw_bad_alloc();
    }
    if (wrapped->failure == FAILS_WITH_ERROR) {
        return error;
    }
    return wrapped->failure == FAILS_WITH_ZERO ? 0 : -1;
}

static void note_opened(const struct wrapped *wrapped, const struct arguments *arguments,
                        word result) {
    const char *name =
        wrapped->function == SWEPT_NONE ? wrapped->symbol : swept_name(wrapped->function);
    bool duplicates = (int)arguments->at[2] == F_DUPFD || (int)arguments->at[2] == F_DUPFD_CLOEXEC;
    if (wrapped->opens == OPENS_DESCRIPTOR || wrapped->opens == OPENS_IN_PLACE ||
        (wrapped->opens == OPENS_DUPLICATE && duplicates)) {
        openings_note((int)result, name);
    } else if (wrapped->opens == OPENS_STREAM && result) {
        openings_note(fileno((FILE *)result), name);
    } else if (wrapped->opens == OPENS_FOLDER && result) {
        openings_note(dirfd((DIR *)result), name);
    } else if (wrapped->opens == OPENS_PAIR && (int)result == 0) {
        const int *pair = (const int *)arguments->at[wrapped->pair];
        openings_note(pair[0], name);
        openings_note(pair[1], name);
    }
}

static __attribute__((noinline)) word tine_attend(const struct wrapped *wrapped,
                                                  struct arguments arguments, struct event event) {
    word taken = wrapped->resizes ? arguments.at[1] : 0;
    if (event.error) {
        sweep_note_failure(&event);
        sweep_record(&event, taken, 0);
        return fail(wrapped, &arguments, event.error);
    }
    bool is_lent = wrapped->opens == OPENS_IN_PLACE && openings_is_others((int)arguments.at[2]);
    is_in_new = wrapped->function == SWEPT_new;
    word result = tine_call_real(wrapped, &arguments);
    is_in_new = false;
    int error = errno;
    if (!is_lent) {
        note_opened(wrapped, &arguments, result);
    }
    sweep_record(&event, taken, result);
    errno = error;
    return result;
}

/* An ordinary call is a jump, so that a checker finds no frame of Tine's in an allocation. */
static word tine_intercept(word a, word b, word c, word d, word e, const struct wrapped *wrapped) {
    if (is_in_new) {
        return wrapped->real(a, b, c, d, e);
    }
    const struct arguments arguments = {{0, a, b, c, d, e}};
    struct event event = sweep_count(can_fail(wrapped, arguments) ? wrapped->function : SWEPT_NONE,
                                     wrapped->error, (uintptr_t)__builtin_return_address(0));
    if (event.error || event.is_recorded || wrapped->opens != OPENS_NOTHING ||
        wrapped->function == SWEPT_new) {
        return tine_attend(wrapped, arguments, event);
    }
    return wrapped->real(a, b, c, d, e);
}

#define DESCRIBE(name, swept, real_name, ...)                                    \
    static struct wrapped wrapped_##name = {.symbol = #name,                     \
                                            .real_symbol = #real_name,           \
                                            .wrapper = (void *)tine_wrap_##name, \
                                            .function = SWEPT_##swept,           \
                                            __VA_ARGS__};

#define WRAP(name, swept, ...)                                             \
    static struct wrapped wrapped_##name;                                  \
    static word tine_wrap_##name(word a, word b, word c, word d, word e) { \
        return tine_intercept(a, b, c, d, e, &wrapped_##name);             \
    }                                                                      \
    DESCRIBE(name, swept, name, __VA_ARGS__)

/* A va_list is passed by its address. */
#define WRAP_FORMATTER(name, parameters, ...)                       \
    static struct wrapped wrapped_##name;                           \
    static word tine_wrap_##name parameters {                       \
        va_list list;                                               \
        va_start(list, format);                                     \
        word result = tine_intercept(__VA_ARGS__, &wrapped_##name); \
        va_end(list);                                               \
        return result;                                              \
    }
#define WRAP_AFTER_ONE(name, ...)                                                  \
    WRAP_FORMATTER(name, (word a, word format, ...), a, format, (word)&list, 0, 0) \
    DESCRIBE(name, __VA_ARGS__)
#define WRAP_AFTER_TWO(name, ...)                                                          \
    WRAP_FORMATTER(name, (word a, word b, word format, ...), a, b, format, (word)&list, 0) \
    DESCRIBE(name, __VA_ARGS__)

WRAPPABLE(WRAP)
WRAPPABLE_FORMATTERS(WRAP_AFTER_ONE, WRAP_AFTER_TWO)

#define LIST_WRAPPED(name, ...) &wrapped_##name,
struct wrapped *const wrapped_functions[] = {
    WRAPPABLE(LIST_WRAPPED) WRAPPABLE_FORMATTERS(LIST_WRAPPED, LIST_WRAPPED) NULL};
