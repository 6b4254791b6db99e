/* Shared by the architectures' assembly files. */
#ifndef AUDITPROF_ARCH_ASSEMBLY_H
#define AUDITPROF_ARCH_ASSEMBLY_H

#define DW_EH_PE_udata4 0x03
#define DW_EH_PE_pcrel_sdata4 0x1b
#define DW_EH_PE_datarel_sdata4 0x3b
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_expression 0x10
#define DW_CFA_val_expression 0x16
#define DW_CFA_def_cfa 0x0c
#define DW_OP_addr 0x03
#define DW_OP_deref 0x06
#define DW_OP_const1s 0x09
#define DW_OP_const2u 0x0a
#define DW_OP_const4u 0x0c
#define DW_OP_const8u 0x0e
#define DW_OP_dup 0x12
#define DW_OP_drop 0x13
#define DW_OP_swap 0x16
#define DW_OP_and 0x1a
#define DW_OP_minus 0x1c
#define DW_OP_or 0x21
#define DW_OP_plus 0x22
#define DW_OP_shl 0x24
#define DW_OP_shr 0x25
#define DW_OP_bra 0x28
#define DW_OP_eq 0x29
#define DW_OP_ge 0x2a
#define DW_OP_lt 0x2d
#define DW_OP_ne 0x2e
#define DW_OP_lit(n) (0x30 + (n))
#define DW_OP_breg(n) (0x70 + (n))
#define DW_OP_bregx 0x92
#define DW_OP_deref_size 0x94

#ifdef __ASSEMBLER__
/* clang-format off */
.macro symbol name, type
    .globl \name
    .hidden \name
    .type \name, \type
\name:
.endm
/* clang-format on */
#endif

#endif
