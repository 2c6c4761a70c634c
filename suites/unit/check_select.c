#include "harness/collect/model.h"
#include "harness/select/select.h"
#include "runtime/support/text.h"
#include "suites/unit/unit.h"

static const struct tine_marker_argument device_arguments[] = {
    {"kind", "gpu", true},   {"id", "0x10u", false},   {"on", "true", false},
    {"rate", "2.0f", false}, {"owner", "NULL", false}, {"text", "1", true}};
static const struct tine_marker device = {
    "device", device_arguments, COUNT_OF(device_arguments), {0}};
static const struct tine_marker other_device = {
    "device", &(struct tine_marker_argument){"id", "-2", false}, 1, {0}};
static const struct tine_marker slow = {.name = "slow"};
static const struct tine_marker level_2 = {
    "level", &(struct tine_marker_argument){NULL, "2", false}, 1, {0}};
static const struct tine_marker level_5 = {
    "level", &(struct tine_marker_argument){NULL, "5", false}, 1, {0}};

#define MARKED(...)                                              \
    .markers = (const struct tine_marker *const[]){__VA_ARGS__}, \
    .marker_count = COUNT_OF(((const struct tine_marker *[]){__VA_ARGS__}))
#define CASE(path, groups, last) .id = path "::" groups last, .suite = (path), .name = (last)

/* The tests name these by their index. */
static const struct tine_case cases[] = {
    {CASE("io/test_wav.so", "", "test_read")},
    {CASE("io/test_wav.so", "", "test_read_all"), MARKED(&slow)},
    {CASE("io/test_wav.so", "Header::", "test_size[a/b]"), MARKED(&level_2, &level_5)},
    {CASE("io/test_wav.so", "Header::", "test_size[Été]"), MARKED(&level_5, &slow)},
    {CASE("io2/test_ring.so", "", "test_read"), MARKED(&device)},
    {CASE("io2/test_ring.so", "", "test_wrap[x::y]"), MARKED(&other_device, &device)},
};

static struct settings plain(void) {
    return (struct settings){.folder = "/nowhere",
                             .marker_expression = "",
                             .keyword_expression = "",
                             .level = HIGHEST_LEVEL,
                             .limit = SIZE_MAX,
                             .shard = {1, 1}};
}

static struct tine_run run_of(const struct tine_case *all, size_t count) {
    struct tine_run run = {.cases = arena_alloc(lasting, count * sizeof *run.cases),
                           .case_count = count};
    static const struct test own_test;
    struct test_case *made = arena_alloc(lasting, count * sizeof *made);
    for (size_t i = 0; i < count; i++) {
        made[i] = (struct test_case){all[i], &own_test, .ordinal = i};
        run.cases[i] = &made[i].public;
    }
    return run;
}

static const char *selected(struct settings settings) {
    struct tine_run run = run_of(cases, COUNT_OF(cases));
    selector_apply(selector_new(&settings), &run);
    char *indices = arena_alloc(lasting, run.case_count + 1);
    for (size_t i = 0; i < run.case_count; i++) {
        indices[i] = (char)('0' + case_from_public(run.cases[i])->ordinal);
    }
    return indices;
}

struct example {
    const char *given;
    const char *kept;
};

static const struct example by_marker[] = {
    {"slow", "13"},
    {"not slow", "0245"},
    {"slo", ""},
    {"device(kind='gpu')", "45"},
    {"device(id=16, rate=2, on=True, owner=None)", "45"},
    {"device(id=016)", "45"},
    {"device(on=1)", "45"},
    {"device(id=-2)", "5"},
    {"device(id=-2, kind='gpu')", ""},
    {"device(text=1) or device(id='0x10u') or device(owner=0) or device(absent=None)", ""},
};

START_TEST(markers_match_by_name_and_arguments) {
    struct settings settings = plain();
    settings.marker_expression = by_marker[_i].given;
    ck_assert_str_eq(selected(settings), by_marker[_i].kept);
}

static const struct example by_keyword[] = {
    {"READ", "014"},      {"wav.so and not header", "01"},
    {"io2", "45"},        {"slo", "13"},
    {"a/b", "2"},         {"éTÉ", "3"},
    {"x::y", "5"},        {"io/test", ""},
    {"Header::test", ""}, {"test_size[", "23"},
};

START_TEST(keywords_match_within_a_part_of_the_id) {
    struct settings settings = plain();
    settings.keyword_expression = by_keyword[_i].given;
    ck_assert_str_eq(selected(settings), by_keyword[_i].kept);
}

static const struct example by_deselection[] = {
    {"io", "45"},
    {"./io2/../io/", "45"},
    {"/nowhere/io2/test_ring.so", "0123"},
    {"io/test_wav.so::test_read", "12345"},
    {"io/test_wav.so::Header", "0145"},
    {"io/test_wav.so::Header::", "0145"},
    {"io/test_wav.so::Header::test_size", "0145"},
    {"io/test_wav.so::Header::test_size[a/b]", "01345"},
};

START_TEST(deselection_drops_whole_parts_only) {
    struct settings settings = plain();
    LIST_ADD(lasting, &settings.deselected, by_deselection[_i].given);
    ck_assert_str_eq(selected(settings), by_deselection[_i].kept);
}

START_TEST(the_nearest_level_counts) {
    struct settings settings = plain();
    settings.level = 1;
    ck_assert_str_eq(selected(settings), "0145");
    settings.level = 2;
    ck_assert_str_eq(selected(settings), "01245");
}

START_TEST(filters_come_first_then_the_limit_then_the_shard) {
    struct settings settings = plain();
    settings.marker_expression = "not slow";
    settings.limit = 3;
    ck_assert_str_eq(selected(settings), "024");
    settings.shard = (struct shard){2, 2};
    ck_assert_str_eq(selected(settings), "0");
}

START_TEST(shards_split_exactly_and_evenly_with_any_seed) {
    struct settings settings = plain();
    settings.shuffle = true;
    size_t count = (size_t)_i;
    int times_chosen[COUNT_OF(cases)] = {0};
    for (size_t number = 1; number <= count; number++) {
        settings.shard = (struct shard){number, count};
        settings.seed = number;
        const char *indices = selected(settings);
        ck_assert_uint_le(strlen(indices), (COUNT_OF(cases) + count - 1) / count);
        for (; *indices; indices++) {
            times_chosen[*indices - '0']++;
        }
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_eq(times_chosen[i], 1);
    }
}

START_TEST(a_shard_does_not_depend_on_the_order_of_rows) {
    struct settings settings = plain();
    settings.shard = (struct shard){1, 2};
    struct tine_run all = run_of(cases, COUNT_OF(cases));
    const struct tine_case *forward[] = {all.cases[2], all.cases[3]};
    const struct tine_case *backward[] = {all.cases[3], all.cases[2]};
    selector_apply(selector_new(&settings), &(struct tine_run){.cases = forward, .case_count = 2});
    selector_apply(selector_new(&settings), &(struct tine_run){.cases = backward, .case_count = 2});
    ck_assert_ptr_eq(forward[0], backward[0]);
}

START_TEST(an_empty_shard_is_told_from_an_empty_selection) {
    struct settings settings = plain();
    settings.shard = (struct shard){9, 9};
    struct tine_run run = run_of(cases, COUNT_OF(cases));
    ck_assert(selector_apply(selector_new(&settings), &run));

    settings.keyword_expression = "absent";
    run = run_of(cases, COUNT_OF(cases));
    ck_assert(!selector_apply(selector_new(&settings), &run));
}

START_TEST(shuffling_reaches_every_order_that_keeps_suites_together) {
    enum {
        ORDERS = 2 * 24 * 2
    };
    struct settings settings = plain();
    settings.shuffle = true;
    struct buffer seen = {0};
    int distinct = 0;
    for (settings.seed = 0; settings.seed < 1500; settings.seed++) {
        const char *order = selected(settings);
        if (!strstr(buffer_string(&seen), order)) {
            ck_assert_str_eq(selected(settings), order);
            ck_assert(strspn(order, "0123") == 4 || strspn(order, "45") == 2);
            buffer_format(&seen, "%s ", order);
            distinct++;
        }
    }
    buffer_dispose(&seen);
    ck_assert_int_eq(distinct, ORDERS);
}

Suite *unit_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, markers_match_by_name_and_arguments, 0, COUNT_OF(by_marker));
    tcase_add_loop_test(tests, keywords_match_within_a_part_of_the_id, 0, COUNT_OF(by_keyword));
    tcase_add_loop_test(tests, deselection_drops_whole_parts_only, 0, COUNT_OF(by_deselection));
    tcase_add_test(tests, the_nearest_level_counts);
    tcase_add_test(tests, filters_come_first_then_the_limit_then_the_shard);
    tcase_add_loop_test(tests, shards_split_exactly_and_evenly_with_any_seed, 1, 9);
    tcase_add_test(tests, a_shard_does_not_depend_on_the_order_of_rows);
    tcase_add_test(tests, an_empty_shard_is_told_from_an_empty_selection);
    tcase_add_test(tests, shuffling_reaches_every_order_that_keeps_suites_together);
    Suite *suite = suite_create("select");
    suite_add_tcase(suite, tests);
    return suite;
}
