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

/* Leaves the thread's struct fast_state in r0, and goes to `slow` unless the tick is as it says. */
.macro check_tick slow
    ldr r0, .Lstate\@
    ldr r1, .Ltick\@
.Lstate_use\@:
    ldr r0, [pc, r0]
.Ltick_use\@:
    ldr r1, [pc, r1]
    mrc p15, 0, r2, c13, c0, 3
    add r0, r0, r2
    ldr r1, [r1]
    ldr r2, [r0, #FAST_TICK]
    cmp r1, r2
    bne \slow
    .subsection 1
.Lstate\@:
    .word fast(gottpoff) + (. - .Lstate_use\@ - 8)
.Ltick\@:
    .word tick_word - (.Ltick_use\@ + 8)
    .previous
.endm

    .text
    .balign 64
/* ip holds the callee. */
symbol arm_family_enter_fast, %function
    .fnstart
    save_registers
    check_tick 4f
    ldm r0, {r1-r3} /* the path, the mask and the slots */
    ldr r4, [ip, #CALLEE_KEY]
    add r1, r1, r4
    movw r4, #FAST_SPREAD / SLOT_BYTES
    mul r4, r4, lr
    add r1, r1, r4, lsl #5
    and r2, r2, r1
    add r3, r3, r2
1:  ldm r3, {r2, r4} /* the key and the context */
    ldr r5, [r3, #SLOT_RETURN_ADDRESS]
    cmp r2, r1
    cmpeq r5, lr
    bne 3f
    add r4, r4, r3
2:  ldrexh r1, [r4] /* a signal in between fails the store */
    sub r1, r1, #1
    tst r1, #0x8000
    bne 4f
    strexh r2, r1, [r4]
    cmp r2, #0
    bne 2b
    ldr r1, [r3, #SLOT_RESUME]
    ldr r2, [r3, #SLOT_PATH]
    cmp r2, #0
    ldreq r0, [ip, #CALLEE_TARGET]
    beq 5f
    add r3, sp, #SAVED_BYTES
    str r3, [r4, #CONTEXT_SP]
    str r2, [r0, #FAST_PATH]
    ldr r0, [r0, #FAST_SHOWN]
    str r2, [r0]
    mov r0, r1
5:  str r0, [sp, #SAVED_IP]
    pop {r0-r5, ip, lr}
    bx ip

3:  add r3, r3, #SLOT_BYTES
    cmp r2, #0
    bne 1b
4:  ldr r2, [ip]
    mov r0, ip
    mov r1, sp
    blx r2
    b 5b
    .fnend
    .size arm_family_enter_fast, . - arm_family_enter_fast

symbol arch_observe_thunk, %function
    .fnstart
    save_registers
    bl observe_arguments
    b 5b
    .fnend
    .size arch_observe_thunk, . - arch_observe_thunk

/* ip holds the return cell, for these three. __aeabi_cdcmple and its kin return their result in
   the flags, so r4 keeps those. */
symbol arch_leave_fast, %function
    .fnstart
    ldr lr, [ip, #CELL_RETURN_ADDRESS]
    ldr ip, [ip, #CELL_WORD]
    save_registers
    mrs r4, apsr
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
