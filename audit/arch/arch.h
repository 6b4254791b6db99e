/* What an architecture provides. To port, copy a folder beside this file, add its name to
   audit/CMakeLists.txt, and make the scenarios pass.

   stubs/ARCH/stubs.S has the stubs. A call takes this way:

       caller -> entry stub -> return stub -> the function -> return stub -> caller

   The entry stub runs the fast path of record/fast.h, or else a thunk that asks the
   callee's handler where to resume. A return stub ends in arch_leave_fast, or in arch_leave_thunk
   for the slow path. A leaf's untimed call has no return stub, and that of a function whose result
   counts ends in arch_leave_with_result. Stubs and thunks keep every register that
   either side could rely on, and the stack exactly as the caller made it. The C code uses general
   registers only.

   Stubs come in blocks, filled with copies of a template. Each block is followed by
   its cells, so that a stub finds its cell at a fixed distance.

   machine.h defines, for C and assembly:

       ARCH_ELF_MACHINE, ARCH_MAX_PAGE_BYTES, ARCH_STUB_BLOCK_BYTES, ARCH_STUB_PROTECTION
       ARCH_RETURN_STUB_BYTES   a power of two, at least the size of a cell
       ARCH_ENTRY_STUB_BYTES    the same, unless ARCH_ENTRY_CODE_BYTES is the size of a block
       ARCH_RETURN_POINT        how far into a return stub the function returns to
       ARCH_HAS_COUNTER         whether user code can read a counter
       ARCH_COUNTER_SOURCE      the kernel's name for it as a clock source; "" if always sound
       ARCH_COUNTER_SHIFT       ticks are the counter shifted left by this, to hold fractions
       ARCH_OWN_CONVENTION      names, each followed by a space, that no stub may stand in for
       ARCH_RELOCATION_SLOT, ARCH_RELOCATION_ADDRESS, ARCH_RELOCATION_POINTER,
       ARCH_RELOCATION_CHOICE, ARCH_RELOCATION_COPY,
       ARCH_RELOCATION_STATIC_TLS, ARCH_RELOCATION_TLS_DESCRIPTOR
       ARCH_FIRST_SOUND_TLS_DESCRIPTORS  glibc 2.N's slow path for them keeps every register
       ARCH_STATIC_TLS_ALIGNMENT  glibc's TCB_ALIGNMENT
       ARCH_ISA_AT(address)     the struct isa of the code there; patching.h has the rest
       ARCH_FINDS_LEAVES        optional: whether it provides leaf_step.h
       ARCH_DECODER             of common/instruction.h, with ARCH_HAS_LINK_REGISTER; ARMv7 has none
       ARCH_DWARF_SP, ARCH_DWARF_FP  optional: register numbers in .eh_frame; walking the stack
                                also takes arch_read_frame and arch_strip_signature
       ARCH_SYMBIND             la_symbind64 or la_symbind32
       ARCH_PLAIN_UNWIND_TABLE  optional: an .eh_frame_hdr for return stubs, for all but libgcc
       ARCH_CHAIN_STEPS, ARCH_CHAIN_STEP_BYTES  optional: a return stub's thunk is entered a step
                                early for each stub that it returns into, so that unwinders can tell
       ARCH_CALLS_PROGRAM       marks a function that calls the program from a handler
       ARCH_KEEPS_REGISTERS     optional: makes a function save those that it uses
       ARCH_TABLE_FINDER_NAME   optional: libc's function that gives the unwind table of an address,
       ARCH_OWN_TABLE_FINDER    and what answers in its place for the module's addresses
       ARCH_EARLY_BINDING_MARK  optional: the st_other bit of imports that a lazy loader binds at
                                once and without auditing

   and `struct arch_call`, the registers that a thunk saved, with a member `return_address` that
   the thunk reloads and, on leaving, the cell's `word`; and `struct entry_cell`. plt.h describes
   the loader's PLT hooks; x86_64/plt.h explains it. */
#ifndef AUDITPROF_ARCH_ARCH_H
#define AUDITPROF_ARCH_ARCH_H

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What the fast path reads of the callee and the module, for an entry stub that keeps copies. */
struct entry_inputs {
    uintptr_t key, target, leaf_below;
    bool copies;
    bool is_prepared; /* else the two before it are not known yet */
    const void *fast_state;
    const volatile int32_t *tick_word;
};
#endif

#include "machine.h"

#ifndef ARCH_TABLE_FINDER_NAME
#define ARCH_TABLE_FINDER_NAME ""
#define ARCH_OWN_TABLE_FINDER 0
#endif
#ifndef ARCH_PLAIN_UNWIND_TABLE
#define ARCH_PLAIN_UNWIND_TABLE NULL
#endif

#ifndef ARCH_EARLY_BINDING_MARK
#define ARCH_EARLY_BINDING_MARK 0
#endif
#ifndef ARCH_KEEPS_REGISTERS
#define ARCH_KEEPS_REGISTERS
#endif
#ifndef ARCH_CHAIN_STEPS
#define ARCH_CHAIN_STEPS 0
#define ARCH_CHAIN_STEP_BYTES 0
#endif
#ifndef ARCH_FINDS_LEAVES
#define ARCH_FINDS_LEAVES 0
#endif

#define ARCH_TEMPLATE_BYTES 4096
#ifdef ARCH_ENTRY_CODE_BYTES
#define ARCH_ENTRY_TEMPLATE_BYTES ARCH_ENTRY_CODE_BYTES
#else
#define ARCH_ENTRY_CODE_BYTES ARCH_STUB_BLOCK_BYTES
#define ARCH_ENTRY_TEMPLATE_BYTES ARCH_TEMPLATE_BYTES
#endif
/* Unwinders only find stubs that lie inside the module, so room for them is set aside there. */
#ifndef ARCH_RETURN_AREA_MB
#define ARCH_ENTRY_AREA_MB 2
#define ARCH_RETURN_AREA_MB 6
#endif
#define ARCH_ENTRY_AREA_BYTES (ARCH_ENTRY_AREA_MB << 20)
#define ARCH_RETURN_AREA_BYTES (ARCH_RETURN_AREA_MB << 20)

#ifndef __ASSEMBLER__
#pragma GCC visibility push(hidden)

struct callee;

typedef void stub_thunk(void);

struct return_cell {
    uintptr_t target;
    uintptr_t return_address;
    stub_thunk *thunk;
    uintptr_t word; /* see record/engine.h */
};

extern const char arch_entry_template[ARCH_ENTRY_TEMPLATE_BYTES];
extern const char arch_return_template[ARCH_TEMPLATE_BYTES];
/* Zero-filled, aligned to a page, and covered by unwind tables. */
extern char arch_entry_area[ARCH_ENTRY_AREA_BYTES];
extern char arch_return_area[ARCH_RETURN_AREA_BYTES];
void arch_leave_fast(void);
void arch_leave_with_result(void);
void arch_leave_thunk(void);

#pragma GCC visibility pop

// NOLINTBEGIN(readability-redundant-declaration): these state what machine.h must define.

/* Returns -errno on failure. */
static inline long arch_syscall(long number, long a, long b, long c, long d, long e, long f);

/* As cheap as possible: it may overlap with the instructions around it. */
static inline uint64_t arch_counter(void);
/* Waits until earlier instructions are done, and holds back later ones. */
static inline void arch_fence(void);
/* Makes code that was just written safe to run. */
static inline void arch_sync_code(void *start, size_t bytes);

/* Clears the word's low byte, which is 0 or 1, and returns what it was, in a step that no signal
   can split. Other threads do not count. */
static inline bool arch_claim(uintptr_t *word);

/* Adds to a counter that only this thread writes, in the same kind of step. */
static inline void arch_add(uint64_t *counter, uint64_t amount);

/* Makes an entry stub lead to the callee. */
static inline void arch_fill_entry(struct entry_cell *cell, struct callee *callee,
                                   const struct entry_inputs *inputs);

/* The address in the thread's control block of its vector of TLS blocks. */
static inline const void *arch_tls_vector(void);

/* The same number on entering and on leaving a call, and lower for a nested call. */
static inline uintptr_t arch_call_sp(const struct arch_call *call);
/* One of the first four integer arguments. */
static inline uintptr_t *arch_call_argument(struct arch_call *call, unsigned index);
/* On leaving. */
static inline uintptr_t arch_call_result(const struct arch_call *call);
/* Whether the processor checks each return against the call that it pairs with. */
static inline bool arch_has_shadow_stack(void);
/* Makes a call that would return to a return stub go straight to `return_address`. Returns where
   to resume in place of `target`. */
static inline uintptr_t arch_call_bypass_stub(struct arch_call *call, uintptr_t return_address,
                                              uintptr_t target);

// NOLINTEND(readability-redundant-declaration)
#endif

#endif
