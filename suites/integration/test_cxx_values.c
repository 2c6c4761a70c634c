/* C++'s own kinds of values, and its exceptions. */
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const struct specimen specimens[] = {
    PASSES(takes_commas, ASSERT(std::is_same_v<int, int>); ASSERT(std::is_same_v<std::pair<int, int>, std::pair<int, int>>, "%d", 1);),
    FAILS(has_commas_and_a_message, "ASSERT.std::is_same_v<int, long>. failed: size 8", ASSERT(std::is_same_v<int, long>, "size %d", 8);),
    PASSES(takes_views, std::string_view all = "abc"; ASSERT_EQ(all.substr(0, 2), "ab"); ASSERT_EQ(std::string_view(), ""); ASSERT_LT(all, std::string("b"));),
    FAILS(views_differ, ".ab. == .abc. is false", ASSERT_EQ(std::string_view("abc", 2), "abc");),
    PASSES(takes_wide_texts, wchar_t a[] = L"\u00e9"; ASSERT_EQ(a, L"\u00e9"); ASSERT_PTR_NE(a, L"\u00e9");
           ASSERT_EQ(std::u16string(u"\U0001F3B5"), U"\U0001F3B5"); ASSERT_EQ(std::wstring(), L""); ASSERT_EQ(std::wstring(a), "\u00e9");),
    FAILS(wide_texts_differ, ".ab. == .ac. is false", ASSERT_EQ(std::wstring(L"ab"), L"ac");),
    PASSES(takes_smart_pointers, auto a = std::make_shared<int>(); ASSERT_NE(a, nullptr); ASSERT_EQ(a, a.get());
           ASSERT_EQ(std::unique_ptr<char>(), nullptr); ASSERT(a, "none");),
    FAILS(smart_pointers_differ, "0x.* == NULL is false", ASSERT_EQ(std::make_unique<int>(), nullptr);),
    PASSES(takes_complex_numbers, std::complex<float> z[] = {{1, 2}}; ASSERT_NEAR(z[0], std::complex<double>(1, 2)); ASSERT_ARRAY_EQ(z, z, 1);),
    FAILS(names_constants, "Busy == Idle is false", dsp::State state = dsp::State::Busy; ASSERT_EQ(state, dsp::State::Idle);),
    FAILS(compares_bases, "x: 1 != 2", dsp::Derived a{{1}, 3}, b{{2}, 3}; ASSERT_STRUCT_EQ(a, b);),
    PASSES(throws, ASSERT_THROWS(throw std::out_of_range("no band 9"), std::logic_error, "band [0-9]"); ASSERT_THROWS(throw 1, int, "");),
    FAILS(throws_nothing, "it threw nothing", ASSERT_THROWS(return, int, ""); abort();),
    FAILS(throws_another_type, "it threw std::runtime_error: late", ASSERT_THROWS(throw std::runtime_error("late"), std::logic_error, "");),
    FAILS(throws_another_message, "early", ASSERT_THROWS(throw std::runtime_error("early"), std::exception, "late");),
    PASSES(stubs, int got = 0; STUB(dsp::read, writes(1, 4), returns(dsp::State::Busy)); ASSERT_EQ(dsp::read(got), dsp::State::Busy);
           ASSERT_EQ(got, 4); STUB(rand, calls([]() noexcept { return 3; })); ASSERT_EQ(rand(), 3); ASSERT_CALLS((dsp::read, &got), rand);),
    FAILS(a_stub_unwinds, "^destroyed", struct loud { ~loud() { puts("destroyed"); } } a; int got; STUB(dsp::read, never); dsp::read(got);),
    FAILS(a_stub_refuses_a_class, "by value; use MOCK", STUB(dsp::name);),
};

TEST_SPECIMENS(specimens, .compiler = "g++", .flags = "-std=c++17 -g",
    .source = "#include <complex>\n#include <memory>\n#include <string_view>\n" SOURCE(
    namespace dsp {
        enum class State { Idle, Busy };
        struct Base { int x; };
        struct Derived : Base { int y; static int count; };
        State read(int &value);
        std::string name();
    }));
/* clang-format on */

TEST(test_clang_agrees, built) {
    const struct project *copy = project_copy(built);
    const struct run *run =
        project_shell(copy, "clang++ -std=c++17 -g -shared -fPIC -x c++ test_a.c* -o test_a.so "
                            "$(pkg-config --cflags --libs tine) && runner -v");
    for (size_t i = 0; i < COUNT_OF(specimens); i++) {
        ASSERT_VERDICT(run, tine_format("test_a.so::%s", specimen_name(&specimens[i])),
                       specimens[i].verdict);
    }
}
