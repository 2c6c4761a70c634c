#include "runtime/platform/thunk_code.h"

#define ENTRY                                               \
    "hint 34\n" /* bti c */                                 \
    "adrp x16, thunk_table + 32 * thunk_number\n"           \
    "add x16, x16, :lo12:thunk_table + 32 * thunk_number\n" \
    "b thunk_shared\n"

#define SHARED              \
    "ldr x17, [x16, 8]\n"   \
    "cbz x17, 2f\n"         \
    "1: ldxr x9, [x17]\n"   \
    "add x9, x9, 1\n"       \
    "stxr w10, x9, [x17]\n" \
    "cbnz w10, 1b\n"        \
    "ldr x17, [x16, 16]\n"  \
    "mov w9, 1\n"           \
    "strb w9, [x17]\n"      \
    "2: ldr x17, [x16]\n"   \
    "br x17\n"

THUNK_CODE(ENTRY, SHARED);
