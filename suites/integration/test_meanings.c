/* A call that could mean two things, or cannot work, is refused; each meaning has a form. */
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

#define AMBIGUOUS(suffix) "Write ASSERT_PTR_" suffix " for addresses, or ASSERT_STR_" suffix

/* clang-format off */
static const struct specimen specimens[] = {
    FAILS(orders_char_pointers, AMBIGUOUS("LE"), char b[8] = "ab"; ASSERT_LE(b + 2, b + 1);),
    FAILS(orders_in_an_expectation, "EXPECT_PTR_GT", char b[8] = "ab"; EXPECT_GT(b + 1, b);),
    PASSES(orders_addresses, char b[8] = "ba"; ASSERT_PTR_LT(b, b + 1); ASSERT_PTR_LE(b, b); ASSERT_PTR_NE(b, "ba");
           ASSERT_PTR_GT(b + 1, b); ASSERT_PTR_GE(b + 1, b); EXPECT_PTR_LT(b, b + 8); ASSERT_GT(b, NULL);),
    FAILS(addresses_out_of_order, "0x[0-9a-f]+ <= 0x[0-9a-f]+ is false", char b[8] = "ab"; ASSERT_PTR_LE(b + 2, b + 1);),
    FAILS(same_address, "0x[0-9a-f]+ != 0x", char b[8] = "ab"; ASSERT_PTR_NE(b, b);),
    PASSES(orders_texts, char b[8] = "ba"; ASSERT_STR_LT(b + 1, b); ASSERT_STR_LE(b, "ba"); ASSERT_STR_GT("\xe9", "z");
           ASSERT_STR_GE(b, ""); ASSERT_STR_NE(b, NULL); ASSERT_STR_EQ((char *)0, NULL);),
    FAILS(texts_out_of_order, "\"b\" < \"a\" is false", ASSERT_STR_LT("b", "a");),
    FAILS(null_has_no_order, "NULL < \"a\" is false", ASSERT_STR_LT((char *)0, "a");),
    FAILS(numbers_are_no_texts, "it takes strings", ASSERT_STR_EQ(1, 1);),
    FAILS(bytes_and_literal, AMBIGUOUS("NE"), unsigned char s[] = "x"; ASSERT_NE(s, "x");),
    FAILS(bytes_and_string, AMBIGUOUS("NE"), signed char s[] = "x", *p = s; const char *q = "x"; ASSERT_NE(q, p);),
    FAILS(bytes_and_cast_literal, AMBIGUOUS("NE"), unsigned char s[] = "x", *p = s; ASSERT_NE(p, (unsigned char *)"x");),
    FAILS(two_arrays, AMBIGUOUS("NE"), unsigned char s[] = "x", t[] = "x"; ASSERT_NE(s, t);),
    FAILS(wide_literal, AMBIGUOUS("NE"), wchar_t s[] = L"x", *p = s; ASSERT_NE(p, L"x");),
    PASSES(bytes_as_text, unsigned char s[] = "x", t[] = "x"; ASSERT_STR_EQ(s, "x"); ASSERT_STR_EQ(s, t); ASSERT_STR_NE(s, "y");),
    FAILS(bytes_with_the_same_text, "\"x\" != \"x\" is false", unsigned char s[] = "x", t[] = "x"; ASSERT_STR_NE(s, t);),
    PASSES(bytes_as_addresses, unsigned char s[4], *p = s + 1; ASSERT_NE(p, s); ASSERT_NE(s, NULL); ASSERT_LT(s, p); ASSERT_EQ(p, s + 1);),
    PASSES(unequal_evaluates_once, struct { int low : 3; } f = {1}; ASSERT_NE(f.low++, 2); ASSERT_EQ(f.low, 2); ASSERT_NE(1, sizeof "x");),
    FAILS(failed_map, "0xf+ != 0xf+ is false", char *p = MAP_FAILED; ASSERT_NE(p, MAP_FAILED);),
    FAILS(failed_map_as_char, "0xf+ != 0xf+ is false", char *p = MAP_FAILED; ASSERT_NE(p, (char *)-1);),
    FAILS(unreadable, "0x[0-9a-f]+ == 0x", char *p = guard(); ASSERT_EQ(p, (void *)&p);),
    PASSES(good_map, char *p = guard(); ASSERT_NE(p, MAP_FAILED); ASSERT_NE(p, (char *)-1); ASSERT_NE(p, NULL);),
    FAILS(text_beside_null, "\"no room\" == NULL", const char *error = "no room"; ASSERT_EQ(error, NULL);),
    FAILS(size_is_minus_one, "Cast one of them", size_t size = mbstowcs(NULL, "\xff", 0); ASSERT_NE(size, -1);),
    FAILS(unsigned_is_minus_one, "Cast one of them", volatile uid_t user = -1; ASSERT_NE(user, -1);),
    PASSES(signs_differ, size_t size = 3; uid_t user = 3; long wide = UINT32_MAX; ASSERT_NE(size, -1); ASSERT_NE(user, -1);
           ASSERT_NE(wide, -1); ASSERT_NE(user, wide + 4); ASSERT_LT(-1, SIZE_MAX);),
    FAILS((prints_a_nul, capture), "part at .2.", write(1, "ab", 3); ASSERT_EQ(tine_capture_read(capture).out, "ab");),
    FAILS(program_prints_a_nul, "part at .0.", ASSERT_STR_EQ(RUN_PROGRAM(WORDS("printf", "\\0oops"))->out, "");),
    FAILS(nul_in_a_match, "does not match", ASSERT_MATCHES(RUN_PROGRAM(WORDS("printf", "a\\0b"))->out, "^a$");),
    FAILS(nul_in_a_golden, "holds a NUL", ASSERT_GOLDEN(RUN_PROGRAM(WORDS("printf", "a\\0b"))->out, tine_write_file(tine_tmp_file("a"), "a"));),
    PASSES(nul_as_bytes, const char *out = RUN_PROGRAM(WORDS("printf", "a\\0b"))->out; ASSERT_MEM_EQ(out, "a\0b", 3); ASSERT_EQ(out + 2, "b");),

    FAILS(defers_a_local, "address of a local(.|\n)*tine_alloc", regex_t re; regcomp(&re, "a", 0); tine_defer(regfree, &re);),
    FAILS(defers_a_local_text, "address of a local", char path[] = "/nowhere"; tine_defer(unlink, path);),
    FAILS(defers_in_a_thread, "address of a local", pthread_t t; pthread_create(&t, NULL, defer_local, NULL); pthread_join(t, NULL);),
    PASSES(defers_what_lasts, regex_t *re = tine_alloc(sizeof *re); regcomp(re, "a", 0); tine_defer(regfree, re);
           static regex_t other; regcomp(&other, "a", 0); tine_defer(regfree, &other); tine_defer(strlen, getenv("PATH"));),
    PASSES(defers_a_descriptor, static int fd; tine_defer(require_closed, &fd); fd = tine_defer_close(dup(0));
           ASSERT_GE(fcntl(fd, F_GETFD), 0); ASSERT_EQ(tine_defer_close(-1), -1);),
};

TEST_SPECIMENS(specimens, .flags = "-pthread",
    .source = "#include <fcntl.h>\n#include <pthread.h>\n#include <regex.h>\n#include <sys/mman.h>\n" SOURCE(
    static void *guard(void) { return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
    static void *defer_local(void *unused) { char text[] = ""; tine_defer(strlen, text); return NULL; }
    static void require_closed(int *fd) { ASSERT_EQ(fcntl(*fd, F_GETFD), -1); }));
/* clang-format on */

TEST(test_half_floats_compare_by_value, project) {
    const char *source = SOURCE(
        static const _Float16 halves[] = {1.5, -0x1p-24, 65504, __builtin_nanf("")};
        TEST(test_holds) {
            ASSERT_EQ(halves[0], 1.5); ASSERT_NEAR(halves[0], 1.4, .abs = 0.2);
            ASSERT_ARRAY_EQ(halves, ((double[]){1.5, -0x1p-24, 65504}), 3);
        }
        TEST(test_fraction) { ASSERT_EQ(halves[0], 1); }
        TEST(test_nan) { ASSERT_ARRAY_EQ(halves, halves, 4); });
    project_build(project, "test_a.so", source, .compiler = "gcc");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    ASSERT_OUTPUT(run, "1.5 == 1 is false");
}

/* Each short name is an enumerator before <tine.h>, and is used after it. END_GROUP alone is
 * written without arguments, and so cannot be told from one. */
TEST(test_short_names_leave_constants_alone, project) {
    const struct run *names = project_shell(
        project, "echo '#include <tine/audio.h>' | cc -E -dM $(pkg-config --cflags tine-audio) - |"
                 "sed -nE 's/^#define TINE_([A-Z_]+).*/\\1/p' | sort >long;"
                 "echo '#include <tine/audio.h>' | cc -E -dM $(pkg-config --cflags tine-audio) - |"
                 "sed -nE 's/^#define ([A-Z_]+).*/\\1/p' | sort | comm -12 - long | grep -v "
                 "END_GROUP | paste -sd,");
    ASSERT_MATCHES(names->out, "ASSERT_EQ,.*FAIL,.*TEST");
    project_build(project, "test_a.so",
                  formatted("enum { %s };\n#include <tine/audio.h>\nint all[] = { %s };\n"
                            "TEST(test_a) { ASSERT_EQ(all[FAIL], FAIL); }\n",
                            names->out, names->out),
                  .packages = "tine-audio");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

/* A short name that quotes its arguments repeats the definition of its long twin. */
TEST(test_short_names_do_what_long_ones_do, project) {
    const struct run *run = project_shell(
        project,
        "echo '#include <tine/audio.h>' | cc -E -dM $(pkg-config --cflags tine-audio) - >all;"
        "grep -E '^#define [^T_].*TINE_|^#define TEST' all | grep -E '[^#]#[a-zA-Z_]' | sed 's/ / "
        "TINE_/' >short;"
        "test -s short && ! grep -vxFf all short");
    ASSERT_STATUS(run, 0);
}
