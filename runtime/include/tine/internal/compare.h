/* What the macros of <tine/compare.h> expand to. */
#ifndef TINE_INTERNAL_COMPARE_H
#define TINE_INTERNAL_COMPARE_H

#include <tine/internal/assert.h>
#include <tine/internal/probe.h>

#pragma GCC system_header

struct tine_array {
    const void *items;
    size_t room; /* in bytes, where the compiler knows it; else SIZE_MAX */
    size_t item_size;
    enum tine_value_kind kind;
};

TINE_INLINE struct tine_array tine_array_of(const void *items, size_t room, size_t item_size,
                                            enum tine_value_kind kind) {
    struct tine_array array = {items, room, item_size, kind};
    return array;
}

#define TINE_ARRAY(items) \
    tine_array_of(items, __builtin_object_size(items, 0), sizeof *(items), TINE_ITEM_KIND(*(items)))
#define TINE_BYTES(bytes) tine_array_of(bytes, __builtin_object_size(bytes, 0), 1, TINE_UNSIGNED)

#define TINE_ARRAY_EQ(mode, name, text, a, b, ...)                                                 \
    TINE_CHECK(mode, name, text, tine_equal_arrays, (TINE_ARRAY(a), TINE_ARRAY(b)), TINE_COUNT_OF, \
               __VA_ARGS__)
#define TINE_ARRAY_NEAR(site, a, b, ...)                                                        \
    do {                                                                                        \
        struct tine_tolerance tine_options = {TINE_UNSET, TINE_UNSET, TINE_UNSET, NULL};        \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                          \
        tine_arrays(site, TINE_ARRAY(a), TINE_ARRAY(b), TINE_COUNT_OF(TINE_FIRST(__VA_ARGS__)), \
                    &tine_options);                                                             \
    } while (0)
#define TINE_MEM_EQ(mode, name, text, a, b, ...)                                             \
    TINE_CHECK(mode, name, text, tine_memory, (TINE_BYTES(a), TINE_BYTES(b)), TINE_COUNT_OF, \
               __VA_ARGS__)
#define TINE_MATCHES(mode, name, text, a, ...) \
    TINE_CHECK(mode, name, text, tine_matches, (a), , __VA_ARGS__)

/* The `|` refuses a tolerance or a pointer in the count's place, which the cast would accept. Its
 * wide result spares a size_t the warning of a useless cast. */
#define TINE_COUNT_OF(count) \
    TINE_CAST(size_t, (count) | TINE_CAST(tine_int128, 0)) /* the count must be an integer */

#define TINE_STRUCT_EQ(site, a, ...)                                                           \
    __extension__({                                                                            \
        TINE_AUTO tine_left = (a);                                                             \
        TINE_AUTO tine_right = (__VA_ARGS__);                                                  \
        TINE_DECLARE_PROBE(tine_left);                                                         \
        TINE_REQUIRE_PLAIN(tine_left);                                                         \
        TINE_STATIC_ASSERT(TINE_ARE_LIKE_STRUCTS(tine_left, tine_right),                       \
                           "ASSERT_STRUCT_EQ takes two structs of one type, and no pointers"); \
        tine_typed_structs(site, &tine_probe, &tine_left, &tine_right);                        \
    })

#ifdef __cplusplus
#define TINE_ARE_LIKE_STRUCTS(a, b) \
    (__is_same(decltype(a), decltype(b)) && (__is_class(decltype(a)) || __is_union(decltype(a))))
#else
#define TINE_ARE_LIKE_STRUCTS(a, b) \
    (__builtin_types_compatible_p(__typeof__(a), __typeof__(b)) && TINE_IS_COMPOUND(a))
#endif

TINE_API int tine_typed_structs(tine_site site, const void *probe, const void *actual,
                                const void *expected);
TINE_API int tine_arrays(tine_site site, struct tine_array actual, struct tine_array expected,
                         size_t count, const struct tine_tolerance *tolerance);
#define tine_equal_arrays(...) tine_arrays(__VA_ARGS__, NULL)
TINE_API int tine_memory(tine_site site, struct tine_array actual, struct tine_array expected,
                         size_t size);
TINE_API int tine_matches(tine_site site, const char *text, const char *regex);
TINE_API int tine_golden(tine_site site, const char *text, const char *name);

#endif
