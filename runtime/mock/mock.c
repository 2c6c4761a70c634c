#include "runtime/mock/mock.h"

#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/locals.h"
#include "runtime/mock/redirect.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <tine.h>
#include <unistd.h>

enum {
    FLAGS_IN_A_PAGE = 4096
};

/* Where a thunk notes the calls that no mock wants. */
static atomic_bool unheeded;

atomic_bool *mock_new_flag(tine_site site) {
    static atomic_bool *page;
    static size_t used;
    static pid_t owner;
    if (owner != getpid() || used == FLAGS_IN_A_PAGE) {
        page = memory_map(FLAGS_IN_A_PAGE * sizeof *page, MAP_SHARED);
        if (!page) {
            site_misuse(site, "cannot map memory: %s", strerror(errno));
        }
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
        if (address == function->address &&
            (name ? text_equal(name, function->name) : !found || function->latest)) {
            found = function;
        }
    }
    return found;
}

const char *mock_bare_name(const char *text) {
    size_t end = strlen(text);
    while (end > 0 && (text[end - 1] == ')' || text[end - 1] == ' ')) {
        end--;
    }
    size_t start = end;
    while (start > 0 && (isalnum((unsigned char)text[start - 1]) || text[start - 1] == '_')) {
        start--;
    }
    return scope_format("%.*s", (int)MIN(end - start, LONGEST_MOCKED_NAME - 1), text + start);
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
    *function = (struct mocked){.address = address, .original = address, .thunk = thunk};
    memcpy(function->name, name, strlen(name));
    thunk->owner = function;
    thunk->was_called = &unheeded;
    coverage_before_writing(lift_all);
    return function;
}

static bool is_diverted(const struct mocked *function) {
    return function->original != function->address;
}

/* Makes the thunk and the GOT agree with the latest mock. Returns how many slots lead to that. */
static size_t apply(const struct mocked *function) {
    const struct mock *mock = function->latest;
    function->thunk->was_called = mock ? mock->was_called : &unheeded;
    function->thunk->target = mock ? mock->replacement : function->original;

    void *thunk = thunk_address(function->thunk);
    struct redirection redirection = {.name = function->name,
                                      .from = mock ? function->address : thunk,
                                      .to = mock ? thunk : function->address};
    redirect(&redirection);
    if (redirection.error) {
        case_misuse("cannot redirect %s: %s", function->name, strerror(redirection.error));
    }
    return redirection.slots;
}

void mock_blame_phase(const struct mock *mock) {
    if (mock->phase == TINE_BODY) {
        case_enter(TINE_BODY, "");
    }
}

/* A case that was cut short had no chance to make the call, though the mock may be why it failed.
 */
static void report_unused(const struct mock *mock) {
    bool is_excused = current.was_stopped || atomic_load(&slate->flags) & REPORT_UNSHAREABLE;
    mock_blame_phase(mock);
    journal_add(&(struct entry){.kind = is_excused ? TINE_NOTE_TEXT : TINE_MISUSE,
                                .place = site_place(mock->site)},
                "%s was never called\n"
                "Either the code did not call %s, or the compiler inlined or replaced the call: "
                "build the code under test with -O0, or with -fno-inline -fno-builtin "
                "-fsemantic-interposition -U_FORTIFY_SOURCE. Calls inside libc, and inside a "
                "library linked with -Bsymbolic, cannot be caught. If no call is due, add "
                "`%s`.",
                site_call(mock->site), mock->function->name,
                mock->stub ? "optional" : ".optional = 1");
}

/* That an optional mock had no call means nothing where calls are known to go past it. */
static void report_if_bypassed(const struct mock *mock) {
    const char *bypass = redirect_find_bypass(mock->function->name, mock->function->address);
    bypass = bypass ? bypass : locals_find_bypass(mock->function);
    if (!bypass || is_diverted(mock->function) || current.was_stopped) {
        return;
    }
    mock_blame_phase(mock);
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

/* MOCK(f, f) only counts. Inside another mock of f, that names the thunk itself. */
void *mock_destination(const struct mock *mock, void *function) {
    const struct mocked *mocked = mock->function;
    bool is_itself = function == mocked->address || function == thunk_address(mocked->thunk);
    return is_itself ? mocked->original : function;
}

struct mock *mock_new(tine_site site, const char *name, void *function, void *replacement) {
    if (!function || !replacement) {
        site_misuse(site, "it takes a function, and another to call in its place");
    }
    struct mocked *mocked = enrol(site, mock_bare_name(name), function);
    if (!is_diverted(mocked)) {
        locals_divert(site, mocked);
    }
    struct mock *mock = scope_alloc(sizeof *mock);
    *mock = (struct mock){.function = mocked,
                          .site = site,
                          .phase = current.phase,
                          .was_called = mock_new_flag(site)};
    mock->replacement = mock_destination(mock, replacement);
    return mock;
}

void mock_start(struct mock *mock) {
    struct mocked *mocked = mock->function;
    mock->outer_calls = atomic_exchange(&mocked->thunk->calls, 0);
    mock->outer = mocked->latest;
    mocked->latest = mock;
    tine_defer(undo, mock);
    if (apply(mocked) == 0 && !is_diverted(mocked)) {
        *mock->was_called = true; /* one complaint is enough */
        site_misuse(mock->site,
                    "no call to %s can be caught\n"
                    "It is static, inline or hidden, or the linker has bound its calls. Compile it "
                    "into the suite with -O0 -g; or give it external linkage and default "
                    "visibility, and link without -Bsymbolic.",
                    mocked->name);
    }
}

void tine_mock(tine_site site, const char *name, tine_function function, tine_function replacement,
               struct tine_mock_options options) {
    int saved_errno = errno;
    struct mock *mock = mock_new(site, name, (void *)function, (void *)replacement);
    mock->is_optional = options.optional;
    mock_start(mock);
    errno = saved_errno;
}

struct mock *mock_latest(void *function) {
    const struct mocked *mocked = find(function, NULL);
    return mocked ? mocked->latest : NULL;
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

void mock_require_all_calls(tine_site site, const struct mock *mock) {
    const char *bypass = is_diverted(mock->function) ? NULL : locals_find_miscount(mock->function);
    if (bypass) {
        site_misuse(site, "not every call to %s can be counted\n%s", mock->function->name, bypass);
    }
    /* The flag of a fixture's mock may have been set by another case. */
    if (mock->phase == TINE_BODY && *mock->was_called && mock->function->thunk->calls == 0) {
        site_misuse(site, "a forked child has called %s, and its calls cannot be counted here",
                    mock->function->name);
    }
}

size_t tine_mock_calls(tine_site site, tine_function function) {
    const struct mock *mock = mock_latest((void *)function);
    if (!mock) {
        site_misuse(site, "that function is not mocked");
    }
    mock_require_all_calls(site, mock);
    return mock->function->thunk->calls;
}
