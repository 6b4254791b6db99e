/* Stubs and thunks for x86-64: see arch/arch.h. Calls pair with returns throughout, as the branch
   predictor and shadow stacks require. */
#include "arch/arch.h"
#include "arch/assembly.h"

#include "record/fast.h"

#include <cet.h>

#define CELL ARCH_STUB_BLOCK_BYTES

/* An entry stub's struct entry_cell, and offsets in it. */
#define ENTRY_CELL 0b + ARCH_ENTRY_CODE_BYTES - number * (ARCH_ENTRY_STUB_BYTES - 64)
#define ENTRY_CALLEE 8
#define ENTRY_KEY 16
#define ENTRY_TARGET 24
#define ENTRY_FAST_STATE 32
#define ENTRY_TICK_WORD 40
#define ENTRY_LEAF_BELOW 48
#define ENTRY_COPIES 56

/* Offsets in a return stub. */
#define RETURN_ADDRESS_DROPPED 4
#define RETURN_ADDRESS_PUSHED 20
#define WORD_PUSHED 26

#define RSP 7
#define RIP 16

/* The caller's stack pointer: 8 above rsp for each word that the stub has on the stack. */
#define CALLER_SP_BYTES 21
#define CALLER_SP(offset)                                                                          \
    DW_OP_breg(RSP), offset, DW_OP_breg(RIP), 0, DW_OP_lit(ARCH_RETURN_STUB_BYTES - 1), DW_OP_and, \
    DW_OP_dup, DW_OP_lit(RETURN_ADDRESS_DROPPED), DW_OP_lt, DW_OP_swap,                            \
    DW_OP_dup, DW_OP_lit(RETURN_ADDRESS_PUSHED), DW_OP_ge, DW_OP_swap,                             \
    DW_OP_lit(WORD_PUSHED), DW_OP_ge, DW_OP_plus, DW_OP_plus, DW_OP_lit(3), DW_OP_shl, DW_OP_plus

/* Adds ARCH_CHAIN_STEPS, less the steps by which the cell's thunk is entered early. */
#define CHAIN_RAISE_BYTES 17
#define CHAIN_RAISE                                                                                \
    DW_OP_breg(RIP), 0, DW_OP_const1s, 0x100 - ARCH_RETURN_STUB_BYTES, DW_OP_and,                  \
    DW_OP_const2u, 16, CELL >> 8, DW_OP_plus, DW_OP_deref, DW_OP_lit(1), DW_OP_minus,              \
    DW_OP_lit(31), DW_OP_and, DW_OP_lit(2), DW_OP_shr, DW_OP_plus

#define RETURN_ADDRESS_RULE                                                                        \
    DW_CFA_expression, RIP, 9, DW_OP_breg(RIP), 0, DW_OP_const1s, 0x100 - ARCH_RETURN_STUB_BYTES,  \
    DW_OP_and, DW_OP_const2u, 8, CELL >> 8, DW_OP_plus

/* The fast path keeps these below the return address, in the red zone, which signals spare. They
   are where struct arch_call has them. */
#define WORD -8(%rsp)
#define SAVED_R11 -16(%rsp)
#define SAVED_R10 -24(%rsp)
#define SAVED_BYTES 80

/* Completes a struct arch_call at rsp. */
.macro save_registers
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro restore_registers
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10, r11
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    add $8, %rsp
    .cfi_adjust_cfa_offset -8
.endm

.macro resume how:vararg
    mov SAVED_R10, %r10
    mov SAVED_R11, %r11
    \how
.endm

/* From the fast state in r10, leaves the slot in r11 and the distance to its context in r10. */
.macro count_call
    imul $FAST_SPREAD, (%rsp), %r11
    add ENTRY_CELL + ENTRY_KEY(%rip), %r11
    add %fs:FAST_PATH(%r10), %r11
    mov %r11, WORD
    and %fs:FAST_MASK(%r10), %r11
    add %fs:FAST_SLOTS(%r10), %r11
    mov WORD, %r10
1:  cmp SLOT_KEY(%r11), %r10
    jne 2f
    mov SLOT_CONTEXT(%r11), %r10
    decw (%r11, %r10)
    js 3f
.endm

/* Its rare ways, out of line so that the usual one takes no jump. They end in the slow path. */
.macro count_call_rarely
3:  incw (%r11, %r10) /* the slow path counts it, once the search has run out */
2:  cmpq $0, SLOT_KEY(%r11)
    lea SLOT_BYTES(%r11), %r11
    jne 1b
.endm

    .section .rodata.templates, "a"
    .balign ARCH_TEMPLATE_BYTES
symbol arch_entry_template, @object
    .set number, 0
    .rept ARCH_ENTRY_CODE_BYTES / ARCH_ENTRY_STUB_BYTES
0:  endbr64
    mov %r10, SAVED_R10
    mov %r11, SAVED_R11
    mov ENTRY_CELL + ENTRY_FAST_STATE(%rip), %r10
    cmp ENTRY_CELL + ENTRY_LEAF_BELOW(%rip), %rdx
    jae 7f
    cmpl $0, %fs:FAST_TICK(%r10)
    jle 4f
    count_call
    cmpb $0, ENTRY_CELL + ENTRY_COPIES(%rip)
    jne 6f
5:  resume jmp *ENTRY_CELL + ENTRY_TARGET(%rip)
    count_call_rarely
4:  lea ENTRY_CELL(%rip), %r11
    jmp *(%r11)

6:  add %rdx, CONTEXT_BYTES(%r11, %r10)
    mov SLOT_RESUME(%r11), %r11
    test %r11, %r11
    jz 5b
    mov EDGE_SIZES(%r11), %r11
    lea 1(%rdx, %rdx), %r10d
    bsr %r10d, %r10d
    incq (%r11, %r10, 8)
    resume jmp *ENTRY_CELL + ENTRY_TARGET(%rip)

7:  cmpb $0, ENTRY_CELL + ENTRY_COPIES(%rip)
    jne 4b
    mov ENTRY_CELL + ENTRY_TICK_WORD(%rip), %r11
    mov (%r11), %r11d
    cmp %fs:FAST_TICK(%r10), %r11d
    jne 4b
    count_call
    mov %rsp, CONTEXT_SP(%r11, %r10)
    mov SLOT_RESUME(%r11), %r10
    mov SLOT_PATH(%r11), %r11
    test %r11, %r11
    jz 5b
    test $EDGE_MARK, %r11b
    jnz 9f
8:  mov %r10, WORD
    mov ENTRY_CELL + ENTRY_FAST_STATE(%rip), %r10
    mov %r11, %fs:FAST_PATH(%r10)
    mov %fs:FAST_SHOWN(%r10), %r10
    mov %r11d, (%r10)
    resume notrack jmp *WORD
    count_call_rarely
    jmp 4b

9:  mov %rdi, EDGE_ARGUMENTS - EDGE_MARK(%r11)
    mov %rsi, EDGE_ARGUMENTS - EDGE_MARK + 8(%r11)
    mov %rdx, EDGE_ARGUMENTS - EDGE_MARK + 16(%r11)
    mov %rcx, EDGE_ARGUMENTS - EDGE_MARK + 24(%r11)
    mov EDGE_PATH - EDGE_MARK(%r11), %r11
    jmp 8b
    .org 0b + ARCH_ENTRY_STUB_BYTES, 0xcc
    .set number, number + 1
    .endr

symbol arch_return_template, @object
    .rept ARCH_TEMPLATE_BYTES / ARCH_RETURN_STUB_BYTES
0:  add $8, %rsp
    call *0b + CELL(%rip)
    endbr64 /* longjmp comes back here by a jump */
    push 0b + CELL + 8(%rip)
    push 0b + CELL + 24(%rip)
    jmp *0b + CELL + 16(%rip)
    .org 0b + ARCH_RETURN_STUB_BYTES
    .endr

/* The word is on the stack, and then the return address. A stub that returns into other stubs
   enters one step early for each, which the unwind table reads from its cell. */
.macro leave_thunk name
    .cfi_def_cfa_offset 16
    .balign 32
    .skip 32 - ARCH_CHAIN_STEPS * ARCH_CHAIN_STEP_BYTES
    .rept ARCH_CHAIN_STEPS
    endbr64
    .endr
symbol \name, @function
.endm

    .text
    .balign 64
    .skip 32
    .cfi_startproc
leave_thunk arch_leave_fast
    endbr64
    add $8, %rsp
    .cfi_def_cfa_offset 8
    mov %r10, SAVED_R10
    mov %r11, SAVED_R11
    mov fast@gottpoff(%rip), %r10
    mov tick_word(%rip), %r11
    mov (%r11), %r11d
    cmp %fs:FAST_TICK(%r10), %r11d
    jne 1f
    mov WORD, %r11
    mov %r11, %fs:FAST_PATH(%r10)
    mov %fs:FAST_SHOWN(%r10), %r10
    mov %r11d, (%r10)
    resume ret

leave_thunk arch_leave_thunk
    endbr64
    add $8, %rsp
    .cfi_def_cfa_offset 8
    mov %r10, SAVED_R10
    mov %r11, SAVED_R11
1:  save_registers
    mov %rsp, %rdi
    call leave_slowly
    restore_registers
    ret
    .cfi_endproc
    .size arch_leave_fast, . - arch_leave_fast

    .cfi_startproc
leave_thunk arch_leave_with_result
    endbr64
    .irp register, rax, rdi, rsi
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov 24(%rsp), %rdi
    mov %rax, %rsi
    call observe_result
    test %al, %al
    .irp register, rsi, rdi, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jz arch_leave_thunk
    add $8, %rsp
    .cfi_def_cfa_offset 8
    ret
    .cfi_endproc
    .size arch_leave_with_result, . - arch_leave_with_result

    .balign 64
/* r11 holds the entry cell. */
symbol x86_enter_thunk, @function
    .cfi_startproc
    endbr64
    save_registers
    mov ENTRY_CALLEE(%r11), %rdi
    mov %rsp, %rsi
    call *(%rdi)
    mov %rax, SAVED_BYTES - 8(%rsp)
    restore_registers
    notrack jmp *WORD
    .cfi_endproc
    .size x86_enter_thunk, . - x86_enter_thunk

/* Takes the bypassed stub off the shadow stack and goes to r11. */
symbol x86_bypass_stub, @function
    .cfi_startproc
    endbr64
    mov $1, %r10d
    incsspq %r10
    jmp *%r11
    .cfi_endproc
    .size x86_bypass_stub, . - x86_bypass_stub

    .section .bss.stubs, "aw", @nobits
    .balign ARCH_MAX_PAGE_BYTES
symbol arch_entry_area, @function
    .cfi_startproc
    .skip ARCH_ENTRY_AREA_BYTES
    .cfi_endproc
    .size arch_entry_area, . - arch_entry_area

/* A return stub has no frame, but libgcc tells frames apart by their CFA. So the CFA is declared 8
   bytes too high, and the stack pointer is restored by a rule of its own. Tail calls chain stubs at
   one stack pointer, and each inner one is declared a byte lower. */
symbol arch_return_area, @function
    .cfi_startproc
    .cfi_escape DW_CFA_def_cfa_expression, CALLER_SP_BYTES + CHAIN_RAISE_BYTES
    .cfi_escape CALLER_SP(8 - ARCH_CHAIN_STEPS), CHAIN_RAISE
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
