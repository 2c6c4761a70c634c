/* C cannot name a struct's members or a function's parameters, but debug info can. A probe is a
 * static pointer to the type in question. The runner finds it there by its name, in any file that
 * imports a function whose name starts with TINE_TYPED_PREFIX, and tells the runtime its type. */
#ifndef TINE_INTERNAL_PROBE_H
#define TINE_INTERNAL_PROBE_H

#include <tine/internal/macros.h>

#define TINE_TYPED_PREFIX "tine_typed_"
#define TINE_PROBE_NAME "tine_probe"
#define TINE_DECLARE_PROBE(...) static __typeof__(__VA_ARGS__) *tine_probe

#ifdef __cplusplus
#define TINE_AUTO auto
#define TINE_REQUIRE_PLAIN(value)                           \
    static_assert(__is_trivially_copyable(decltype(value)), \
                  "Tine takes only plain data here, which memcpy could copy")
#else
#define TINE_AUTO __auto_type
#define TINE_REQUIRE_PLAIN(value) _Static_assert(1, "")
#endif

#endif
