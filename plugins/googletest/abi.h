/* What the adapter knows of googletest's C++, from version 1.8 on, as libstdc++ lays it out. */
#ifndef PLUGINS_GOOGLETEST_ABI_H
#define PLUGINS_GOOGLETEST_ABI_H

#include <stddef.h>

#define UNIT_TEST_RUN "_ZN7testing8UnitTest3RunEv"
#define REGISTER_TEST "_ZN7testing8internal23MakeAndRegisterTestInfo"
#define PARSE_FLAGS "_ZN7testing8internal24ParseGoogleTestFlagsOnlyEPiPPc"
#define PARSE_FLAGS_TEMPLATE "_ZN7testing8internal28ParseGoogleTestFlagsOnlyImplIcEEvPiPPT_"
#define RUNS_DISABLED_FLAG "_ZN7testing35FLAGS_gtest_also_run_disabled_testsE"
#define REPEAT_FLAG "_ZN7testing18FLAGS_gtest_repeatE"
#define SHUFFLE_FLAG "_ZN7testing19FLAGS_gtest_shuffleE"

/* Both serve a death test of the style "threadsafe". Only the second is called through a slot. */
#define START_DEATH_TEST "_ZN7testing8internal13ExecDeathTest10AssumeRoleEv"
#define DEATH_TEST_ARGUMENTS "_ZN7testing8internal18GetInjectableArgvsB5cxx11Ev"

/* Its name shows which kind of string the program has. */
#define FILTER_FLAG "_ZN7testing18FLAGS_gtest_filterB5cxx11E"

/* The listener that passes each event on to all the others. */
#define REPEATER "_ZN7testing8internal17TestEventRepeater"
#define REPEATER_TABLE "_ZTVN7testing8internal17TestEventRepeaterE"
#define ON_SUITE_START REPEATER "16OnTestSuiteStartERKNS_9TestSuiteE"
#define ON_TEST_START REPEATER "11OnTestStartERKNS_8TestInfoE"
#define ON_PART_RESULT REPEATER "16OnTestPartResultERKNS_14TestPartResultE"
#define ON_TEST_END REPEATER "9OnTestEndERKNS_8TestInfoE"

struct string {
    const char *text;
    size_t size;
    char room[16];
};

/* How a testing::TestInfo starts. */
struct test_info {
    struct string suite;
    struct string name;
};

enum part_kind {
    PART_SUCCESS,
    PART_FAILURE,
    PART_FATAL_FAILURE,
    PART_SKIP
};

struct part_result {
    enum part_kind kind;
    struct string file;
    int line;
    struct string summary;
};

#endif
