/* ARMv7 with the hard-float ABI: see ../arch.h. */
#ifndef AUDITPROF_ARCH_MACHINE_H
#define AUDITPROF_ARCH_MACHINE_H

#define ARCH_ELF_MACHINE EM_ARM
#define ARCH_MAX_PAGE_BYTES 4096
#define ARCH_STUB_BLOCK_BYTES 4096
#define ARCH_STUB_PROTECTION (PROT_READ | PROT_EXEC)
#define ARCH_ENTRY_STUB_BYTES 8
#define ARCH_RETURN_STUB_BYTES 16
#define ARCH_RETURN_POINT 8
#define ARCH_HAS_COUNTER 0
#define ARCH_COUNTER_SOURCE ""
#define ARCH_COUNTER_SHIFT 0
/* It pops a word that its caller pushed. */
#define ARCH_OWN_CONVENTION "__gnu_mcount_nc "
#define ARCH_RELOCATION_SLOT R_ARM_JUMP_SLOT
#define ARCH_RELOCATION_ADDRESS R_ARM_GLOB_DAT
#define ARCH_RELOCATION_POINTER R_ARM_ABS32
#define ARCH_RELOCATION_CHOICE R_ARM_IRELATIVE
#define ARCH_RELOCATION_COPY R_ARM_COPY
#define ARCH_RELOCATION_STATIC_TLS R_ARM_TLS_TPOFF32
#define ARCH_RELOCATION_TLS_DESCRIPTOR R_ARM_TLS_DESC
#define ARCH_FIRST_SOUND_TLS_DESCRIPTORS 40 /* glibc bug 31405 */
#define ARCH_STATIC_TLS_ALIGNMENT 32
#define ARCH_ISA_AT(address) ((address)&1 ? &isa_thumb : &isa_arm)
#define ARCH_SYMBIND la_symbind32
#define ARCH_CALLS_PROGRAM __attribute__((noinline))
#define ARCH_TABLE_FINDER_NAME "__gnu_Unwind_Find_exidx "
#define ARCH_OWN_TABLE_FINDER arm_find_own_table

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

struct arch_call {
    uintptr_t r[6];
    uintptr_t word;
    uintptr_t return_address;
};

#pragma GCC visibility push(hidden)
struct moved_code;

void arm_append_constant(struct moved_code *moved, bool is_thumb, unsigned destination,
                         uint32_t value);
const void *arm_find_own_table(uintptr_t address, int *entry_count);
#pragma GCC visibility pop

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
    register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;
    register long r7 __asm__("r7") = number;

    __asm__ volatile("svc #0"
                     : "+r"(r0)
                     : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r7)
                     : "memory");
    return r0;
}

static inline uint64_t arch_counter(void)
{
    return 0;
}

static inline void arch_sync_code(void *start, size_t bytes)
{
    arch_syscall(__ARM_NR_cacheflush, (long)start, (long)((char *)start + bytes), 0, 0, 0, 0);
}

static inline uintptr_t *arch_call_argument(struct arch_call *call, unsigned index)
{
    return &call->r[index];
}

static inline bool arch_has_shadow_stack(void)
{
    return false;
}

static inline uintptr_t arch_call_bypass_stub(struct arch_call *call, uintptr_t return_address,
                                              uintptr_t target)
{
    call->return_address = return_address;
    return target;
}

#include "arch/arm_family.h"
#endif

#endif
