#include "record/callers.h"

#include "base/clock.h"
#include "record/edge.h"
#include "record/schedule.h"
#include "record/walk.h"

enum {
    MOST_DEPTH = 32,
    MOST_CALLERS = 32768, /* in a process; deep ones are refused first */
    LEAST_CALL_WORTH = 512,
    LEAST_GAP_BITS = 14,
    FIRST_SPARSENESS = 7,
    MOST_GAP_BITS = 8 * sizeof(uintptr_t) - 4,
    /* Walks may take one part in this many of a thread's running time. Each time that they are this
       far ahead, the gaps between samples grow fourfold, and each time that they are behind, they
       halve. */
    PARTS_OF_TIME = 100,
    BALANCE_US = 25,
    WALKED_CALL_US = 250,
};

struct caller {
    struct trie_node node; /* by image and ELF address */
    struct trie_node *callers;
    const struct eh_rule *rule;
    struct rec_caller *record;
};

static uint32_t caller_count;

static struct caller *add_caller(struct trie_node **siblings, const struct walk *walk,
                                 const struct edge *edge, const struct caller *inner)
{
    uintptr_t address = walk->pc - walk->image->bias;
    rec_offset object = image_record(walk->image);
    struct rec_caller *record = object ? store_allocate(sizeof *record, STORE_PATH) : NULL;
    struct caller *caller =
        record ? trie_intern(siblings, walk->image, address, sizeof *caller) : NULL;

    if (!caller)
        return NULL;
    *record = (struct rec_caller){ .inner = inner ? store_offset(inner->record) : 0,
                                   .context = store_offset(edge->context),
                                   .object = object,
                                   .return_address = address };
    push_atomically(&store_header->callers, &record->next, store_offset(record));
    add_atomically(&caller_count, 1);
    caller->rule = walk_rule(walk);
    signal_fence();
    caller->record = record;
    return caller;
}

/* Returns the outermost caller that there is room for, or NULL. */
NOINLINE static struct rec_caller *walk_callers(struct edge *edge)
{
    const struct site *site = edge->path->site;
    struct caller *outermost = NULL;
    struct walk walk;

    /* A call's end may be noticed late, from another place. */
    if (!walk_begin(&walk) ||
        (!site->is_tail_call &&
         (walk.image != site_image(site) || walk.pc - walk.image->bias != site->node.number)))
        return NULL;
    for (unsigned depth = 0; depth < MOST_DEPTH; depth++) {
        struct trie_node **siblings = outermost ? &outermost->callers : &edge->callers.innermost;
        struct caller *caller = trie_find(siblings, walk.image, walk.pc - walk.image->bias);
        if (!caller &&
            load_relaxed(&caller_count) < MOST_CALLERS - depth * (MOST_CALLERS / 2 / MOST_DEPTH))
            caller = add_caller(siblings, &walk, edge, outermost);
        if (!caller || !caller->record)
            break;
        outermost = caller;
        if (!walk_step(&walk, caller->rule))
            break;
    }
    return outermost ? outermost->record : NULL;
}

static void pay_for_walk(struct thread *thread)
{
    struct walk_budget *budget = &thread->walks;
    int64_t ran_ticks = thread_now(thread) - thread->wait_ticks;

    if (budget->ran_ticks)
        budget->balance_ticks += (ran_ticks - budget->ran_ticks) / PARTS_OF_TIME;
    budget->ran_ticks = ran_ticks;
    budget->balance_ticks -= (int64_t)(clock_after() - thread->record->last_ticks);
    if (budget->balance_ticks < -clock_us(BALANCE_US))
        budget->doublings = MINIMUM(budget->doublings + 2, MOST_GAP_BITS);
    else if (budget->balance_ticks > clock_us(BALANCE_US))
        budget->doublings -= budget->doublings > 0;
    else
        return;
    budget->balance_ticks = 0;
}

/* Gaps grow as the square root of a context's worth, so that the large ones get most samples and
   the small ones still get some. */
static void set_mean_gap(const struct thread *thread, struct edge *edge)
{
    struct caller_sampling *sampling = &edge->callers;
    uint64_t calls = edge_calls(edge) | 1, bytes = edge->context->bytes;
    uint64_t call_worth = MAXIMUM(bytes / calls, LEAST_CALL_WORTH);
    unsigned worth_bits = 64 - __builtin_clzll((bytes + calls * call_worth) | 1);
    unsigned bits = (worth_bits + FIRST_SPARSENESS) / 2 + thread->walks.doublings;

    bits = MINIMUM(MAXIMUM(bits, LEAST_GAP_BITS), MOST_GAP_BITS);
    if (bits > sampling->gap_bits)
        sampling->worth_left <<= bits - sampling->gap_bits;
    else
        sampling->worth_left >>= sampling->gap_bits - bits;
    sampling->gap_bits = bits;
    sampling->call_worth = MINIMUM(call_worth, (uintptr_t)1 << MOST_GAP_BITS);
}

static uintptr_t draw_gap(struct thread *thread, const struct caller_sampling *sampling)
{
    return (uintptr_t)(1 + schedule_random(thread, 2 << LEAST_GAP_BITS))
           << (sampling->gap_bits - LEAST_GAP_BITS);
}

void callers_count(struct thread *thread, struct edge *edge, uintptr_t bytes)
{
    struct caller_sampling *sampling = &edge->callers;

    if (edge->facts->size_kind != REC_SIZE_ALLOCATED || store_header->mode == REC_MODE_COUNT ||
        !edge->is_listed || clock_is_stopped) {
        sampling->worth_left = UINTPTR_MAX;
        return;
    }
    if (!sampling->gap_bits) {
        set_mean_gap(thread, edge);
        sampling->worth_left = draw_gap(thread, sampling);
    }
    if (edge_skips_callers(edge, bytes))
        return;
    /* A call that no gap could pass over stands for itself, and any other for the gaps that end in
       it. */
    uint64_t worth = (uint64_t)bytes + sampling->call_worth, share = RECORDING_WHOLE_CALL;
    if (worth >> sampling->gap_bits < 2) {
        uint64_t gaps = 0, reached = sampling->worth_left;
        for (; reached <= worth; reached += draw_gap(thread, sampling))
            gaps += (uint64_t)1 << sampling->gap_bits;
        sampling->worth_left = reached - worth;
        share = gaps / worth * RECORDING_WHOLE_CALL + gaps % worth * RECORDING_WHOLE_CALL / worth;
    }
    struct rec_caller *outermost = walk_callers(edge);
    if (outermost) {
        add_as_owner(&outermost->call_parts, share);
        add_as_owner(&outermost->bytes, bytes * share / RECORDING_WHOLE_CALL);
    }
    thread->is_disturbed = true;
    pay_for_walk(thread);
    set_mean_gap(thread, edge);
}

rec_offset callers_of_slow_call(struct thread *thread, struct edge *edge, int64_t ticks)
{
    struct rec_caller *outermost = ticks >= clock_us(WALKED_CALL_US) ? walk_callers(edge) : NULL;

    thread->is_disturbed = true;
    return outermost ? store_offset(outermost) : 0;
}
