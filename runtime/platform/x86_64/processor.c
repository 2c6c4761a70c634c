#include "runtime/platform/processor.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>
#include <sys/platform/x86.h>

#define FLUSHING_BITS UINT64_C(0x8040) /* FTZ for results, and DAZ for operands */

/* rbx, rbp and r12 to r15 */
const int processor_preserved_registers[] = {3, 6, 12, 13, 14, 15, -1};

uintptr_t processor_stack_pointer(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

uintptr_t processor_instruction(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t processor_result(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RAX];
}

void processor_undo_call(ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += sizeof(greg_t);
}

uint64_t processor_save_flushing(void) {
    return __builtin_ia32_stmxcsr() & FLUSHING_BITS;
}

void processor_restore_flushing(uint64_t saved) {
    __builtin_ia32_ldmxcsr((unsigned)((__builtin_ia32_stmxcsr() & ~FLUSHING_BITS) | saved));
}

/* As a call of its own, it need not tell the compiler which registers it changes. */
__attribute__((noinline)) void processor_clear_scratch(void) {
    if (CPU_FEATURE_ACTIVE(AVX512F)) {
        __asm__ volatile(".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                         "    vpxord %zmm\\n, %zmm\\n, %zmm\\n\n"
                         ".endr");
    }
    if (CPU_FEATURE_ACTIVE(AVX)) {
        __asm__ volatile("vzeroall");
    } else {
        __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                         "    pxor %xmm\\n, %xmm\\n\n"
                         ".endr");
    }
    __asm__ volatile(".irp name,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n"
                     "    xor %\\name, %\\name\n"
                     ".endr");
}

enum relocation_kind processor_relocation_kind(uint32_t type) {
    if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) {
        return RELOCATION_SLOT;
    }
    return type == R_X86_64_64 ? RELOCATION_POINTER : RELOCATION_OTHER;
}

size_t processor_encode_jump(unsigned char code[LONGEST_JUMP], const void *target) {
    static const unsigned char jump_through_next[] = {0xff, 0x25, 0, 0, 0, 0};
    memcpy(mempcpy(code, jump_through_next, sizeof jump_through_next), &target, sizeof target);
    return sizeof jump_through_next + sizeof target;
}

size_t processor_encode_illegal(unsigned char code[LONGEST_JUMP]) {
    code[0] = 0x06; /* push %es */
    return 1;
}

/* Instructions are not told apart, so any byte is tried as the one before an address. A relative
 * address counts from the instruction's end, and an operand of up to 4 bytes may come before that.
 */
void processor_visit_words(const unsigned char *code, size_t size, range_visitor *visit,
                           void *context) {
    for (size_t at = 1; at + sizeof(int32_t) <= size; at++) {
        int32_t number = 0;
        memcpy(&number, code + at, sizeof number);
        bool is_relative = (code[at - 1] & 0xc7) == 0x05;
        bool is_absolute = code[at - 1] == 0x25;
        if (is_relative) {
            uintptr_t word = ((uintptr_t)(code + at + sizeof number) + number + 7) & ~(uintptr_t)7;
            visit(word, word + 1, context);
        }
        if (is_absolute) {
            visit((uintptr_t)number, (uintptr_t)number + 1, context);
        }
    }
}

__attribute__((noinline)) void tine_start(void (*function)(void *), void *argument) {
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
    __asm__ volatile(".cfi_undefined rip");
#endif
    function(argument);
    __asm__ volatile(""); /* not a tail call, which would give this frame up */
}
