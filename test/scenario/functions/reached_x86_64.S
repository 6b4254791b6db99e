/* Functions that only code elsewhere makes unsafe to patch. It is never run. */
.macro victim name
    .balign 16
    .type \name, @function
\name:
    push %rbx
.L\name:
    mov %rdi, %rbx
    mov %rbx, %rax
    pop %rbx
    ret
    .size \name, . - \name
.endm

.macro filler
    .rept 100
    mov $0x12345678, %eax
    .endr
.endm

    .text
    victim victim_of_nothing
    victim victim_of_jump
    victim victim_of_branch
    victim victim_of_operand
    victim victim_of_flags
    victim victim_of_red_zone
    victim victim_of_lookalike
    victim victim_of_short_jump

/* No symbol covers this, as in a stripped object. */
    jz .Lvictim_of_short_jump
    filler
    call victim_of_nothing
    test %eax, %eax
    jz .Lvictim_of_branch
    filler
    cmpl $1, .Lvictim_of_operand(%rip)
    filler
    .byte 0x48, 0xb8, 0, 0, 0, 0xe9 /* a jump's bytes, in the constant of a movabs */
    .long .Lvictim_of_lookalike - . - 4
    jmp .Lvictim_of_jump

    .type keeps_red_zone, @function
keeps_red_zone:
    mov %rdi, -64(%rsp)
    call victim_of_red_zone
    ret
    .size keeps_red_zone, . - keeps_red_zone

    call victim_of_flags
    mov %rax, %rdx
    setc %al
    ret

    .section .note.GNU-stack, "", @progbits
