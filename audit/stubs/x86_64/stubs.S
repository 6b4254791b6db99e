/* Stubs and thunks for x86-64: see arch/arch.h. Calls pair with returns throughout, as the branch
   predictor and shadow stacks require. */
#include "arch/arch.h"
#include "arch/assembly.h"

#include <cet.h>

#define CELL ARCH_STUB_BLOCK_BYTES
#define SAVED_BYTES 72

/* Offsets in a return stub. */
#define RETURN_ADDRESS_DROPPED 9
#define RETURN_ADDRESS_PUSHED 25

#define RSP 7
#define RIP 16

/* The caller's stack pointer: 8 above rsp while the return address is on the stack. */
#define CALLER_SP_BYTES 16
#define CALLER_SP(offset)                                                                          \
    DW_OP_breg(RSP), offset, DW_OP_breg(RIP), 0, DW_OP_lit(ARCH_RETURN_STUB_BYTES - 1), DW_OP_and, \
    DW_OP_dup, DW_OP_lit(RETURN_ADDRESS_DROPPED), DW_OP_lt, DW_OP_swap,                            \
    DW_OP_lit(RETURN_ADDRESS_PUSHED), DW_OP_ge, DW_OP_or, DW_OP_lit(3), DW_OP_shl, DW_OP_plus

#define RETURN_ADDRESS_RULE                                                                        \
    DW_CFA_expression, RIP, 9, DW_OP_breg(RIP), 0, DW_OP_const1s, 0x100 - ARCH_RETURN_STUB_BYTES,  \
    DW_OP_and, DW_OP_const2u, 8, CELL >> 8, DW_OP_plus

.macro save_registers
    .irp register, r11, r10, rax, r9, r8, rcx, rdx, rsi, rdi
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro restore_registers
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10, r11
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
.endm

    .text
    .balign 64
symbol arch_enter_thunk, @function
    .cfi_startproc
    .cfi_def_cfa_offset 16 /* skips the entry stub, which may have no unwind table */
    endbr64
    save_registers
    mov SAVED_BYTES(%rsp), %rdi
    mov X86_STUB_TO_CALLEE(%rdi), %rdi
    mov %rsp, %rsi
    call *(%rdi)
    mov %rax, SAVED_BYTES + 8 - X86_RESUME_BELOW_SP(%rsp)
    restore_registers
    ret
    .cfi_endproc
    .size arch_enter_thunk, . - arch_enter_thunk

/* Takes the bypassed stub off the shadow stack and goes to r11. */
symbol x86_bypass_stub, @function
    .cfi_startproc
    endbr64
    mov $1, %r10d
    incsspq %r10
    jmp *%r11
    .cfi_endproc
    .size x86_bypass_stub, . - x86_bypass_stub

    .section .rodata.templates, "a"
    .balign ARCH_TEMPLATE_BYTES
symbol arch_entry_template, @object
    .rept ARCH_TEMPLATE_BYTES / ARCH_ENTRY_STUB_BYTES
0:  endbr64
    call *0b + CELL(%rip)
    jmp *-X86_RESUME_BELOW_SP(%rsp)
    .balign ARCH_ENTRY_STUB_BYTES, 0xcc
    .endr

symbol arch_return_template, @object
    .rept ARCH_TEMPLATE_BYTES / ARCH_RETURN_STUB_BYTES
0:  endbr64
    lea 8(%rsp), %rsp
    call *0b + CELL(%rip)
    endbr64 /* longjmp comes back here by a jump */
    push 0b + CELL + 8(%rip)
    jmp *0b + CELL + 16(%rip)
    .balign ARCH_RETURN_STUB_BYTES, 0xcc
    .endr

    .section .bss.stubs, "aw", @nobits
    .balign ARCH_MAX_PAGE_BYTES
symbol arch_entry_area, @function
    .cfi_startproc
    .skip ARCH_ENTRY_AREA_BYTES
    .cfi_endproc
    .size arch_entry_area, . - arch_entry_area

/* A return stub has no frame, but libgcc tells frames apart by their CFA. So the CFA is declared 8
   bytes too high, and the stack pointer is restored by a rule of its own. */
symbol arch_return_area, @function
    .cfi_startproc
    .cfi_escape DW_CFA_def_cfa_expression, CALLER_SP_BYTES, CALLER_SP(8)
    .cfi_escape DW_CFA_val_expression, RSP, CALLER_SP_BYTES, CALLER_SP(0)
    .cfi_escape RETURN_ADDRESS_RULE
    .skip ARCH_RETURN_AREA_BYTES
    .cfi_endproc
    .size arch_return_area, . - arch_return_area

/* Other unwinders take the CFA for the stack pointer, whatever the rules say, and need no trick.
   This is an .eh_frame_hdr for them, with one CIE and one FDE. */
    .section .rodata.plain_unwind_table, "a"
    .balign 4
symbol x86_plain_unwind_table, @object
    .byte 1, DW_EH_PE_pcrel_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel_sdata4
    .long .Lcie - ., 1
    .long arch_return_area - x86_plain_unwind_table, .Lfde - x86_plain_unwind_table
.Lcie:
    .long .Lfde - . - 4, 0
    .byte 1, 'z', 'R', 0, 1, 0x78 /* -8 */, RIP, 1, DW_EH_PE_pcrel_sdata4
    .balign 4
.Lfde:
    .long .Lend - . - 4
    .long . - .Lcie
    .long arch_return_area - .
    .long ARCH_RETURN_AREA_BYTES
    .byte 0, DW_CFA_def_cfa_expression, CALLER_SP_BYTES, CALLER_SP(0), RETURN_ADDRESS_RULE
    .balign 4
.Lend:
    .long 0

    .section .note.GNU-stack, "", @progbits
