#include "plugins/googletest/flags.h"

#include "plugins/googletest/abi.h"
#include "runtime/platform/descriptors.h"
#include "runtime/support/files.h"

#include <stdio.h>
#include <string.h>
#include <tine/adapter.h>
#include <unistd.h>

static void set_flag(const char *flag) {
    const char *parser = tine_adapter_find(PARSE_FLAGS, NULL) ? PARSE_FLAGS : PARSE_FLAGS_TEMPLATE;
    const char *words[] = {"", flag, NULL};
    int count = 2;
    ((void (*)(int *, const char **))tine_adapter_suspend(parser))(&count, words);
    if (count != 1) {
        tine_adapter_give_up("it does not take googletest's usual flags");
    }
}

static void print_listing(struct buffer *out, struct runner runner) {
    int file = descriptor_open_memory("listing");
    int usual = dup(STDOUT_FILENO);
    if (file < 0 || usual < 0 || fflush(stdout) != 0 || dup2(file, STDOUT_FILENO) < 0) {
        tine_adapter_give_up("its output cannot be gathered");
    }
    set_flag("--gtest_list_tests");
    int status = runner.run(runner.unit_test);
    set_flag("--gtest_list_tests=0");
    if (fflush(stdout) != 0 || dup2(usual, STDOUT_FILENO) < 0 || status != 0 ||
        file_read(out, descriptor_path(file).text, SIZE_MAX) != 0) {
        tine_adapter_give_up("it does not list them");
    }
    close(usual);
    close(file);
}

/* "Prefix/Suite/0" and "Name/1" are run by Suite_Name_Test::TestBody(). */
static const char *function_of(struct arena *arena, const char *suite, const char *name) {
    const char *slash = strchr(suite, '/');
    bool has_prefix = slash && !strchr("0123456789", slash[1]);
    suite = has_prefix ? slash + 1 : suite;
    return arena_format(arena, "%.*s_%.*s_Test::TestBody", (int)strcspn(suite, "/"), suite,
                        (int)strcspn(name, "/"), name);
}

static void require_one_round_in_order(void) {
    const int32_t *rounds = tine_adapter_find(REPEAT_FLAG, NULL);
    const bool *shuffles = tine_adapter_find(SHUFFLE_FLAG, NULL);
    if (!rounds || *rounds != 1 || !shuffles || *shuffles) {
        tine_adapter_give_up("it repeats or shuffles them; use Tine's --repeat or --shuffle");
    }
}

/* A line is "Suite." or "  Name", and may end in a remark. */
test_list flags_list(struct arena *arena, struct runner runner) {
    require_one_round_in_order();
    struct buffer listing = {0};
    print_listing(&listing, runner);
    char *rest = arena_take(arena, &listing);
    test_list tests = {0};
    const char *suite = NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *remark = strstr(line, "  # ");
        if (remark) {
            *remark = '\0';
        }
        size_t size = strlen(line);
        if (suite && *line == ' ') {
            const char *name = line + strspn(line, " ");
            LIST_ADD(arena, &tests, {suite, name, function_of(arena, suite, name)});
        } else if (size > 0 && line[size - 1] == '.') {
            line[size - 1] = '\0';
            suite = line;
        }
    }
    return tests;
}

void flags_select(const test_list *tests, const size_t *indexes, size_t count) {
    if (count == tests->count) {
        return;
    }
    struct buffer filter = {0};
    buffer_add_string(&filter, "--gtest_filter=");
    for (size_t i = 0; i < count; i++) {
        const struct test *test = &tests->items[indexes[i]];
        buffer_format(&filter, "%s.%s:", test->suite, test->name);
    }
    set_flag(buffer_string(&filter));
    buffer_dispose(&filter);
}
