#include "record/calibration.h"

#include "base/clock.h"
#include "base/system.h"
#include "record/engine.h"
#include "record/threads.h"

enum {
    TIMED_CALLS = 16,
    UNTIMED_CALLS = 8 * TIMED_CALLS,
    /* The processor's speed changes, so this is repeated, at a pace that slows as the run grows. */
    LEAST_SPACING_US = 2000,
    RUN_PARTS_PER_SPACING = 16,
};

enum kind { TIMED, FRAMED, LEAF, KINDS };

/* Of TIMED_CALLS calls. */
struct batch {
    int64_t ticks, inside_ticks;
};

static void do_nothing(void)
{
}

/* Two jumps lead to a library's function too. */
static void like_a_plt_entry(void)
{
    void (*volatile target)(void) = do_nothing;
    target();
}

static struct function nothing;
static struct callee callees[KINDS] = {
    [TIMED] = { .target = (uintptr_t)do_nothing, .function = &nothing, .pace = PACE_EVERY_CALL },
    [FRAMED] = { .target = (uintptr_t)do_nothing, .function = &nothing, .pace = PACE_SELDOM },
    [LEAF] = { .target = (uintptr_t)do_nothing,
               .function = &nothing,
               .pace = PACE_SELDOM,
               .is_leaf = true },
};
static struct rec_costs costs;

uint64_t calibration_due_ticks;

NOINLINE static struct batch call_repeatedly(const struct rec_thread *record, stub_thunk *function,
                                             unsigned calls)
{
    int64_t overhead_ticks = record->overhead_ticks, claimed_ticks = record->claimed_ticks;
    uint64_t before = clock_fenced(), start = clock_fenced();

#pragma GCC unroll 1
    for (unsigned i = 0; i < calls; i++) {
        __asm__("" : "+r"(function) : : "memory");
        function();
    }
    int64_t ticks = (int64_t)(clock_fenced() - start - (start - before)) -
                    (record->overhead_ticks - overhead_ticks);
    return (struct batch){ ticks * TIMED_CALLS / calls, record->claimed_ticks - claimed_ticks };
}

/* The middle one of three, since the first is cold and any may be interrupted. */
static struct batch measure(const struct rec_thread *record, stub_thunk *function, unsigned calls)
{
    struct batch a = call_repeatedly(record, function, calls),
                 b = call_repeatedly(record, function, calls);
    struct batch c = call_repeatedly(record, function, calls);

    if ((a.ticks < b.ticks) == (b.ticks < c.ticks))
        return b;
    return (b.ticks < a.ticks) == (a.ticks < c.ticks) ? a : c;
}

static void add_costs(const struct rec_thread *record, stub_thunk *const *stubs)
{
    int64_t plain_ticks = measure(record, like_a_plt_entry, UNTIMED_CALLS).ticks;
    struct batch timed = measure(record, stubs[TIMED], TIMED_CALLS);

    costs.inside_ticks += timed.inside_ticks - plain_ticks;
    costs.outside_ticks += timed.ticks - timed.inside_ticks;
    if (store_header->mode != REC_MODE_TIME) {
        costs.framed_ticks += measure(record, stubs[FRAMED], UNTIMED_CALLS).ticks - plain_ticks;
        costs.leaf_ticks += measure(record, stubs[LEAF], UNTIMED_CALLS).ticks - plain_ticks;
    }
    costs.calls += TIMED_CALLS;
}

/* With no stubs, only the clock's own cost can be measured. */
static void add_clock_costs(void)
{
    int64_t least_ticks = INT64_MAX;

    for (int i = 0; i < 3; i++) {
        uint64_t start = clock_fenced(), end = start;
        for (int call = 0; call < TIMED_CALLS; call++)
            end = clock_fenced();
        least_ticks = MINIMUM(least_ticks, (int64_t)(end - start));
    }
    costs.inside_ticks += least_ticks;
    costs.outside_ticks += least_ticks;
    costs.calls += TIMED_CALLS;
}

static void call_through_stubs(struct thread *thread, uintptr_t sp, stub_thunk *const *stubs)
{
    struct rec_thread *record = thread->record;
    uint64_t signal_mask = system_block_signals(), last_ticks = record->last_ticks;
    int64_t overhead_ticks = record->overhead_ticks, claimed_ticks = record->claimed_ticks;
    int64_t gap_ticks = thread->gap_ticks;
    struct edge *current = thread_current(thread);

    thread_set_current(thread, thread->frames->edge);
    threads_release(thread);
    add_costs(record, stubs);
    arch_claim(&thread->holder);
    threads_hold(thread, sp);
    thread_set_current(thread, current);
    thread->gap_ticks = gap_ticks;
    store_as_owner(&record->claimed_ticks, claimed_ticks);
    store_as_owner(&record->overhead_ticks,
                   overhead_ticks + (int64_t)(record->last_ticks - last_ticks));
    system_restore_signals(signal_mask);
}

void calibration_run(struct thread *thread, uintptr_t sp)
{
    static uintptr_t owned[KINDS];
    static stub_thunk *stubs[KINDS];
    uint64_t now = thread->record->last_ticks, due_ticks = load_relaxed(&calibration_due_ticks);
    int64_t spacing_ticks = (int64_t)(now - store_header->start_ticks) / RUN_PARTS_PER_SPACING;

    /* These calls would seem to end an adopted one. */
    if (!thread->top->weight || thread->fork_sp || thread->is_shared ||
        !compare_and_swap(&calibration_due_ticks, &due_ticks,
                          now + MAXIMUM(spacing_ticks, clock_us(LEAST_SPACING_US))) ||
        system_is_sealed())
        return;
    for (enum kind kind = 0; kind < KINDS && !stubs[kind]; kind++) {
        callees[kind].key = callee_key(&callees[kind]);
        stubs[kind] = (stub_thunk *)engine->calibration_stub(&owned[kind], &callees[kind]);
    }
    if (stubs[TIMED] && stubs[FRAMED] && stubs[LEAF])
        call_through_stubs(thread, sp, stubs);
    else
        add_clock_costs();
    calibration_share();
}

void calibration_share(void)
{
    if (!store_is_borrowed)
        store_header->costs = costs;
}
