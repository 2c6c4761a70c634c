#include "runtime/platform/cores.h"
#include "runtime/support/files.h"
#include "suites/unit/scratch.h"
#include "suites/unit/unit.h"

#include <limits.h>
#include <string.h>

#define GROUPS "sys/fs/cgroup/"

static void put(const char *path, const char *text) {
    ck_assert_int_eq(file_replace(path, text, strlen(text)), 0);
}

START_TEST(there_is_no_quota_unless_a_group_sets_one) {
    ck_assert_int_eq(cores_in_quota("."), LONG_MAX);
    put("proc/self/cgroup", "3:cpu:/\nnonsense\n0::/\n");
    put(GROUPS "cpu.max", "max 100000\n");
    put(GROUPS "cpu/cpu.cfs_quota_us", "-1\n");
    put(GROUPS "cpu/cpu.cfs_period_us", "100000\n");
    ck_assert_int_eq(cores_in_quota("."), LONG_MAX);
}

START_TEST(the_least_quota_above_a_nested_group_counts_rounded_up) {
    put("proc/self/cgroup", "0::/ci.slice/job:1/step\n");
    put(GROUPS "ci.slice/cpu.max", "800000 100000\n");
    put(GROUPS "ci.slice/job:1/cpu.max", "250000 100000\n");
    put(GROUPS "ci.slice/job:1/step/cpu.max", "max 100000\n");
    put(GROUPS "other/cpu.max", "100000 100000\n");
    ck_assert_int_eq(cores_in_quota("."), 3);
}

START_TEST(version_1_counts_where_a_container_sees_only_its_own_group) {
    put("proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/1f\n0::/\n");
    put(GROUPS "cpu/cpu.cfs_quota_us", "200000\n");
    put(GROUPS "cpu/cpu.cfs_period_us", "50000\n");
    put(GROUPS "cpu/other/cpu.cfs_quota_us", "50000\n");
    put(GROUPS "cpu/other/cpu.cfs_period_us", "50000\n");
    ck_assert_int_eq(cores_in_quota("."), 4);
}

Suite *unit_suite(void) {
    TCase *quota = tcase_create("quota");
    tcase_add_checked_fixture(quota, scratch_enter, scratch_remove);
    tcase_add_test(quota, there_is_no_quota_unless_a_group_sets_one);
    tcase_add_test(quota, the_least_quota_above_a_nested_group_counts_rounded_up);
    tcase_add_test(quota, version_1_counts_where_a_container_sees_only_its_own_group);

    Suite *suite = suite_create("cores");
    suite_add_tcase(suite, quota);
    return suite;
}
