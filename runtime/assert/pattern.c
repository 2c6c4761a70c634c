#include "runtime/assert/pattern.h"

#include "runtime/assert/draft.h"
#include "runtime/assert/printed.h"
#include "runtime/assert/site.h"
#include "runtime/support/regex.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <tine.h>

enum {
    LONGEST_SHOWN = 200
};

/* Compiling costs far more than matching, and a loop uses one expression many times. */
static struct {
    pthread_mutex_t lock;
    char *source; /* NULL if nothing is compiled */
    size_t character_size;
    regex_t compiled;
} latest = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool compile(struct regex_problem *problem, const char *regex) {
    if (latest.source && text_equal(latest.source, regex) && latest.character_size == MB_CUR_MAX) {
        return true;
    }
    if (latest.source) {
        regfree(&latest.compiled);
        free(latest.source);
        latest.source = NULL;
    }
    bool is_valid = regex_compile(&latest.compiled, problem, regex);
    if (is_valid) {
        size_t size = strlen(regex);
        latest.source = memcpy(memory_new(size + 1, 1), regex, size);
        latest.character_size = MB_CUR_MAX;
    }
    return is_valid;
}

bool pattern_finds(tine_site site, const char *regex, struct span text) {
    if (!regex) {
        site_misuse(site, "the regular expression is NULL; \"\" matches any text");
    }
    if (text.size > INT_MAX) {
        site_misuse(site, "a regular expression can search at most 2 GiB");
    }
    pthread_mutex_lock(&latest.lock);
    struct regex_problem problem;
    bool is_valid = compile(&problem, regex);
    bool is_found = is_valid && regex_finds(&latest.compiled, text.start, text.size);
    pthread_mutex_unlock(&latest.lock);
    if (!is_valid) {
        site_misuse(site, "malformed regular expression \"%s\": %s", regex, problem.text);
    }
    return is_found;
}

void pattern_check(tine_site site, const char *regex) {
    pattern_finds(site, regex, span_of(""));
}

static __attribute__((noinline)) int explain(tine_site site, const char *text, const char *regex) {
    struct draft draft;
    draft_begin(&draft);
    if (!text) {
        draft_add(&draft, "NULL does not match \"%s\"", regex);
    } else if (strlen(text) <= LONGEST_SHOWN) {
        draft_add_quoted(&draft, span_of(text), LONGEST_SHOWN);
        draft_add(&draft, " does not match \"%s\"", regex);
    } else {
        draft_add(&draft, "the text does not match \"%s\"", regex);
        draft_add_block(&draft, "the text", span_of(text));
    }
    return tine_check(site, false, "%s", draft.text);
}

int tine_matches(tine_site site, const char *text, const char *regex) {
    tine_count_assertion();
    size_t size = printed_size_with_nuls(text);
    bool is_found = pattern_finds(site, regex,
                                  size > 0 ? (struct span){text, size} : span_of(text ? text : ""));
    return (text && is_found) || explain(site, text, regex);
}
