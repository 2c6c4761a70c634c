#include "harness/cache/examples.h"

#include "harness/cache/folder.h"
#include "harness/paths.h"
#include "runtime/protocol/choices.h"
#include "runtime/support/files.h"

#include <inttypes.h>
#include <unistd.h>

/* The number is the format's version. */
#define FOLDER "examples-1"

static const char *path_of(const struct settings *settings, const struct test_case *test) {
    uint64_t hash = hash_string(0, path_relative(settings->root, test->test->suite->path));
    hash = hash_string(hash_string(hash, test->test->groups), test->public.name);
    return cache_path(settings, arena_format(lasting, FOLDER "/%016" PRIx64, hash));
}

const char *examples_recall(const struct settings *settings, const struct test_case *test) {
    struct buffer text = {0};
    bool is_there = file_read(&text, path_of(settings, test), ANSWER_CAPACITY) == 0 &&
                    choices_are_code(buffer_string(&text));
    const char *code = is_there ? arena_string(lasting, text.bytes) : NULL;
    buffer_dispose(&text);
    return code;
}

void examples_remember(const struct settings *settings, const struct test_case *test,
                       const char *code) {
    if (!code) {
        (void)unlink(path_of(settings, test));
        return;
    }
    int lock = cache_lock(settings, cache_path(settings, FOLDER));
    if (lock >= 0) {
        (void)file_replace(path_of(settings, test), code, strlen(code));
        (void)close(lock);
    }
}
