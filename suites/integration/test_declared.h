/* What the tests of builds that declare their tests share. */
#ifndef SUITES_INTEGRATION_TEST_DECLARED_H
#define SUITES_INTEGRATION_TEST_DECLARED_H

#include "suites/integration/test_frameworks.h"

/* clang-format off */
static const char picky[] = CMOCKA_SOURCE(
    static const char *argument;
    static void has_argument(void **state) { assert_string_equal(argument, "a b"); }
    static void has_variable(void **state) { assert_string_equal(getenv("COLOUR"), "red"); }
    static void has_folder(void **state) { assert_int_equal(access("here", F_OK), 0); }
    int main(int count, char **words) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(has_argument),
            cmocka_unit_test(has_variable), cmocka_unit_test(has_folder)};
        argument = count > 1 ? words[1] : "";
        return cmocka_run_group_tests(tests, NULL, NULL);
    });
/* clang-format on */

#endif
