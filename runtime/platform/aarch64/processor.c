#include "runtime/platform/processor.h"

#include <elf.h>
#include <string.h>

#define FLUSHING_BITS (UINT64_C(1) << 24) /* FZ */

enum {
    LINK_REGISTER = 30,
    INSTRUCTION_SIZE = 4
};

const int processor_preserved_registers[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, -1};

uintptr_t processor_stack_pointer(const ucontext_t *context) {
    return context->uc_mcontext.sp;
}

uintptr_t processor_instruction(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

uintptr_t processor_result(const ucontext_t *context) {
    return context->uc_mcontext.regs[0];
}

void processor_undo_call(ucontext_t *context) {
    context->uc_mcontext.pc = context->uc_mcontext.regs[LINK_REGISTER] - INSTRUCTION_SIZE;
}

static uint64_t read_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

uint64_t processor_save_flushing(void) {
    return read_control() & FLUSHING_BITS;
}

void processor_restore_flushing(uint64_t saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"((read_control() & ~FLUSHING_BITS) | saved));
}

/* As a call of its own, it need not tell the compiler which registers it changes. The lower halves
 * of v8 to v15 are the caller's, and a move to one zeroes its upper half. */
__attribute__((noinline)) void processor_clear_scratch(void) {
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "    movi v\\n\\().2d, #0\n"
                     ".endr\n"
                     ".irp n,8,9,10,11,12,13,14,15\n"
                     "    fmov d\\n, d\\n\n"
                     ".endr\n"
                     ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
                     "    mov x\\n, #0\n"
                     ".endr");
}

enum relocation_kind processor_relocation_kind(uint32_t type) {
    if (type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT) {
        return RELOCATION_SLOT;
    }
    return type == R_AARCH64_ABS64 ? RELOCATION_POINTER : RELOCATION_OTHER;
}

size_t processor_encode_jump(unsigned char code[LONGEST_JUMP], const void *target) {
    static const uint32_t jump_through_next[] = {0x58000050 /* ldr x16, .+8 */,
                                                 0xd61f0200 /* br x16 */};
    memcpy(mempcpy(code, jump_through_next, sizeof jump_through_next), &target, sizeof target);
    return sizeof jump_through_next + sizeof target;
}

size_t processor_encode_illegal(unsigned char code[LONGEST_JUMP]) {
    memset(code, 0, INSTRUCTION_SIZE); /* udf #0 */
    return INSTRUCTION_SIZE;
}

/* An address is put together in registers, over several instructions, so it may be any. */
void processor_visit_words(const unsigned char *code, size_t size, range_visitor *visit,
                           void *context) {
    (void)code;
    (void)size;
    visit(0, UINTPTR_MAX, context);
}

__attribute__((noinline)) void tine_start(void (*function)(void *), void *argument) {
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
    __asm__ volatile(".cfi_undefined x30");
#endif
    function(argument);
    __asm__ volatile(""); /* not a tail call, which would give this frame up */
}
