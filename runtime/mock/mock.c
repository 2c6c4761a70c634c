#include "runtime/mock/mock.h"

#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/redirect.h"
#include "runtime/platform/thunks.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <tine.h>
#include <unistd.h>

enum {
    FLAGS_IN_A_PAGE = 4096,
    LONGEST_NAME = 256
};

/* A function that has been mocked in this process, whether or not it still is. */
struct mocked {
    char name[LONGEST_NAME];
    void *original;
    struct thunk *thunk;
    struct mock *latest; /* NULL while it is not mocked */
};

struct mock {
    struct mocked *function;
    tine_site site;
    enum tine_phase phase;
    void *replacement;
    bool is_optional;
    atomic_bool *was_called;
    size_t outer_calls;
    struct mock *outer; /* the mock of the same function that this one hides */
};

/* Where a thunk notes the calls that no mock wants. */
static atomic_bool unheeded;

/* In shared memory, so that a stage learns of a call in any case that was forked from it. */
static atomic_bool *new_flag(tine_site site) {
    static atomic_bool *page;
    static size_t used;
    static pid_t owner;
    if (owner != getpid() || used == FLAGS_IN_A_PAGE) {
        void *memory = mmap(NULL, FLAGS_IN_A_PAGE * sizeof *page, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            site_misuse(site, "cannot map memory: %s", strerror(errno));
        }
        page = memory;
        used = 0;
        owner = getpid();
    }
    return &page[used++];
}

/* Code may have read the function's address before it was mocked, or after. NULL for any name. */
static struct mocked *find(void *address, const char *name) {
    struct mocked *found = NULL;
    const struct thunk *thunk = NULL;
    for (size_t i = 0; (thunk = thunk_at(i)); i++) {
        struct mocked *function = thunk->owner;
        if (address == thunk_address(thunk)) {
            return function;
        }
        if (address == function->original &&
            (name ? text_equal(name, function->name) : !found || function->latest)) {
            found = function;
        }
    }
    return found;
}

/* Of `&dsp::mix`, that is "mix". */
static const char *last_identifier(const char *text) {
    size_t end = strlen(text);
    while (end > 0 && (text[end - 1] == ')' || text[end - 1] == ' ')) {
        end--;
    }
    size_t start = end;
    while (start > 0 && (isalnum((unsigned char)text[start - 1]) || text[start - 1] == '_')) {
        start--;
    }
    return scope_format("%.*s", (int)MIN(end - start, LONGEST_NAME - 1), text + start);
}

/* The writer of coverage counts is linked into a suite, and must get the real functions. */
static void lift_all(void) {
    struct thunk *thunk = NULL;
    for (size_t i = 0; (thunk = thunk_at(i)); i++) {
        thunk->was_called = &unheeded;
        thunk->target = thunk->owner->original;
    }
}

static struct mocked *enrol(tine_site site, const char *name, void *address) {
    struct mocked *function = find(address, name);
    if (function) {
        return function;
    }
    struct thunk *thunk = thunk_new();
    if (!thunk) {
        site_misuse(site, "one process can mock at most %d different functions", THUNK_COUNT);
    }
    function = memory_new(1, sizeof *function);
    *function = (struct mocked){.original = address, .thunk = thunk};
    memcpy(function->name, name, strlen(name));
    thunk->owner = function;
    coverage_before_writing(lift_all);
    return function;
}

/* Makes the thunk and the GOT agree with the latest mock. Returns how many slots lead to that. */
static size_t apply(const struct mocked *function) {
    const struct mock *mock = function->latest;
    function->thunk->was_called = mock ? mock->was_called : &unheeded;
    function->thunk->target = mock ? mock->replacement : function->original;

    void *thunk = thunk_address(function->thunk);
    struct redirection redirection = {.name = function->name,
                                      .from = mock ? function->original : thunk,
                                      .to = mock ? thunk : function->original};
    redirect(&redirection);
    if (redirection.error) {
        case_misuse("cannot redirect %s: %s", function->name, strerror(redirection.error));
    }
    return redirection.slots;
}

/* A mock is judged in the teardown, but one that the body made fails the body. */
static void blame_phase(const struct mock *mock) {
    if (mock->phase == TINE_BODY) {
        case_enter(TINE_BODY, "");
    }
}

/* A case that was cut short had no chance to make the call, though the mock may be why it failed.
 */
static void report_unused(const struct mock *mock) {
    bool is_excused = current.was_stopped || atomic_load(&slate->flags) & REPORT_UNSHAREABLE;
    blame_phase(mock);
    journal_add(&(struct entry){.kind = is_excused ? TINE_NOTE_TEXT : TINE_MISUSE,
                                .place = site_place(mock->site)},
                "%s was never called\n"
                "Either the code did not call %s, or the compiler inlined or replaced the call: "
                "build the code under test with -O0, or with -fno-inline -fno-builtin "
                "-fsemantic-interposition -U_FORTIFY_SOURCE. Calls inside libc, and inside a "
                "library linked with -Bsymbolic, cannot be caught. If no call is due, add "
                "`.optional = 1`.",
                site_call(mock->site), mock->function->name);
}

/* That an optional mock had no call means nothing where calls are known to go past it. */
static void report_if_bypassed(const struct mock *mock) {
    const char *bypass = redirect_find_bypass(mock->function->name, mock->function->original);
    if (!bypass || current.was_stopped) {
        return;
    }
    blame_phase(mock);
    journal_add(&(struct entry){.kind = TINE_MISUSE, .place = site_place(mock->site)},
                "%s had no call, but cannot catch them all\n%s", site_call(mock->site), bypass);
}

static void undo(void *context) {
    const struct mock *mock = context;
    mock->function->latest = mock->outer;
    apply(mock->function);
    mock->function->thunk->calls = mock->outer_calls;
    if (!mock->is_optional && !*mock->was_called) {
        report_unused(mock);
    } else if (!*mock->was_called) {
        report_if_bypassed(mock);
    }
}

void tine_mock(tine_site site, const char *name, tine_function function, tine_function replacement,
               struct tine_mock_options options) {
    int saved_errno = errno;
    if (!function || !replacement) {
        site_misuse(site, "it takes a function, and another to call in its place");
    }
    struct mocked *mocked = enrol(site, last_identifier(name), (void *)function);
    struct mock *mock = scope_alloc(sizeof *mock);
    *mock = (struct mock){.function = mocked,
                          .site = site,
                          .phase = current.phase,
                          .replacement = (void *)replacement,
                          .is_optional = options.optional,
                          .was_called = new_flag(site),
                          .outer_calls = atomic_exchange(&mocked->thunk->calls, 0),
                          .outer = mocked->latest};
    /* MOCK(f, f) only counts. Inside another mock of f, that names the thunk itself. */
    if (mock->replacement == thunk_address(mocked->thunk)) {
        mock->replacement = mocked->original;
    }
    mocked->latest = mock;
    tine_defer(undo, mock);
    if (apply(mocked) == 0) {
        *mock->was_called = true; /* one complaint is enough */
        site_misuse(site,
                    "no call to %s can be caught\n"
                    "It is static, inline or hidden, or the linker has bound its calls. Give it "
                    "external linkage and default visibility, and link without -Bsymbolic.",
                    mocked->name);
    }
    errno = saved_errno;
}

void mock_cover_new_objects(void) {
    const struct thunk *thunk = NULL;
    for (size_t i = 0; (thunk = thunk_at(i)); i++) {
        if (thunk->owner->latest) {
            apply(thunk->owner);
        }
    }
}

tine_function tine_mock_original(tine_function function) {
    const struct mocked *mocked = find((void *)function, NULL);
    return mocked ? (tine_function)mocked->original : function;
}

size_t tine_mock_calls(tine_site site, tine_function function) {
    const struct mocked *mocked = find((void *)function, NULL);
    if (!mocked || !mocked->latest) {
        site_misuse(site, "that function is not mocked");
    }
    return mocked->thunk->calls;
}
