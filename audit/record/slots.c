#include "record/slots.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"

enum {
    FIRST_SLOTS = 256,
    /* Room past the last home slot, for those that collide there. */
    TAIL_SLOTS = 32,
    SLOTS_PER_LOG_ENTRY = 32,
    /* Moving a slot costs less than a few missed guesses. */
    CALLS_PER_MOVED_SLOT = 32,
    REORDER_BACKOFF = 4,
    CALLS_RATIO_OF_PASSES = 8,
    FIRST_REORDER_CALLS = 128 << 10,
    FEW_CALLS = 512, /* such slots need no order among them */
    CHUNK_BYTES = 64 << 10,
    SANDBOX_BYTES = 4 << 20,
    FAR_FROM_WRAPPING = 0xc000, /* as a countdown */
};

/* Memory that is left, as its start and its number of slots. A forked child inherits it zeroed. */
struct chunk {
    struct fast_slot *start;
    size_t count;
};

static struct fast_slot free_slot;
static struct chunk spare;
static bool is_spare_in_use;

static struct chunk make_chunk(struct fast_slot *start, size_t bytes)
{
    if (start)
        SYSTEM_CALL(SYS_madvise, start, bytes, MADV_WIPEONFORK);
    return (struct chunk){ start, start ? bytes / sizeof *start : 0 };
}

static struct fast_slot *map_table(size_t bytes)
{
    void *start = bytes >= SYSTEM_HUGE_PAGE_BYTES ? system_map_huge(bytes) : NULL;

    if (!start)
        start = system_map(NULL, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    heap_count_other(start ? (ptrdiff_t)bytes : 0);
    return make_chunk(start, bytes).start;
}

static struct fast_slot *allocate(size_t count)
{
    size_t bytes = align_up(count * SLOT_BYTES, startup.page_bytes);
    struct fast_slot *start = NULL;

    if (!__atomic_exchange_n(&is_spare_in_use, true, __ATOMIC_ACQUIRE)) {
        if (spare.count < count && bytes < CHUNK_BYTES && !system_is_sealed())
            spare = make_chunk(system_map_zeros(CHUNK_BYTES), CHUNK_BYTES);
        if (spare.count >= count) {
            start = spare.start;
            spare = (struct chunk){ start + count, spare.count - count };
        }
        store_release(&is_spare_in_use, false);
    }
    /* A search would read each page first, and so take two faults for it. */
    for (size_t i = 0; start && i < count; i += startup.page_bytes / SLOT_BYTES)
        store_relaxed(&start[i].key, 0);
    return start ? start : map_table(bytes);
}

void slots_expect_no_system_calls(void)
{
    if (!__atomic_exchange_n(&is_spare_in_use, true, __ATOMIC_ACQUIRE)) {
        spare = make_chunk(system_map_zeros(SANDBOX_BYTES), SANDBOX_BYTES);
        store_release(&is_spare_in_use, false);
    }
}

void slots_start(struct slots *slots)
{
    slots->items = &free_slot;
    slots->next_reorder = FIRST_REORDER_CALLS;
    slots->unarmed.count = slots->stale.count = FAR_FROM_WRAPPING;
}

static struct fast_slot *end_of(struct fast_slot *items, uintptr_t mask)
{
    return mask ? items + mask / SLOT_BYTES + TAIL_SLOTS : items;
}

/* NULL if the same is there already, or if there is no room. */
static struct fast_slot *place_for(struct fast_slot *items, uintptr_t mask,
                                   const struct fast_slot *wanted)
{
    struct fast_slot *slot = slots_search(items, mask, wanted->key, slot_return_address(wanted));

    return !slot->key && slot < end_of(items, mask) ? slot : NULL;
}

/* It stays mapped, for a fast path that a signal handler interrupted. That finds zeros, as it
   would after a fork. */
static void give_back(struct fast_slot *items, size_t bytes)
{
    if (bytes >= CHUNK_BYTES && !SYSTEM_CALL(SYS_madvise, items, bytes, MADV_DONTNEED))
        heap_count_other(-(ptrdiff_t)bytes);
}

static struct slot_log *full_log(size_t capacity)
{
    struct slot_log *log = heap_allocate(sizeof *log + capacity * sizeof(struct fast_slot *));

    if (log)
        *log = (struct slot_log){ capacity + 1, capacity };
    return log;
}

static uint64_t calls_of(const struct slots *slots, const struct fast_slot *slot)
{
    const struct rec_context *context = slot_context(slot);

    return context == &slots->unarmed || context == &slots->stale
               ? 0
               : rec_context_calls(context->count);
}

static void copy_busy(const struct slots *slots, uint64_t least_calls, struct fast_slot *items,
                      uintptr_t mask)
{
    const struct fast_slot *end = end_of(slots->items, slots->mask);
    struct fast_slot *place;

    for (const struct fast_slot *slot = slots->items; slot < end; slot++) {
        if (slot->key && (!least_calls || calls_of(slots, slot) >= least_calls) &&
            (place = place_for(items, mask, slot))) {
            *place = *slot;
            slot_set_context(place, slot_context(slot));
        }
    }
}

/* Into a new table, since a fast path that a signal handler interrupted may be reading the old one.
   Slots with `busy_calls` choose their places first, and then the less and less busy. */
static void move(struct slots *slots, size_t count, uint64_t busy_calls)
{
    struct fast_slot *old_items = slots->items, *items = allocate(count + TAIL_SLOTS);
    size_t old_bytes = slots->mask + SLOT_BYTES;
    uintptr_t mask = (count - 1) * SLOT_BYTES;

    if (!items)
        return;
    for (; busy_calls >= FEW_CALLS; busy_calls /= CALLS_RATIO_OF_PASSES)
        copy_busy(slots, busy_calls, items, mask);
    copy_busy(slots, 0, items, mask);
    store_release(&slots->log, full_log(count / SLOTS_PER_LOG_ENTRY));
    store_release(&slots->items, items);
    store_release(&slots->mask, mask);
    give_back(old_items, old_bytes);
}

static void enlarge(struct slots *slots)
{
    size_t bytes = slots->mask + SLOT_BYTES;

    move(slots,
         slots->mask ? bytes / SLOT_BYTES * (bytes < SYSTEM_HUGE_PAGE_BYTES ? 4 : 2) : FIRST_SLOTS,
         0);
}

/* Each move keeps address space, so they soon become rare. */
void slots_reorder(struct slots *slots)
{
    uint64_t displaced_calls = slots->displaced_calls;
    size_t count = slots->mask / SLOT_BYTES + 1;

    slots->next_reorder = displaced_calls * REORDER_BACKOFF;
    if (displaced_calls < count * CALLS_PER_MOVED_SLOT)
        slots->next_reorder = count * CALLS_PER_MOVED_SLOT;
    else
        move(slots, count, displaced_calls / CALLS_RATIO_OF_PASSES);
}

/* A search in a huge table misses the cache anyway, and then a few more steps cost little. */
static bool is_full(const struct slots *slots)
{
    size_t count = slots->mask / SLOT_BYTES;

    return slots->count >= (slots->mask > SYSTEM_HUGE_PAGE_BYTES / 2 ? count / 4 * 3 : count / 2);
}

struct fast_slot *slots_add(struct slots *slots, uintptr_t key, uintptr_t return_address)
{
    if (is_full(slots))
        enlarge(slots);
    bool has_room = key && !is_full(slots);
    struct fast_slot *slot = slots_search(slots->items, slots->mask, key, return_address);

    if (!has_room || slot->key || slot >= end_of(slots->items, slots->mask))
        return NULL;
    slots->count++;
    slot_set_context(slot, &slots->stale);
#if FAST_WORD == 4
    slot->return_address = return_address;
#endif
    (void)return_address;
    signal_fence();
    slot->key = key;
    return slot;
}

void slots_disarm(struct slots *slots, struct fast_slot *slot)
{
    struct slot_log *log = slots->log;

    if (log && log->count <= log->capacity) {
        if (log->count < log->capacity)
            store_relaxed(&log->slots[log->count], slot);
        store_release(&log->count, log->count + 1);
    }
    slot_set_context(slot, &slots->unarmed);
}

static void forget(struct slots *slots, struct fast_slot *slot)
{
    if (load_relaxed(&slot->key))
        slot_set_context(slot, &slots->stale);
}

void slots_forget(struct slots *slots, bool is_owner)
{
    uintptr_t mask = load_acquire(&slots->mask);
    struct fast_slot *items = load_acquire(&slots->items);
    struct slot_log *log = load_acquire(&slots->log);
    size_t logged = log ? load_acquire(&log->count) : 0;

    if (log && logged <= log->capacity)
        for (size_t i = 0; i < logged; i++)
            forget(slots, load_relaxed(&log->slots[i]));
    else
        for (struct fast_slot *slot = items; slot < end_of(items, mask); slot++)
            forget(slots, slot);
    if (log && is_owner)
        store_release(&log->count, 0);
}
