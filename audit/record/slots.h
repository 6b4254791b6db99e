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
    uint64_t displaced_calls, next_reorder;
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

/* For slots_note_calls. */
void slots_reorder(struct slots *slots);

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

/* 0 where keys are wide enough to need none. */
ALWAYS_INLINE uintptr_t slot_return_address(const struct fast_slot *slot)
{
#if FAST_WORD == 4
    return slot->return_address;
#else
    (void)slot;
    return 0;
#endif
}

ALWAYS_INLINE struct fast_slot *slots_home(struct fast_slot *items, uintptr_t mask, uintptr_t key)
{
    return (struct fast_slot *)((char *)items + (key & mask));
}

/* The key's slot, or else the free one where it would go. */
ALWAYS_INLINE struct fast_slot *slots_search(struct fast_slot *items, uintptr_t mask, uintptr_t key,
                                             uintptr_t return_address)
{
    struct fast_slot *slot = slots_home(items, mask, key);

    while (unlikely(slot->key != key ||
                    (FAST_WORD == 4 && slot_return_address(slot) != return_address)) &&
           slot->key)
        slot++;
    return slot;
}

ALWAYS_INLINE struct fast_slot *slots_find(const struct slots *slots, uintptr_t key,
                                           uintptr_t return_address)
{
    struct fast_slot *slot = slots_search(slots->items, slots->mask, key, return_address);

    return likely(slot->key) ? slot : NULL;
}

/* Tells of calls that went through the slot, which may be gone afterwards. One that is not where
   its search begins makes the processor guess wrong, which costs more than all the rest of the fast
   path. So the busiest are given their own places now and then. */
ALWAYS_INLINE void slots_note_calls(struct slots *slots, const struct fast_slot *slot,
                                    uint32_t calls)
{
    if (slot != slots_home(slots->items, slots->mask, slot->key) &&
        unlikely((slots->displaced_calls += calls) >= slots->next_reorder))
        slots_reorder(slots);
}

#endif
