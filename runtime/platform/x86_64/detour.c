#include "runtime/platform/detour.h"

__attribute__((used)) detour_target *(*detour_choose)(const void *argument);

__asm__(".pushsection .text\n"
        ".globl detour\n"
        ".hidden detour\n"
        ".type detour, @function\n"
        "detour:\n"
        ".cfi_startproc\n"
        "endbr64\n"
        "push %rdi\n"
        ".cfi_adjust_cfa_offset 8\n"
        "call *detour_choose(%rip)\n"
        "pop %rdi\n"
        ".cfi_adjust_cfa_offset -8\n"
        "jmp *%rax\n"
        ".cfi_endproc\n"
        ".popsection\n");
