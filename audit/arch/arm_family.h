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
    return (uintptr_t)(call + 1);
}

static inline uintptr_t arch_call_result(const struct arch_call *call)
{
    return *(const uintptr_t *)call;
}

static inline void arch_add(uint64_t *counter, uint64_t amount)
{
    __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED);
}

/* All entry stubs share one fast path, which finds the rest in the callee and the module. */
struct entry_cell {
    void (*fast_path)(void);
    struct callee *callee;
};

__attribute__((visibility("hidden"))) void arm_family_enter_fast(void);

static inline void arch_fill_entry(struct entry_cell *cell, struct callee *callee,
                                   const struct entry_inputs *inputs)
{
    (void)inputs;
    *cell = (struct entry_cell){ arm_family_enter_fast, callee };
}

#endif
