#include "runtime/mock/mock.h"

#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/locals.h"
#include "runtime/mock/reliance.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <tine.h>
#include <unistd.h>

enum {
    WORDS_IN_A_PAGE = 512
};

static bool is_for_stage;
static size_t slate_words_used;

static void *map_shared_word(void) {
    static atomic_size_t *page;
    static size_t used;
    static pid_t owner;
    if (owner != getpid() || used == WORDS_IN_A_PAGE) {
        page = memory_map(WORDS_IN_A_PAGE * sizeof *page, MAP_SHARED);
        if (!page) {
            memory_exhausted();
        }
        used = 0;
        owner = getpid();
    }
    return &page[used++];
}

/* The slate takes no system call, so the case can be rewound. A stage's children have other slates,
 * and a case's child would take the words that its parent takes next. */
void *mock_new_shared_word(void) {
    if (is_for_stage || slate_words_used == SLATE_WORDS || !case_is_own_process()) {
        return map_shared_word();
    }
    atomic_size_t *word = &slate->words[slate_words_used++];
    *word = 0;
    return word;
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
    return scope_format("%.*s", (int)(end - start), text + start);
}

/* `mock` may be NULL. */
static void aim(const struct mocked *function, const struct mock *mock) {
    if (mock) {
        function->thunk->was_called = mock->was_called;
    }
    function->thunk->calls = mock ? mock->calls : NULL;
    function->thunk->target = mock ? mock->replacement : function->original;
}

/* The writer of coverage counts is linked into a suite, and must get the real functions. */
static void lift_all(void) {
    for (size_t i = 0; thunk_at(i); i++) {
        aim(thunk_at(i)->owner, NULL);
    }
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

/* A stub refuses a call too many at once, unless the calls were made in several processes. */
static void judge_count(struct mock *mock, bool was_called) {
    bool relies_on_none = mock->is_optional && !was_called;
    if (current.was_stopped || (!relies_on_none && mock->calls_due == 0)) {
        return;
    }
    enum tine_phase phase = current.phase;
    const char *subject = current.subject;
    mock_blame_phase(mock);
    reliance_report(mock, relies_on_none ? NULL : mock->site);
    if (*mock->calls > mock->calls_due) {
        tine_report(mock->site, "%s has values for %zu calls, but had %zu", mock->function->name,
                    mock->calls_due, (size_t)*mock->calls);
    }
    case_enter(phase, subject);
}

static void undo(void *context) {
    struct mock *mock = context;
    mock->function->latest = mock->outer;
    aim(mock->function, mock->outer);
    if (!mock->is_optional && !*mock->was_called) {
        report_unused(mock);
    } else {
        judge_count(mock, *mock->was_called);
    }
}

/* MOCK(f, f) only counts. */
void *mock_destination(const struct mock *mock, void *function) {
    return redirect_find(function) == mock->function
               ? (void *)tine_mock_original((tine_function)function)
               : function;
}

struct mock *mock_new(tine_site site, const char *name, void *function, void *replacement) {
    if (!function || !replacement) {
        site_misuse(site, "it takes a function, and another to call in its place");
    }
    struct mocked *mocked = redirect_all(mock_bare_name(name), function);
    if (!mocked) {
        site_misuse(site, "a suite and its conftests can mock at most %d different functions",
                    THUNK_COUNT);
    }
    reliance_note_objects();
    coverage_before_writing(lift_all);
    if (!mocked->is_diverted) {
        locals_divert(site, mocked);
    }
    if (!mocked->symbol && !mocked->is_diverted) {
        site_misuse(site,
                    "no call to %s can be caught\n"
                    "It is static, inline or hidden, or the linker has bound its calls. Compile it "
                    "into the suite with -O0 -g; or give it external linkage and default "
                    "visibility, and link without -Bsymbolic.",
                    mocked->name);
    }
    struct mock *mock = scope_alloc(sizeof *mock);
    *mock = (struct mock){.function = mocked,
                          .site = site,
                          .phase = current.phase,
                          .calls = mock_new_shared_word(),
                          .was_called = mock_new_shared_word()};
    mock->replacement = mock_destination(mock, replacement);
    return mock;
}

void mock_start(struct mock *mock) {
    mock->outer = mock->function->latest;
    mock->function->latest = mock;
    tine_defer(undo, mock);
    aim(mock->function, mock);
    if (mock->is_optional && !case_is_own_process()) {
        reliance_report(mock, mock->site); /* a child has no teardown */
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
    const struct mocked *mocked = redirect_find(function);
    return mocked ? mocked->latest : NULL;
}

void mock_cover_new_objects(void) {
    if (redirect_cover()) {
        reliance_note_objects();
    }
}

void mock_inherit(bool is_stage) {
    if (is_for_stage != is_stage) { /* a case pays for each page that it writes */
        is_for_stage = is_stage;
    }
    for (size_t i = 0; thunk_at(i); i++) {
        struct mock *mock = thunk_at(i)->owner->latest;
        if (mock) {
            atomic_size_t *calls = mock_new_shared_word();
            *calls = *mock->calls;
            mock->calls = calls;
            mock->is_inherited = true;
            mock->objects_reported = 0;
            aim(mock->function, mock);
        }
    }
}

/* The fixture's own process has not loaded all that this one has. */
void mock_judge_inherited(void) {
    for (size_t i = 0; thunk_at(i); i++) {
        for (struct mock *mock = thunk_at(i)->owner->latest; mock; mock = mock->outer) {
            if (mock->is_inherited) {
                judge_count(mock, *mock->calls > 0);
            }
        }
    }
}

tine_function tine_mock_original(tine_function function) {
    struct mocked *mocked = redirect_find((void *)function);
    if (!mocked) {
        return function;
    }
    if (!mocked->is_passed_on && mocked->latest) {
        mocked->latest->objects_reported = 0;
    }
    mocked->is_passed_on = true;
    return (tine_function)mocked->original;
}

size_t mock_count_calls(tine_site site, struct mock *mock) {
    reliance_report(mock, site);
    return *mock->calls;
}

size_t tine_mock_calls(tine_site site, tine_function function) {
    struct mock *mock = mock_latest((void *)function);
    if (!mock) {
        site_misuse(site, "that function is not mocked");
    }
    return mock_count_calls(site, mock);
}
