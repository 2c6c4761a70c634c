#include "runtime/support/ctext.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"
#include "suites/unit/scratch.h"
#include "suites/unit/unit.h"

#include "runtime/platform/subprocess.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/stat.h>

static struct arena arena;
static struct buffer buffer;

struct example {
    const char *given;
    const char *expected;
};

START_TEST(arena_memory_is_zeroed_aligned_and_apart) {
    for (size_t size = 1; size < 4000000; size = size * 3 + 1) {
        char *bytes = arena_alloc(&arena, size);
        ck_assert_uint_eq((uintptr_t)bytes % alignof(max_align_t), 0);
        ck_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
        memset(bytes, 0xff, size);
    }
    arena_dispose(&arena);
    ck_assert_str_eq(arena_format(&arena, "%s-%d", "a", 1), "a-1");
}

START_TEST(lists_and_maps_keep_everything_as_they_grow) {
    LIST(const char *) keys = {0};
    struct map map = {0};
    ck_assert_ptr_null(map_get(&map, "0"));
    for (int i = 0; i < 1000; i++) {
        char *key = arena_format(&arena, "%d", i);
        LIST_ADD(&arena, &keys, key);
        map_set(&arena, &map, key, key);
    }
    for (int i = 0; i < 1000; i++) {
        ck_assert_ptr_eq(map_get(&map, arena_format(&arena, "%d", i)), keys.items[i]);
    }
    map_set(&arena, &map, "7", &map);
    ck_assert_ptr_eq(map_get(&map, "7"), &map);
    ck_assert_uint_eq(map.count, 1000);
    ck_assert_ptr_null(map_find(&map, "7", 2));
}

START_TEST(a_buffer_formats_text_of_any_length) {
    for (int width = 1; width < 300; width++) {
        buffer_consume(&buffer, buffer.size);
        buffer_format(&buffer, "%*s", width, "x");
        ck_assert_uint_eq(strlen(buffer_string(&buffer)), (size_t)width);
        ck_assert(buffer.bytes[width - 1] == 'x');
    }
    buffer_repeat(&buffer, 'y', 2);
    buffer_consume(&buffer, buffer.size - 3);
    ck_assert_str_eq(buffer_string(&buffer), "xyy");
}

static const struct example visible[] = {
    {"é音😀\t\n", "é音😀\t\n"},
    {"\033[31m\r\x7f", "\\x1b[31m\\x0d\\x7f"},
    {"\xc2\x9b", "\\xc2\\x9b"},
    {"\xc0\xaf", "\\xc0\\xaf"},
    {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
    {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
    {"cut \xe9\x9f", "cut \\xe9\\x9f"},
};

START_TEST(controls_and_broken_utf8_are_spelled_out) {
    text_add_visible(&buffer, visible[_i].given, strlen(visible[_i].given));
    ck_assert_str_eq(buffer_string(&buffer), visible[_i].expected);
}

static const struct example quoted[] = {{"a/b.so::c", "a/b.so::c"},
                                        {"", "''"},
                                        {"a[1]", "'a[1]'"},
                                        {"$(a) b", "'$(a) b'"},
                                        {"it's", "'it'\\''s'"}};

START_TEST(a_shell_word_is_quoted_when_it_must_be) {
    text_add_shell_word(&buffer, quoted[_i].given);
    ck_assert_str_eq(buffer_string(&buffer), quoted[_i].expected);
}

START_TEST(the_nearest_name_is_found) {
    struct nearest_name search = {.typed = "SOLW"};
    nearest_name_offer(&search, "integration");
    ck_assert(!nearest_name_is_close(&search));
    nearest_name_offer(&search, "slow");
    nearest_name_offer(&search, "serial");
    ck_assert_str_eq(search.best, "slow");
    ck_assert(nearest_name_is_close(&search));
}

static const struct example lists[] = {
    {"", ""},
    {" a , b(c, d), {e, [f, g]},", "<a><b(c, d)><{e, [f, g]}>"},
    {"\"a,\\\"(\", ',', '\\'', 1'000, b", "<\"a,\\\"(\"><','><'\\''><1'000><b>"},
    {"(a, b", "<(a, b>"},
};

START_TEST(c_lists_divide_at_their_own_commas) {
    struct span rest = span_of(lists[_i].given);
    for (struct span item; ctext_next_item(&item, &rest);) {
        buffer_format(&buffer, "<%.*s>", (int)item.size, item.start);
    }
    ck_assert_str_eq(buffer_string(&buffer), lists[_i].expected);
}

START_TEST(c_literals_and_brackets_are_unwrapped) {
    char value[64];
    ck_assert(ctext_unquote(value, span_of("\"a\\n\\x41\\101\\\"\" \"\\\\b\"")));
    ck_assert_str_eq(value, "a\nAA\"\\b");
    ck_assert(!ctext_unquote(value, span_of("\"a\" + 1")));

    struct span text = span_of("name ( a )");
    ck_assert(span_is(ctext_take_name(&text), "name"));
    ck_assert(ctext_unwrap(&text, '(') && span_is(text, "a"));
    text = span_of("(a) + (b)");
    ck_assert(!ctext_unwrap(&text, '('));
}

START_TEST(a_file_is_replaced_through_a_link_and_read_up_to_a_limit) {
    ck_assert_int_eq(file_replace("a/b/file", "old", 3), 0);
    ck_assert_int_eq(symlink("a/b/file", "link"), 0);
    ck_assert_int_eq(file_replace("link", "newer", 5), 0);
    ck_assert_int_eq(file_read(&buffer, "a/b/file", 5), 0);
    ck_assert_str_eq(buffer_string(&buffer), "newer");
    ck_assert(file_read(&buffer, "a/b/file", 4) < 0 && errno == EFBIG);
    ck_assert(file_replace("link/below", "", 0) < 0 && errno == ENOTDIR);
}

START_TEST(a_replaced_file_keeps_its_permissions) {
    static const mode_t modes[] = {0600, 0777};
    ck_assert_int_eq(file_replace("file", "", 0), 0);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        struct stat status;
        ck_assert_int_eq(chmod("file", modes[i]), 0);
        ck_assert_int_eq(file_replace("file", "new", 3), 0);
        ck_assert_int_eq(stat("file", &status), 0);
        ck_assert_uint_eq(status.st_mode & ALLPERMS, modes[i]);
    }
}

START_TEST(a_link_to_a_missing_file_and_the_longest_name_can_be_written) {
    ck_assert_int_eq(folder_make("a"), 0);
    ck_assert_int_eq(symlink("../b/file", "a/link"), 0);
    ck_assert_int_eq(file_replace("a/link", "", 0), 0);
    ck_assert_int_eq(access("b/file", F_OK), 0);
    ck_assert_int_eq(file_replace(arena_format(&arena, "a/%0*d", NAME_MAX, 0), "", 0), 0);
}

START_TEST(removing_a_tree_spares_what_its_links_lead_to) {
    ck_assert_int_eq(file_replace("kept/file", "", 0), 0);
    ck_assert_int_eq(file_replace("tree/locked/file", "", 0), 0);
    ck_assert_int_eq(symlink("../kept", "tree/link"), 0);
    ck_assert_int_eq(chmod("tree/locked", 0), 0);
    ck_assert_int_eq(tree_remove("tree"), 0);
    ck_assert_int_ne(access("tree", F_OK), 0);
    ck_assert_int_eq(access("kept/file", F_OK), 0);
}

START_TEST(a_program_is_found_as_exec_finds_it) {
    ck_assert_int_eq(folder_make("a/tool"), 0);
    ck_assert_int_eq(file_replace("b/tool", "", 0), 0);
    ck_assert_int_eq(file_replace("c/tool", "", 0), 0);
    ck_assert_int_eq(chmod("c/tool", S_IRWXU), 0);
    ck_assert_str_eq(subprocess_find(&arena, "tool", "a:b:c", NULL), "c/tool");
    ck_assert_str_eq(subprocess_find(&arena, "tool", "a:", "c"), "./tool");
    ck_assert_ptr_null(subprocess_find(&arena, "b/tool", "c", NULL));
    ck_assert_ptr_nonnull(subprocess_find(&arena, "sh", NULL, NULL));
}

static bool ask_shell(const char *script) {
    return subprocess_ask(&buffer, (const char *const[]){"sh", "-c", script, NULL});
}

START_TEST(only_the_output_of_a_program_that_succeeds_is_an_answer) {
    ck_assert(ask_shell("cat; echo noise >&2; printf %9999s x"));
    ck_assert_uint_eq(buffer.size, 9999);
    ck_assert(!ask_shell("echo half; exit 1"));
    ck_assert(!subprocess_ask(&buffer, (const char *const[]){"./absent", NULL}));
}

START_TEST(a_child_does_not_inherit_an_ignored_sigpipe) {
    void (*usual)(int) = signal(SIGPIPE, SIG_IGN);
    bool has_survived = ask_shell("kill -PIPE $$");
    signal(SIGPIPE, usual);
    ck_assert(!has_survived);
}

START_TEST(a_full_pipe_that_does_not_block_is_waited_for) {
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    ck_assert_int_eq(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);
    struct subprocess counter = {
        .words = (const char *const[]){"sh", "-c", "test $(wc -c) = 4000000", NULL},
        .streams = {ends[0], SUBPROCESS_OURS, SUBPROCESS_OURS},
    };
    pid_t pid = 0;
    ck_assert_int_eq(subprocess_start(&pid, &counter), 0);
    close(ends[0]);
    buffer_repeat(&buffer, 'x', 4000000);
    ck_assert_int_eq(file_write_all(ends[1], buffer.bytes, buffer.size), 0);
    close(ends[1]);
    ck_assert(subprocess_succeeds(pid));
}

Suite *unit_suite(void) {
    TCase *memory = tcase_create("memory and text");
    tcase_add_test(memory, arena_memory_is_zeroed_aligned_and_apart);
    tcase_add_test(memory, lists_and_maps_keep_everything_as_they_grow);
    tcase_add_test(memory, a_buffer_formats_text_of_any_length);
    tcase_add_loop_test(memory, controls_and_broken_utf8_are_spelled_out, 0, COUNT_OF(visible));
    tcase_add_loop_test(memory, a_shell_word_is_quoted_when_it_must_be, 0, COUNT_OF(quoted));
    tcase_add_test(memory, the_nearest_name_is_found);
    tcase_add_loop_test(memory, c_lists_divide_at_their_own_commas, 0, COUNT_OF(lists));
    tcase_add_test(memory, c_literals_and_brackets_are_unwrapped);

    TCase *files = tcase_create("files");
    tcase_add_checked_fixture(files, scratch_enter, scratch_remove);
    tcase_add_test(files, a_file_is_replaced_through_a_link_and_read_up_to_a_limit);
    tcase_add_test(files, a_replaced_file_keeps_its_permissions);
    tcase_add_test(files, a_link_to_a_missing_file_and_the_longest_name_can_be_written);
    tcase_add_test(files, a_full_pipe_that_does_not_block_is_waited_for);
    tcase_add_test(files, removing_a_tree_spares_what_its_links_lead_to);
    tcase_add_test(files, a_program_is_found_as_exec_finds_it);
    tcase_add_test(files, only_the_output_of_a_program_that_succeeds_is_an_answer);
    tcase_add_test(files, a_child_does_not_inherit_an_ignored_sigpipe);

    Suite *suite = suite_create("support");
    suite_add_tcase(suite, memory);
    suite_add_tcase(suite, files);
    return suite;
}
