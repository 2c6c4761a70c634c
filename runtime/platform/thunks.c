#include "runtime/platform/thunks.h"

#include <tine/macros.h>

#define CODE_SIZE 32

_Static_assert(sizeof(struct thunk) == 32 && offsetof(struct thunk, calls) == 8 &&
                   offsetof(struct thunk, was_called) == 16,
               "the code below knows this layout");

/* Named by the code, which the compiler cannot see. */
__attribute__((used)) struct thunk thunk_table[THUNK_COUNT];
extern char thunk_code[] __attribute__((visibility("hidden")));

static size_t used;

/* Each entry points a scratch register at its struct, and goes on to the shared part. */
#if defined(__x86_64__)
#define ENTRY                                           \
    "endbr64\n"                                         \
    "lea thunk_table + 32 * thunk_number(%rip), %r11\n" \
    "jmp thunk_shared\n"
#define SHARED             \
    "lock incq 8(%r11)\n"  \
    "mov 16(%r11), %r10\n" \
    "movb $1, (%r10)\n"    \
    "jmp *(%r11)\n"
#elif defined(__aarch64__)
#define ENTRY                                               \
    "hint 34\n" /* bti c */                                 \
    "adrp x16, thunk_table + 32 * thunk_number\n"           \
    "add x16, x16, :lo12:thunk_table + 32 * thunk_number\n" \
    "b thunk_shared\n"
#define SHARED              \
    "add x17, x16, 8\n"     \
    "1: ldxr x9, [x17]\n"   \
    "add x9, x9, 1\n"       \
    "stxr w10, x9, [x17]\n" \
    "cbnz w10, 1b\n"        \
    "ldr x17, [x16, 16]\n"  \
    "mov w9, 1\n"           \
    "strb w9, [x17]\n"      \
    "ldr x17, [x16]\n"      \
    "br x17\n"
#endif

/* clang-format off */
__asm__(".pushsection .text\n"
        ".balign " TINE_QUOTE(CODE_SIZE) "\n"
        ".globl thunk_code\n"
        ".hidden thunk_code\n"
        "thunk_code:\n"
        ".cfi_startproc\n"
        ".set thunk_number, 0\n"
        ".rept " TINE_QUOTE(THUNK_COUNT) "\n"
        ENTRY
        ".balign " TINE_QUOTE(CODE_SIZE) "\n"
        ".set thunk_number, thunk_number + 1\n"
        ".endr\n"
        "thunk_shared:\n"
        SHARED
        ".cfi_endproc\n"
        ".popsection\n");
/* clang-format on */

struct thunk *thunk_new(void) {
    return used < THUNK_COUNT ? &thunk_table[used++] : NULL;
}

void *thunk_address(const struct thunk *thunk) {
    return thunk_code + CODE_SIZE * (thunk - thunk_table);
}

struct thunk *thunk_at(size_t index) {
    return index < used ? &thunk_table[index] : NULL;
}
