/* A thread's table for the fast path: open addressing, with a free slot after the last. A forked
   child finds it zeroed, and so takes the slow path. Owner only. */
#ifndef AUDITPROF_RECORD_SLOTS_H
#define AUDITPROF_RECORD_SLOTS_H

#include "record/fast.h"

/* Where slots have been brought up to date since the owner last forgot them. With it, a program
   that opens and closes libraries does not search the whole table each time. */
struct slot_log {
    size_t count, capacity; /* a count above the capacity stands for all slots */
    struct fast_slot *slots[];
};

struct slots {
    struct fast_slot *items;
    uintptr_t mask; /* in bytes */
    size_t count;
    struct slot_log *log; /* or NULL */
    /* In no recording, and always due: for slots that are not armed, and not up to date. */
    struct rec_context unarmed, stale;
};

/* Empty, with no memory yet. */
void slots_start(struct slots *slots);
/* For a key that is not there. The slot leads to the slow path. NULL when there is no memory. */
struct fast_slot *slots_add(struct slots *slots, uintptr_t key, uintptr_t return_address);

/* Makes the slot up to date, but lead to the slow path. */
void slots_disarm(struct slots *slots, struct fast_slot *slot);

/* Makes the slow path work out every slot again. Any thread may call it. */
void slots_forget(struct slots *slots, bool is_owner);

/* Gets memory for the tables to come. */
void slots_expect_no_system_calls(void);

ALWAYS_INLINE struct rec_context *slot_context(const struct fast_slot *slot)
{
    return (struct rec_context *)((uintptr_t)slot + slot->context_distance);
}

ALWAYS_INLINE void slot_set_context(struct fast_slot *slot, const struct rec_context *context)
{
    store_relaxed(&slot->context_distance, (uintptr_t)context - (uintptr_t)slot);
    signal_fence();
}

ALWAYS_INLINE struct fast_slot *slots_find(const struct slots *slots, uintptr_t key,
                                           uintptr_t return_address)
{
    struct fast_slot *slot = (struct fast_slot *)((char *)slots->items + (key & slots->mask));

    for (; likely(slot->key); slot++) {
#if FAST_WORD == 4
        if (slot->return_address != return_address)
            continue;
#endif
        if (likely(slot->key == key))
            return slot;
    }
    (void)return_address;
    return NULL;
}

#endif
