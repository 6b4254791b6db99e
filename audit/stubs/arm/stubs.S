/* Stubs and thunks for ARMv7: see arch/arch.h. They are ARM code and change only ip, as the PLT
   does; every branch in and out of them can switch to or from Thumb. */
#include "arch/arch.h"
#include "arch/assembly.h"
#include "record/fast.h"

#define CELL ARCH_STUB_BLOCK_BYTES
#define CELL_RETURN_ADDRESS 4
#define CELL_THUNK 8
#define CELL_WORD 12
#define SAVED_BYTES 32
#define SAVED_IP 24
#define LR 14
#define PC 15

    .syntax unified
    .arm

/* Makes a struct arch_call. */
.macro save_registers
    push {r0-r5, ip, lr}
    .save {r0-r5, ip, lr}
.endm

/* Leaves the thread's struct fast_state in r0, and its tick in r1. */
.macro load_state
    ldr r0, .Lstate\@
.Lstate_use\@:
    ldr r0, [pc, r0]
    mrc p15, 0, r1, c13, c0, 3
    add r0, r0, r1
    ldr r1, [r0, #FAST_TICK]
    .subsection 1
.Lstate\@:
    .word fast(gottpoff) + (. - .Lstate_use\@ - 8)
    .previous
.endm

.macro check_tick slow
    ldr r2, .Ltick\@
.Ltick_use\@:
    ldr r2, [pc, r2]
    ldr r2, [r2]
    cmp r1, r2
    bne \slow
    .subsection 1
.Ltick\@:
    .word tick_word - (.Ltick_use\@ + 8)
    .previous
.endm

/* From the fast state in r0 and the callee's key in r3, leaves the slot in r3 and its context in r4. */
.macro count_call slow
    movw r4, #FAST_SPREAD / SLOT_BYTES
    mul r4, r4, lr
    add r4, r3, r4, lsl #5
    ldm r0, {r1-r3} /* the path, the mask and the slots */
    add r1, r1, r4
    and r2, r2, r1
    add r3, r3, r2
1:  ldm r3, {r2, r4, r5} /* the key, the context and the return address */
    cmp r2, r1
    cmpeq r5, lr
    bne 3f
    add r4, r4, r3
2:  ldrexh r1, [r4] /* a signal in between fails the store */
    sub r1, r1, #1
    tst r1, #0x8000
    bne \slow
    strexh r2, r1, [r4]
    cmp r2, #0
    bne 2b
.endm

/* Out of line, so that the usual way takes no jump. */
.macro try_next_slot
3:  add r3, r3, #SLOT_BYTES
    cmp r2, #0
    bne 1b
.endm

.macro add_at_r4 amount
0:  ldrexd r0, r1, [r4]
    adds r0, r0, \amount
    adc r1, r1, #0
    strexd r2, r0, r1, [r4]
    cmp r2, #0
    bne 0b
.endm

    .text
    .balign 64
/* ip holds the callee. */
symbol arm_family_enter_fast, %function
    .fnstart
    save_registers
    load_state
    ldmib ip, {r3-r5} /* the key, the bound of a leaf, and whether it copies */
    cmp r2, r4
    bhs 7f
    cmp r1, #0
    ble 4f
    count_call 4f
    ldrb r0, [ip, #CALLEE_COPIES]
    cmp r0, #0
    bne 6f
5:  pop {r0-r5, ip, lr}
    ldr pc, [ip, #CALLEE_TARGET]

    try_next_slot
    b 4f

6:  ldr r3, [r3, #SLOT_RESUME]
    cmp r3, #0
    beq 5b
    ldr r5, [sp, #8]
    add r4, r4, #CONTEXT_BYTES
    add_at_r4 r5
    ldr r4, [r3, #EDGE_SIZES]
    clz r5, r5
    rsb r5, r5, #32
    add r4, r4, r5, lsl #3
    add_at_r4 #1
    b 5b

7:  tst r5, #0xff
    bne 4f
    check_tick 4f
    count_call 4f
    ldr r1, [r3, #SLOT_RESUME]
    ldr r2, [r3, #SLOT_PATH]
    cmp r2, #0
    beq 5b
    str r1, [sp, #SAVED_IP]
    add r3, sp, #SAVED_BYTES
    str r3, [r4, #CONTEXT_SP]
    tst r2, #EDGE_MARK
    bne 9f
8:  str r2, [r0, #FAST_PATH]
    ldr r0, [r0, #FAST_SHOWN]
    str r2, [r0]
    pop {r0-r5, ip, lr}
    bx ip

9:  add ip, r2, #EDGE_ARGUMENTS - EDGE_MARK
    ldm sp, {r1, r3-r5}
    stm ip, {r1, r3-r5}
    ldr r2, [r2, #EDGE_PATH - EDGE_MARK]
    b 8b

    try_next_slot
4:  ldr r2, [ip]
    mov r0, ip
    mov r1, sp
    blx r2
    str r0, [sp, #SAVED_IP]
    pop {r0-r5, ip, lr}
    bx ip
    .fnend
    .size arm_family_enter_fast, . - arm_family_enter_fast

/* ip holds the return cell, for these three. __aeabi_cdcmple and its kin return their result in
   the flags, so r4 keeps those. */
symbol arch_leave_fast, %function
    .fnstart
    ldr lr, [ip, #CELL_RETURN_ADDRESS]
    ldr ip, [ip, #CELL_WORD]
    save_registers
    mrs r4, apsr
    load_state
    check_tick 1f
    str ip, [r0, #FAST_PATH]
    ldr r0, [r0, #FAST_SHOWN]
    str ip, [r0]
    b 2f
    .fnend
    .size arch_leave_fast, . - arch_leave_fast

symbol arch_leave_with_result, %function
    .fnstart
    ldr lr, [ip, #CELL_RETURN_ADDRESS]
    ldr ip, [ip, #CELL_WORD]
    save_registers
    mrs r4, apsr
    mov r1, r0
    mov r0, ip
    bl observe_result
    cmp r0, #0
    beq 1f
    b 2f
    .fnend
    .size arch_leave_with_result, . - arch_leave_with_result

symbol arch_leave_thunk, %function
    .fnstart
    ldr lr, [ip, #CELL_RETURN_ADDRESS]
    ldr ip, [ip, #CELL_WORD]
    save_registers
    mrs r4, apsr
1:  mov r0, sp
    bl leave_slowly
2:  msr apsr_nzcvq, r4
    pop {r0-r5, ip, lr}
    bx lr
    .fnend
    .size arch_leave_thunk, . - arch_leave_thunk

    .section .rodata.templates, "a"
    .balign ARCH_TEMPLATE_BYTES
/* pc reads 8 ahead. */
symbol arch_entry_template, %object
    .rept ARCH_TEMPLATE_BYTES / ARCH_ENTRY_STUB_BYTES
    ldr ip, [pc, #CELL + 4 - 8]
    ldr pc, [pc, #CELL - 12]
    .endr

symbol arch_return_template, %object
    .rept ARCH_TEMPLATE_BYTES / ARCH_RETURN_STUB_BYTES
    ldr ip, [pc, #CELL - 8]
    blx ip
    add ip, pc, #CELL - 16
    ldr pc, [ip, #CELL_THUNK]
    .endr

/* Each area has an EHABI entry for exceptions and a DWARF one for debuggers and libunwind. */
    .section .bss.stubs, "aw", %nobits
    .balign ARCH_MAX_PAGE_BYTES
symbol arch_entry_area, %function
    .fnstart
    .cfi_startproc
    .skip ARCH_ENTRY_AREA_BYTES
    .cfi_endproc
    .fnend
    .size arch_entry_area, . - arch_entry_area

symbol arch_return_area, %function
    .fnstart
    .personality arm_return_stub_personality
    .unwind_raw 0, 0x80, 0x00 /* tells a reader that ignores personalities to stop */
    .cfi_startproc
    .cfi_escape DW_CFA_expression, LR, 9, DW_OP_breg(PC), 0, DW_OP_const1s, \
        0x100 - ARCH_RETURN_STUB_BYTES, DW_OP_and, DW_OP_const2u, 4, CELL >> 8, DW_OP_plus
    .skip ARCH_RETURN_AREA_BYTES
    .cfi_endproc
    .fnend
    .size arch_return_area, . - arch_return_area

    .section .note.GNU-stack, "", %progbits
