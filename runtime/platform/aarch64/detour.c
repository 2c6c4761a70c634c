#include "runtime/platform/detour.h"

__attribute__((used)) detour_target *(*detour_choose)(const void *argument);

__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl detour\n"
        ".hidden detour\n"
        ".type detour, %function\n"
        "detour:\n"
        ".cfi_startproc\n"
        "hint 34\n" /* bti c */
        "stp x0, x30, [sp, -16]!\n"
        ".cfi_adjust_cfa_offset 16\n"
        ".cfi_rel_offset x30, 8\n"
        "adrp x16, detour_choose\n"
        "ldr x16, [x16, :lo12:detour_choose]\n"
        "blr x16\n"
        "mov x16, x0\n"
        "ldp x0, x30, [sp], 16\n"
        ".cfi_adjust_cfa_offset -16\n"
        ".cfi_restore x30\n"
        "br x16\n"
        ".cfi_endproc\n"
        ".popsection\n");
