/* AArch64: see ../arch.h. */
#ifndef AUDITPROF_ARCH_MACHINE_H
#define AUDITPROF_ARCH_MACHINE_H

#define ARCH_ELF_MACHINE EM_AARCH64
#define ARCH_MAX_PAGE_BYTES 65536
#define ARCH_STUB_BLOCK_BYTES 65536
#define ARCH_STUB_PROTECTION (PROT_READ | PROT_EXEC | (aarch64_features.has_bti ? PROT_BTI : 0))
#define ARCH_ENTRY_STUB_BYTES 16
#define ARCH_RETURN_STUB_BYTES 32
#define ARCH_RETURN_POINT 12
#define ARCH_HAS_COUNTER 1
#define ARCH_COUNTER_SOURCE "" /* where it has errata, the kernel traps and corrects reads */
/* A 24 MHz counter steps by 42 ns, which this divides into sixths of a nanosecond. */
#define ARCH_COUNTER_SHIFT 8
#define ARCH_OWN_CONVENTION ""
#define ARCH_RELOCATION_SLOT R_AARCH64_JUMP_SLOT
#define ARCH_RELOCATION_ADDRESS R_AARCH64_GLOB_DAT
#define ARCH_RELOCATION_POINTER R_AARCH64_ABS64
#define ARCH_RELOCATION_CHOICE R_AARCH64_IRELATIVE
#define ARCH_RELOCATION_COPY R_AARCH64_COPY
#define ARCH_RELOCATION_STATIC_TLS R_AARCH64_TLS_TPREL
#define ARCH_RELOCATION_TLS_DESCRIPTOR R_AARCH64_TLSDESC
#define ARCH_FIRST_SOUND_TLS_DESCRIPTORS 0
#define ARCH_STATIC_TLS_ALIGNMENT 32
#define ARCH_ISA_AT(address) (&isa_aarch64)
/* STO_AARCH64_VARIANT_PCS. */
#define ARCH_EARLY_BINDING_MARK 0x80
#define ARCH_FINDS_LEAVES 1
#define ARCH_DECODER instruction_decode_aarch64
#define ARCH_HAS_LINK_REGISTER 1
#define ARCH_DWARF_SP 31
#define ARCH_DWARF_FP 29
#define ARCH_SYMBIND la_symbind64
#define ARCH_PLAIN_UNWIND_TABLE aarch64_plain_unwind_table
#define ARCH_CALLS_PROGRAM __attribute__((noinline))

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Even the variant calling standard leaves x16 and x17 to the linker, and so to the stubs. */
struct arch_call {
    uintptr_t x[16];
    uintptr_t x18;
    uintptr_t return_address;
    uintptr_t word, padding;
};

struct arch_frame {
    uintptr_t pc, sp, fp;
};

struct aarch64_features {
    bool has_bti;
    bool has_sve;
    bool has_sme;
};

#pragma GCC visibility push(hidden)
extern struct aarch64_features aarch64_features;
extern const char aarch64_plain_unwind_table[];
void aarch64_bypass_stub(void);
long aarch64_syscall(long a, long b, long c, long d, long e, long f, long number);
#pragma GCC visibility pop

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    return aarch64_syscall(a, b, c, d, e, f, number);
}

/* Clobbering x30 makes the function save it first. */
__attribute__((always_inline)) static inline struct arch_frame arch_read_frame(void)
{
    struct arch_frame frame;

    __asm__ volatile("mov %0, x29; mov %1, sp; adr %2, ."
                     : "=r"(frame.fp), "=r"(frame.sp), "=r"(frame.pc)
                     :
                     : "x30");
    return frame;
}

static inline uintptr_t arch_strip_signature(uintptr_t return_address)
{
    register uintptr_t x30 __asm__("x30") = return_address;

    __asm__("hint 7" : "+r"(x30)); /* xpaclri */
    return x30;
}

static inline uint64_t arch_counter(void)
{
    uint64_t count;

    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
}

static inline void arch_sync_code(void *start, size_t bytes)
{
    uintptr_t end = (uintptr_t)start + bytes, cache_type;

    __asm__ volatile("mrs %0, ctr_el0" : "=r"(cache_type));
    uintptr_t data_line_bytes = (uintptr_t)4 << (cache_type >> 16 & 15);
    uintptr_t code_line_bytes = (uintptr_t)4 << (cache_type & 15);

    for (uintptr_t at = (uintptr_t)start & -data_line_bytes; at < end; at += data_line_bytes)
        __asm__ volatile("dc cvau, %0" ::"r"(at) : "memory");
    __asm__ volatile("dsb ish" ::: "memory");
    for (uintptr_t at = (uintptr_t)start & -code_line_bytes; at < end; at += code_line_bytes)
        __asm__ volatile("ic ivau, %0" ::"r"(at) : "memory");
    __asm__ volatile("dsb ish\n\tisb" ::: "memory");
}

static inline uintptr_t *arch_call_argument(struct arch_call *call, unsigned index)
{
    return &call->x[index];
}

/* chkfeat, which older processors ignore, clears the bit if the guarded control stack is on. */
static inline bool arch_has_shadow_stack(void)
{
    register uintptr_t missing __asm__("x16") = 1;

    __asm__ volatile("hint #40" : "+r"(missing));
    return !missing;
}

static inline uintptr_t arch_call_bypass_stub(struct arch_call *call, uintptr_t return_address,
                                              uintptr_t target)
{
    call->return_address = return_address;
    if (!arch_has_shadow_stack())
        return target;
    call->x[15] = target;
    return (uintptr_t)aarch64_bypass_stub;
}

#include "arch/arm_family.h"
#endif

#endif
