/* Stubs and thunks for AArch64: see arch/arch.h. They change only x16, x17 and the flags, which the
   variant calling standard of vector functions allows too. Jumps go through x16 or x17, so that
   `bti c` accepts them. */
#include "arch/arch.h"
#include "arch/assembly.h"
#include "marks.h"
#include "record/fast.h"

#define CELL ARCH_STUB_BLOCK_BYTES
#define SAVED_BYTES 160
#define SAVED_X18 128
#define SAVED_WORD 144
#define CELL_RETURN_ADDRESS 8
#define CELL_THUNK 16
#define CELL_WORD 24

.macro save_registers
    stp x0, x1, [sp, #-SAVED_BYTES]!
    .cfi_def_cfa_offset SAVED_BYTES
    stp x2, x3, [sp, #16]
    stp x4, x5, [sp, #32]
    stp x6, x7, [sp, #48]
    stp x8, x9, [sp, #64]
    stp x10, x11, [sp, #80]
    stp x12, x13, [sp, #96]
    stp x14, x15, [sp, #112]
    stp x18, x30, [sp, #SAVED_X18]
    .cfi_offset x30, SAVED_X18 + 8 - SAVED_BYTES
.endm

.macro restore_registers
    ldp x18, x30, [sp, #SAVED_X18]
    .cfi_restore x30
    ldp x14, x15, [sp, #112]
    ldp x12, x13, [sp, #96]
    ldp x10, x11, [sp, #80]
    ldp x8, x9, [sp, #64]
    ldp x6, x7, [sp, #48]
    ldp x4, x5, [sp, #32]
    ldp x2, x3, [sp, #16]
    ldp x0, x1, [sp], #SAVED_BYTES
    .cfi_def_cfa_offset 0
.endm

/* Leaves the thread's struct fast_state in `state`, and its tick in w1. */
.macro load_state state
    adrp \state, :gottprel:fast
    ldr \state, [\state, #:gottprel_lo12:fast]
    mrs x0, tpidr_el0
    add \state, \state, x0
    ldr w1, [\state, #FAST_TICK]
.endm

.macro check_tick slow
    adrp x0, tick_word
    ldr x0, [x0, #:lo12:tick_word]
    ldr w0, [x0]
    cmp w0, w1
    b.ne \slow
.endm

/* From the fast state in x3, leaves the slot in x17 and its context in x2. */
.macro count_call slow
    ldp x0, x2, [x3, #FAST_PATH] /* and the mask */
    ldr x1, [x16, #CALLEE_KEY]
    add x0, x0, x1
    mov x1, #FAST_SPREAD / SLOT_BYTES
    mul x1, x1, x30
    add x0, x0, x1, lsl #5
    ldr x17, [x3, #FAST_SLOTS]
    and x2, x2, x0
    add x17, x17, x2
1:  ldp x1, x2, [x17] /* the key and the context */
    cmp x1, x0
    b.ne 3f
    add x2, x2, x17
2:  ldxrh w0, [x2] /* a signal in between fails the store */
    sub w0, w0, #1
    tbnz w0, #15, \slow
    stxrh w1, w0, [x2]
    cbnz w1, 2b
.endm

/* Out of line, so that the usual way takes no jump. */
.macro try_next_slot
3:  add x17, x17, #SLOT_BYTES
    cbnz x1, 1b
.endm

.macro add_at_x2 amount
0:  ldxr x0, [x2]
    add x0, x0, \amount
    stxr w1, x0, [x2]
    cbnz w1, 0b
.endm

/* Goes on at x16. The unwind rule below needs x30 to point into a return stub whenever that runs. */
.macro resume
    adrp x17, arch_return_area
    sub x17, x16, x17
#if ARCH_RETURN_AREA_MB < 16 /* the limit of an immediate */
    cmp x17, #ARCH_RETURN_AREA_BYTES
#else
    lsr x17, x17, #20
    cmp x17, #ARCH_RETURN_AREA_MB
#endif
    add x17, x16, #ARCH_RETURN_POINT
    csel x30, x17, x30, lo
    br x16
.endm

.macro pop_scratch
    ldp x2, x3, [sp, #16]
    ldp x0, x1, [sp], #32
    .cfi_def_cfa_offset 0
.endm

    .text
    .balign 64
/* x16 holds the callee. */
symbol arm_family_enter_fast, %function
    .cfi_startproc
    bti c
    stp x0, x1, [sp, #-32]!
    .cfi_def_cfa_offset 32
    stp x2, x3, [sp, #16]
    load_state x3
    ldr x0, [x16, #CALLEE_LEAF_BELOW]
    cmp x2, x0
    b.hs 7f
    cmp w1, #0
    b.le 4f
    count_call 4f
    ldrb w0, [x16, #CALLEE_COPIES]
    cbnz w0, 6f
5:  ldr x16, [x16, #CALLEE_TARGET]
    pop_scratch
    br x16

    .cfi_def_cfa_offset 32
    try_next_slot
    b 4f

6:  ldr x17, [x17, #SLOT_RESUME]
    cbz x17, 5b
    ldr x3, [sp, #16]
    add x2, x2, #CONTEXT_BYTES
    add_at_x2 x3
    ldr x2, [x17, #EDGE_SIZES]
    clz x3, x3
    add x2, x2, #64 * 8
    sub x2, x2, x3, lsl #3
    add_at_x2 #1
    b 5b

7:  ldrb w0, [x16, #CALLEE_COPIES]
    cbnz w0, 4f
    check_tick 4f
    count_call 4f
    ldp x0, x1, [x17, #SLOT_RESUME] /* and the path */
    cbz x1, 5b
    mov x16, x0
    add x0, sp, #32
    str x0, [x2, #CONTEXT_SP]
    tbnz x1, #0, 9f /* EDGE_MARK */
8:  str x1, [x3, #FAST_PATH]
    ldr x3, [x3, #FAST_SHOWN]
    str w1, [x3]
    pop_scratch
    resume

    .cfi_def_cfa_offset 32
9:  sub x1, x1, #EDGE_MARK
    ldp x0, x2, [sp]
    stp x0, x2, [x1, #EDGE_ARGUMENTS]
    ldp x0, x2, [sp, #16]
    stp x0, x2, [x1, #EDGE_ARGUMENTS + 16]
    ldr x1, [x1, #EDGE_PATH]
    b 8b

    try_next_slot
4:  pop_scratch
    save_registers
    ldr x2, [x16]
    mov x0, x16
    mov x1, sp
    blr x2
    mov x16, x0
    restore_registers
    resume
    .cfi_endproc
    .size arm_family_enter_fast, . - arm_family_enter_fast

    .balign 64
/* x16 holds the return cell, for both of these. */
symbol arch_leave_fast, %function
    .cfi_startproc
    bti c
    stp x0, x1, [sp, #-16]!
    .cfi_def_cfa_offset 16
    load_state x17
    check_tick 1f
    ldr x30, [x16, #CELL_RETURN_ADDRESS]
    ldr x16, [x16, #CELL_WORD]
    str x16, [x17, #FAST_PATH]
    ldr x17, [x17, #FAST_SHOWN]
    str w16, [x17]
    ldp x0, x1, [sp], #16
    .cfi_def_cfa_offset 0
    ret

    .cfi_def_cfa_offset 16
1:  ldp x0, x1, [sp], #16
    .cfi_def_cfa_offset 0
symbol arch_leave_thunk, %function
    bti c
    ldr x30, [x16, #CELL_RETURN_ADDRESS]
    ldr x16, [x16, #CELL_WORD]
    save_registers
    str x16, [sp, #SAVED_WORD]
    mov x0, sp
    bl leave_slowly
    restore_registers
    ret
    .cfi_endproc
    .size arch_leave_fast, . - arch_leave_fast

symbol arch_leave_with_result, %function
    .cfi_startproc
    bti c
    save_registers
    str x16, [sp, #SAVED_WORD]
    mov x1, x0
    ldr x0, [x16, #CELL_WORD]
    bl observe_result
    tst w0, #0xff
    ldr x16, [sp, #SAVED_WORD]
    restore_registers
    b.eq arch_leave_thunk
    ldr x30, [x16, #CELL_RETURN_ADDRESS]
    ret
    .cfi_endproc
    .size arch_leave_with_result, . - arch_leave_with_result

    .section .rodata.templates, "a"
    .balign ARCH_TEMPLATE_BYTES
symbol arch_entry_template, %object
    .rept ARCH_TEMPLATE_BYTES / ARCH_ENTRY_STUB_BYTES
0:  bti c
    ldr x17, 0b + CELL
    ldr x16, 0b + CELL + 8
    br x17
    .endr

symbol arch_return_template, %object
    .rept ARCH_TEMPLATE_BYTES / ARCH_RETURN_STUB_BYTES
0:  bti c
    ldr x17, 0b + CELL
    blr x17
    bti j /* longjmp and setcontext come back here by a jump, with the address in x30 */
    adr x16, 0b + CELL
    ldr x17, [x16, #CELL_THUNK]
    br x17
    udf #0
    .endr

    .section .bss.stubs, "aw", %nobits
    .balign ARCH_MAX_PAGE_BYTES
symbol arch_entry_area, %function
    .cfi_startproc
    .skip ARCH_ENTRY_AREA_BYTES
    .cfi_endproc
    .size arch_entry_area, . - arch_entry_area

symbol arch_return_area, %function
.Lreturn_area:
    .skip ARCH_RETURN_AREA_BYTES
    .size arch_return_area, . - arch_return_area

#define X17 17
#define X30 30
#define SP 31
#define PC 32
#define MOV_X8_RT_SIGRETURN 0xd2801168
/* No address space is smaller, so pointer authentication never signs these bits. */
#define UNSIGNED_BITS 36

/* Finds the cell with the caller's return address. Unwinders disagree on how an expression learns
   where a frame is. In libgcc only x30 can be read, and it may still carry the callee's signature.
   LLVM's leaves x30 stale, but has PC. So this tries x30 first, as an offset into the area. */
.macro address_in_cell
    .byte DW_OP_breg(X30), 0, DW_OP_addr
    .quad .Lreturn_area
    .byte DW_OP_minus, DW_OP_const8u
    .quad (1 << UNSIGNED_BITS) - 1
    .byte DW_OP_and, DW_OP_dup, DW_OP_const4u
    .long ARCH_RETURN_AREA_BYTES
    .byte DW_OP_lt, DW_OP_bra
    .short 8f - 6f
6:  .byte DW_OP_drop, DW_OP_bregx, PC, 0, DW_OP_addr
    .quad .Lreturn_area
    .byte DW_OP_minus
8:  .byte DW_OP_const1s, -ARCH_RETURN_STUB_BYTES, DW_OP_and, DW_OP_addr
    .quad .Lreturn_area + CELL + 8
    .byte DW_OP_plus
.endm

.macro return_address_rule register
    .byte DW_CFA_expression, \register, 9f - 7f
7:  address_in_cell
9:
.endm

.macro true_cfa_rule
    .byte DW_CFA_def_cfa, SP, 0
.endm

/* A return stub has no frame, but libgcc tells frames apart by their CFA. So the CFA is declared 8
   bytes too high, and the stack pointer is restored by a rule of its own. The exception is a stub
   that returns from a signal handler: libgcc looks for the kernel's frame at its CFA. A tail call's
   stub, which returns into another at the same stack pointer, is declared half as high. */
.macro raised_cfa_rule
    .byte DW_CFA_def_cfa_expression, 9f - 7f
7:  address_in_cell
    .byte DW_OP_deref, DW_OP_dup, DW_OP_addr
    .quad .Lreturn_area
    .byte DW_OP_minus, DW_OP_lit(1), DW_OP_shr, DW_OP_const4u
    .long ARCH_RETURN_AREA_BYTES / 2
    .byte DW_OP_lt, DW_OP_swap, DW_OP_dup, DW_OP_lit(0), DW_OP_eq, DW_OP_bra, 2, 0
    .byte DW_OP_deref_size, 4, DW_OP_const4u
    .long MOV_X8_RT_SIGRETURN
    .byte DW_OP_ne, DW_OP_lit(3), DW_OP_shl, DW_OP_swap, DW_OP_shr, DW_OP_breg(SP), 0, DW_OP_plus
9:
.endm

/* A CIE and an FDE, written out because the loader must relocate addresses in them. */
.macro unwind_table cie, fde, cfa_rule
\cie:
    .long \fde - . - 4, 0
    /* The return column is not x30, so that LLVM restores x30 as well. */
    .byte 1, 'z', 'R', 0, 4, 0x78 /* -8 */, X17, 1, DW_EH_PE_pcrel_sdata4
    .balign 4, 0
\fde:
    .long 5f - . - 4
    .long . - \cie
    .long .Lreturn_area - .
    .long ARCH_RETURN_AREA_BYTES
    .byte 0
    \cfa_rule
    .byte DW_CFA_val_expression, SP, 2, DW_OP_breg(SP), 0
    return_address_rule X17
    return_address_rule X30
    .balign 4, 0
5:
.endm

    .section .eh_frame, "aw", %progbits
    .balign 8
    unwind_table .Lcie, .Lfde, raised_cfa_rule

/* Other unwinders take the CFA for the stack pointer, whatever the rules say, and need no trick.
   This is an .eh_frame_hdr for them. */
    .section .data.rel.ro.plain_unwind_table, "aw"
    .balign 4
symbol aarch64_plain_unwind_table, %object
    .byte 1, DW_EH_PE_pcrel_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel_sdata4
    .long .Lplain_cie - ., 1
    .long .Lreturn_area - aarch64_plain_unwind_table, .Lplain_fde - aarch64_plain_unwind_table
    unwind_table .Lplain_cie, .Lplain_fde, true_cfa_rule
    .long 0
