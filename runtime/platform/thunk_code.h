/* Lays out the code of all thunks, from a processor's two pieces of assembly. */
#ifndef RUNTIME_PLATFORM_THUNK_CODE_H
#define RUNTIME_PLATFORM_THUNK_CODE_H

#include "runtime/platform/thunks.h"

#include <tine/internal/macros.h>

#define THUNK_CODE_SIZE 32

/* `entry` points a scratch register at struct number `thunk_number`, and goes on to `shared`. */
/* clang-format off */
#define THUNK_CODE(entry, shared)                       \
    __asm__(".pushsection .text\n"                      \
            ".balign " TINE_QUOTE(THUNK_CODE_SIZE) "\n" \
            ".globl thunk_code\n"                       \
            ".hidden thunk_code\n"                      \
            "thunk_code:\n"                             \
            ".cfi_startproc\n"                          \
            ".set thunk_number, 0\n"                    \
            ".rept " TINE_QUOTE(THUNK_COUNT) "\n"       \
            entry                                       \
            ".balign " TINE_QUOTE(THUNK_CODE_SIZE) "\n" \
            ".set thunk_number, thunk_number + 1\n"     \
            ".endr\n"                                   \
            "thunk_shared:\n"                           \
            shared                                      \
            ".cfi_endproc\n"                            \
            ".popsection\n")
/* clang-format on */

#endif
