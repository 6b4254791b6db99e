/* Takes the bypassed stub off the guarded control stack and goes to x15. */
#include "arch/assembly.h"
#include "marks.h"

#define GCSPOPM .inst 0xd52b773f

    .text
    .balign 4
symbol aarch64_bypass_stub, %function
    .cfi_startproc
    bti c
    GCSPOPM
    mov x16, x15
    br x16
    .cfi_endproc
    .size aarch64_bypass_stub, . - aarch64_bypass_stub
