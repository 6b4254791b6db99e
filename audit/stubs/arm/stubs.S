/* Stubs and thunks for ARMv7: see arch/arch.h. They are ARM code and change only ip, as the PLT
   does; every branch in and out of them can switch to or from Thumb. */
#include "arch/arch.h"
#include "arch/assembly.h"

#define CELL ARCH_STUB_BLOCK_BYTES
#define LR 14
#define PC 15

    .syntax unified
    .arm
    .text
    .balign 64
/* ip holds the callee. */
symbol arch_enter_thunk, %function
    .fnstart
    push {r0-r3, ip, lr}
    .save {r0-r3, ip, lr}
    ldr r2, [ip]
    mov r0, ip
    mov r1, sp
    blx r2
    str r0, [sp, #16]
    pop {r0-r3, ip, lr}
    bx ip
    .fnend
    .size arch_enter_thunk, . - arch_enter_thunk

symbol arch_leave_thunk, %function
    .fnstart
    mrs ip, apsr
    push {r0-r3, ip, lr}
    .save {r0-r3, ip, lr}
    mov r0, sp
    bl probe_leave
    pop {r0-r3, ip, lr}
    msr apsr_nzcvq, ip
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
    ldr lr, [pc, #CELL + 4 - 16]
    ldr pc, [pc, #CELL + 8 - 20]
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
