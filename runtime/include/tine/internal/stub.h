/* What the macros of <tine/stub.h> expand to. Each turns its arguments into a list of clauses,
 * whose values carry their types. */
#ifndef TINE_INTERNAL_STUB_H
#define TINE_INTERNAL_STUB_H

#include <tine/internal/compare.h>
#include <tine/internal/mock.h>

#pragma GCC system_header

enum tine_clause_kind {
    TINE_CLAUSE_CALL, /* a function, and arguments */
    TINE_CLAUSE_RETURNS,
    TINE_CLAUSE_WRITES,
    TINE_CLAUSE_SETS_ERRNO,
    TINE_CLAUSE_CALLS,
    TINE_CLAUSE_NEVER,
    TINE_CLAUSE_OPTIONAL
};

/* The type of `_`. */
struct tine_anything {
    char unused;
};

TINE_API struct tine_clauses *tine_clauses_new(tine_site site);
TINE_API void tine_clause_begin(struct tine_clauses *clauses, enum tine_clause_kind kind);

/* For an array or a function, `value` holds its address. */
TINE_API void tine_typed_value(struct tine_clauses *clauses, const void *probe, const void *value,
                               int is_literal);

TINE_API void tine_stub(const struct tine_clauses *clauses, const char *name);
TINE_API void tine_called(const struct tine_clauses *clauses);
TINE_API void tine_calls(const struct tine_clauses *clauses);
TINE_API void tine_count_calls(tine_site site, tine_function function, size_t count);

#define TINE_CLAUSE_VALUE(value, from_end)                                            \
    __extension__({                                                                   \
        TINE_DECLARE_PROBE(value);                                                    \
        TINE_AUTO tine_copy = (value);                                                \
        TINE_REQUIRE_PLAIN(tine_copy);                                                \
        tine_typed_value(tine_list, &tine_probe, &tine_copy, TINE_IS_LITERAL(value)); \
    })
#define TINE_CLAUSE(kind, ...) \
    (tine_clause_begin(tine_list, kind), TINE_EACH(TINE_CLAUSE_VALUE, ~, ~, __VA_ARGS__))

#define TINE_ACTION(action) TINE_ACTION_##action
#define TINE_ACTION_returns(...) TINE_CLAUSE(TINE_CLAUSE_RETURNS, __VA_ARGS__)
#define TINE_ACTION_writes(...) TINE_CLAUSE(TINE_CLAUSE_WRITES, __VA_ARGS__)
#define TINE_ACTION_sets_errno(...) TINE_CLAUSE(TINE_CLAUSE_SETS_ERRNO, __VA_ARGS__)
#define TINE_ACTION_never tine_clause_begin(tine_list, TINE_CLAUSE_NEVER)
#define TINE_ACTION_optional tine_clause_begin(tine_list, TINE_CLAUSE_OPTIONAL)
#define TINE_ACTION_calls(...)                                     \
    __extension__({                                                \
        TINE_REQUIRE_SAME_FUNCTION(tine_stubbed, __VA_ARGS__);     \
        __typeof__(&*tine_stubbed) tine_replacement = __VA_ARGS__; \
        TINE_CLAUSE(TINE_CLAUSE_CALLS, tine_replacement);          \
    })

#define TINE_STUB_AT(site, ...)                                                 \
    __extension__({                                                             \
        static const volatile TINE_AUTO tine_stubbed = TINE_FIRST(__VA_ARGS__); \
        struct tine_clauses *tine_list = tine_clauses_new(site);                \
        TINE_NOTE_MOCKED(TINE_QUOTE(TINE_FIRST(__VA_ARGS__)));                  \
        TINE_CLAUSE(TINE_CLAUSE_CALL, &*tine_stubbed);                          \
        TINE_IN_TURN(TINE_ACTION, __VA_ARGS__)                                  \
        tine_stub(tine_list, TINE_QUOTE(TINE_FIRST(__VA_ARGS__)));              \
    })

#define TINE_WITH_CALLS(judge, site, ...)                        \
    __extension__({                                              \
        const struct tine_anything _ TINE_UNUSED = {0};          \
        struct tine_clauses *tine_list = tine_clauses_new(site); \
        TINE_IN_TURN(TINE_CALL, ~, __VA_ARGS__)                  \
        judge(tine_list);                                        \
    })
#define TINE_CALL(call) TINE_CLAUSE(TINE_CLAUSE_CALL, TINE_UNWRAP(call))
#define TINE_CALLED(site, ...) TINE_WITH_CALLS(tine_called, site, (__VA_ARGS__))
#define TINE_CALLS(site, ...) TINE_WITH_CALLS(tine_calls, site, __VA_ARGS__)
#define TINE_CALL_COUNT(site, function, count) \
    tine_count_calls(site, TINE_ADDRESS_OF(function), TINE_COUNT_OF(count))

#ifdef __cplusplus
#define TINE_REQUIRE_SAME_FUNCTION(function, ...) (void)0
#else
#define TINE_REQUIRE_SAME_FUNCTION(function, other)                                           \
    _Static_assert(__builtin_types_compatible_p(__typeof__(*function), __typeof__(*(other))), \
                   "calls() takes a function of the same type as the one that is stubbed")
#endif

#endif
