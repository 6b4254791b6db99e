/* What the fast path reads and writes; stubs/ARCH/stubs.S has its code. It takes a call that is
   known and not due to be timed:

       if (*tick_word != fast.tick) take the slow path;
       key = return_address * FAST_SPREAD + callee.key + fast.path;
       slot = the one in fast.slots with that key;
       if (there is none, or --slot.context.countdown < 0) take the slow path;
       if (the callee is a leaf) go to it;
       fast.path = *fast.shown = slot.path;
       go to slot.resume;

   slot.resume is a return stub that belongs to the caller's path, and so puts it back as a
   constant. There is no stack to go stale, and each step is one instruction as signal handlers see
   it. */
#ifndef AUDITPROF_RECORD_FAST_H
#define AUDITPROF_RECORD_FAST_H

#define FAST_WORD __SIZEOF_POINTER__

#define FAST_PATH 0
#define FAST_MASK (1 * FAST_WORD)
#define FAST_SLOTS (2 * FAST_WORD)
#define FAST_SHOWN (3 * FAST_WORD)
#define FAST_TICK (5 * FAST_WORD)

#define SLOT_KEY 0
#define SLOT_CONTEXT (1 * FAST_WORD)
#define SLOT_RESUME (2 * FAST_WORD)
#define SLOT_PATH (3 * FAST_WORD)
#define SLOT_RETURN_ADDRESS 16 /* with 32-bit keys only */
#define SLOT_BYTES 32

#define CONTEXT_SP 16
#define CALLEE_TARGET (1 * FAST_WORD)
#define CALLEE_KEY (2 * FAST_WORD)

/* An odd number of slots, so that neighbouring sites land far apart. */
#define FAST_SPREAD (0x9e37 * SLOT_BYTES)

#ifndef __ASSEMBLER__
#include "base/compiler.h"
#include "common/recording.h"

/* 64 random bits never collide, but 32 may. A slot is never given to another key. */
struct fast_slot {
    _Alignas(SLOT_BYTES) uintptr_t key; /* 0 if it is free */
    /* A handler may fork while the fast path reads a slot, which the child then finds zeroed. That
       is harmless, since this leads to a negative countdown and the path is read last. */
    uintptr_t context_distance; /* from the slot */
    uintptr_t resume;           /* for a leaf, its path */
    uintptr_t path;             /* 0 for a leaf */
#if FAST_WORD == 4
    uintptr_t return_address;
#endif
};

/* All zeros at first, which leads to the slow path. */
struct fast_state {
    uintptr_t path; /* the key of the innermost call in progress */
    uintptr_t mask; /* in bytes */
    struct fast_slot *slots;
    uint32_t *shown; /* in the recording, for a reader */
    struct thread *thread;
    uint32_t tick; /* 0 while the fast path is closed */
};

INTERNAL __thread struct fast_state fast;

_Static_assert(offsetof(struct fast_state, tick) == (size_t)FAST_TICK &&
                   sizeof(struct fast_slot) == SLOT_BYTES &&
                   offsetof(struct rec_context, sp) == CONTEXT_SP,
               "the stubs know these");
#endif

#endif
