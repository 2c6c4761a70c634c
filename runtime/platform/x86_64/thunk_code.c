#include "runtime/platform/thunk_code.h"

#define ENTRY                                           \
    "endbr64\n"                                         \
    "lea thunk_table + 32 * thunk_number(%rip), %r11\n" \
    "jmp thunk_shared\n"

#define SHARED             \
    "mov 8(%r11), %r10\n"  \
    "test %r10, %r10\n"    \
    "jz 1f\n"              \
    "lock incq (%r10)\n"   \
    "mov 16(%r11), %r10\n" \
    "movb $1, (%r10)\n"    \
    "1: jmp *(%r11)\n"

THUNK_CODE(ENTRY, SHARED);
