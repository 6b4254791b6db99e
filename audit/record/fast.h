/* What the fast path reads and writes; stubs/ARCH/stubs.S has its code. It takes a call that is
   known and not due to be timed:

       count_call:
           key = return_address * FAST_SPREAD + callee.key + fast.path;
           slot = the one in fast.slots with that key;
           if (there is none, or --slot.context.countdown < 0) take the slow path;

       if (the third argument < callee.leaf_below) {
           if (fast.tick <= 0) take the slow path;
           count_call;
           if (callee.copies) count that argument as its size;
           go to the function;
       }
       if (callee.copies || *tick_word != fast.tick) take the slow path;
       count_call;
       if (!slot.path) go to the function;
       if (slot.path is a struct fast_edge) keep the arguments there, and take its path;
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
#define SLOT_RESUME (8 + FAST_WORD)
#define SLOT_PATH (8 + 2 * FAST_WORD)
#define SLOT_BYTES 32

#define CONTEXT_BYTES 8
#define CONTEXT_SP 16
#define CALLEE_KEY (1 * FAST_WORD)
#define CALLEE_LEAF_BELOW (2 * FAST_WORD)
#define CALLEE_COPIES (3 * FAST_WORD)
#define CALLEE_TARGET (4 * FAST_WORD)

#define EDGE_PATH 0
#define EDGE_SIZES (1 * FAST_WORD)
#define EDGE_ARGUMENTS (2 * FAST_WORD)
#define EDGE_MARK 1 /* tells a struct fast_edge from a path's key */

/* Copying or comparing fewer bytes than this is too quick to stall. A larger copy is timed. */
#define FAST_SMALL_BYTES 0x10000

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
#if FAST_WORD == 4
    uintptr_t return_address;
#endif
    uintptr_t resume; /* for a leaf, its struct fast_edge */
    uintptr_t path;   /* 0 for a leaf; or a marked struct fast_edge */
};

enum { CALL_ARGUMENTS = 4 };

/* The fast path's part of an edge. It exists only if the callee has facts. */
struct fast_edge {
    uintptr_t path;
    uint64_t *sizes; /* counts by bucket */
    /* The arguments of its latest call, and then the numbers 1 and 0: what a size is a product of.
     */
    uintptr_t factors[CALL_ARGUMENTS + 2];
};

/* The kernel's word is never this. It is 0 once a second, on machines whose clock is exact. */
enum { FAST_CLOSED = -1 };

struct fast_state {
    uintptr_t path; /* the key of the innermost call in progress */
    uintptr_t mask; /* in bytes */
    struct fast_slot *slots;
    uint32_t *shown; /* in the recording, for a reader */
    struct thread *thread;
    int32_t tick; /* the thread's latest, or FAST_CLOSED. Zeroed TLS counts as closed too. */
};

INTERNAL __thread struct fast_state fast;

_Static_assert(offsetof(struct fast_state, tick) == (size_t)FAST_TICK &&
                   sizeof(struct fast_slot) == SLOT_BYTES &&
                   offsetof(struct fast_slot, path) == (size_t)SLOT_PATH &&
                   offsetof(struct fast_edge, factors) == (size_t)EDGE_ARGUMENTS &&
                   offsetof(struct rec_context, bytes) == CONTEXT_BYTES &&
                   offsetof(struct rec_context, sp) == CONTEXT_SP,
               "the stubs know these");
#endif

#endif
