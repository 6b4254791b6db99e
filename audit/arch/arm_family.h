/* The part of arch.h's contract that reads the same on AArch64 and ARMv7. Their machine.h includes
   it after defining struct arch_call. */
#ifndef AUDITPROF_ARCH_ARM_FAMILY_H
#define AUDITPROF_ARCH_ARM_FAMILY_H

static inline void arch_fence(void)
{
    __asm__ volatile("isb" ::: "memory");
}

static inline bool arch_claim(uintptr_t *word)
{
    return __atomic_exchange_n((uint8_t *)word, 0, __ATOMIC_RELAXED);
}

static inline const void *arch_tls_vector(void)
{
    return *(const void *const *)__builtin_thread_pointer();
}

static inline uintptr_t arch_call_sp(const struct arch_call *call)
{
    return (uintptr_t)call;
}

#endif
