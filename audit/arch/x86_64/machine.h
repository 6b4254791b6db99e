/* x86-64: see ../arch.h. */
#ifndef AUDITPROF_ARCH_MACHINE_H
#define AUDITPROF_ARCH_MACHINE_H

#define ARCH_ELF_MACHINE EM_X86_64
#define ARCH_MAX_PAGE_BYTES 4096
#define ARCH_STUB_BLOCK_BYTES 16384
#define ARCH_STUB_PROTECTION (PROT_READ | PROT_EXEC)
/* Each has its own copy of the fast path, so that its jumps are predicted apart from the others'.
 */
#define ARCH_ENTRY_STUB_BYTES 384
#define ARCH_ENTRY_CODE_BYTES (512 * ARCH_ENTRY_STUB_BYTES)
#define ARCH_RETURN_STUB_BYTES 32
#define ARCH_CHAIN_STEPS 7
#define ARCH_CHAIN_STEP_BYTES 4
#define ARCH_RETURN_POINT 10
#define ARCH_HAS_COUNTER 1
#define ARCH_COUNTER_SOURCE "tsc"
#define ARCH_COUNTER_SHIFT 4
#define ARCH_OWN_CONVENTION ""
#define ARCH_RELOCATION_SLOT R_X86_64_JUMP_SLOT
#define ARCH_RELOCATION_ADDRESS R_X86_64_GLOB_DAT
#define ARCH_RELOCATION_POINTER R_X86_64_64
#define ARCH_RELOCATION_CHOICE R_X86_64_IRELATIVE
#define ARCH_RELOCATION_COPY R_X86_64_COPY
#define ARCH_RELOCATION_STATIC_TLS R_X86_64_TPOFF64
#define ARCH_RELOCATION_TLS_DESCRIPTOR R_X86_64_TLSDESC
#define ARCH_FIRST_SOUND_TLS_DESCRIPTORS 40 /* glibc bug 31372 */
#define ARCH_STATIC_TLS_ALIGNMENT 64
#define ARCH_ISA_AT(address) (&isa_x86_64)
#define ARCH_FINDS_LEAVES 1
#define ARCH_DECODER instruction_decode_x86_64
#define ARCH_HAS_LINK_REGISTER 0
#define ARCH_DWARF_SP 7
#define ARCH_DWARF_FP 6
#define ARCH_SYMBIND la_symbind64
#define ARCH_PLAIN_UNWIND_TABLE x86_plain_unwind_table
#define ARCH_KEEPS_REGISTERS __attribute__((no_caller_saved_registers))
#define ARCH_CALLS_PROGRAM __attribute__((force_align_arg_pointer, noinline))

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct arch_frame {
    uintptr_t pc, sp, fp;
};

struct arch_call {
    uintptr_t arguments[6]; /* rdi, rsi, rdx, rcx, r8, r9 */
    uintptr_t rax, r10, r11;
    uintptr_t word;
    uintptr_t return_address;
};

struct entry_cell {
    _Alignas(64) void (*slow_path)(void);
    struct callee *callee;
    uintptr_t key, target;
    uintptr_t fast_state_offset; /* from the thread pointer */
    const volatile int32_t *tick_word;
    uintptr_t leaf_below;
    bool copies;
};

__attribute__((visibility("hidden"))) void x86_enter_thunk(void);
__attribute__((visibility("hidden"))) void x86_bypass_stub(void);
__attribute__((visibility("hidden"))) extern const char x86_plain_unwind_table[];

static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;

    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline uint64_t arch_counter(void)
{
    return __builtin_ia32_rdtsc();
}

static inline void arch_fence(void)
{
    __asm__ volatile("lfence" ::: "memory");
}

/* Instruction caches are coherent here. */
static inline void arch_sync_code(void *start, size_t bytes)
{
    (void)start;
    (void)bytes;
}

static inline bool arch_claim(uintptr_t *word)
{
    bool was_free;

    __asm__ volatile("shrb %1" : "=@ccc"(was_free), "+m"(*(uint8_t *)word) : : "memory");
    return was_free;
}

static inline const void *arch_tls_vector(void)
{
    const void *vector;

    __asm__("mov %%fs:8, %0" : "=r"(vector));
    return vector;
}

__attribute__((always_inline)) static inline struct arch_frame arch_read_frame(void)
{
    struct arch_frame frame;

    __asm__ volatile("mov %%rbp, %0; mov %%rsp, %1; lea 0(%%rip), %2"
                     : "=r"(frame.fp), "=r"(frame.sp), "=r"(frame.pc));
    return frame;
}

static inline uintptr_t arch_strip_signature(uintptr_t return_address)
{
    return return_address;
}

static inline uintptr_t arch_call_sp(const struct arch_call *call)
{
    return (uintptr_t)&call->return_address;
}

static inline uintptr_t arch_call_result(const struct arch_call *call)
{
    return call->rax;
}

static inline void arch_add(uint64_t *counter, uint64_t amount)
{
    __asm__ volatile("addq %1, %0" : "+m"(*counter) : "er"(amount) : "cc");
}

static inline void arch_fill_entry(struct entry_cell *cell, struct callee *callee,
                                   const struct entry_inputs *inputs)
{
    uintptr_t thread_pointer;

    __asm__("mov %%fs:0, %0" : "=r"(thread_pointer));
    cell->slow_path = x86_enter_thunk;
    cell->callee = callee;
    cell->key = inputs->key;
    cell->target = inputs->target;
    cell->fast_state_offset = (uintptr_t)inputs->fast_state - thread_pointer;
    cell->tick_word = inputs->tick_word;
    /* A thread that is still binding the import must not undo another's first call. */
    if (inputs->is_prepared) {
        cell->copies = inputs->copies;
        cell->leaf_below = inputs->leaf_below;
    }
}

static inline uintptr_t *arch_call_argument(struct arch_call *call, unsigned index)
{
    return &call->arguments[index];
}

static inline bool arch_has_shadow_stack(void)
{
    uintptr_t pointer = 0;

    __asm__("rdsspq %0" : "+r"(pointer)); /* does nothing if there is none */
    return pointer != 0;
}

static inline uintptr_t arch_call_bypass_stub(struct arch_call *call, uintptr_t return_address,
                                              uintptr_t target)
{
    call->return_address = return_address;
    if (!arch_has_shadow_stack())
        return target;
    call->r11 = target;
    return (uintptr_t)x86_bypass_stub;
}
#endif

#endif
