#include "record/calibration.h"

#include "base/clock.h"
#include "base/system.h"
#include "base/valgrind.h"
#include "record/engine.h"
#include "record/schedule.h"
#include "record/threads.h"

enum {
    TIMED_CALLS = 16,
    UNTIMED_CALLS = 4 * TIMED_CALLS,
    CHAIN_STEPS = 24,
    /* The processor's speed changes, so this is repeated, at a pace that slows as the run grows. */
    LEAST_SPACING_US = 2000,
    RUN_PARTS_PER_SPACING = 16,
    SPACING_PER_DURATION = 8, /* for a tracer or an emulator */
    LEAST_GUARD_BYTES = 4096,
};

enum kind { TIMED, TIMED_CHAIN, FRAMED, OBSERVED, LEAF, KINDS };

typedef uintptr_t step(uintptr_t state);

/* Of TIMED_CALLS calls. */
struct batch {
    int64_t ticks, inside_ticks;
};

static uintptr_t do_nothing(uintptr_t state)
{
    return state;
}

static uintptr_t do_nothing_else(uintptr_t state)
{
    return ~state;
}

/* Each step needs the one before, so the processor cannot hurry it. */
static uintptr_t do_chain(uintptr_t state)
{
#pragma GCC unroll 24
    for (int i = 0; i < CHAIN_STEPS; i++) {
        state *= state;
        __asm__("" : "+r"(state));
    }
    return state;
}

/* Two jumps lead to a library's function too. */
static uintptr_t like_a_plt_entry(uintptr_t state)
{
    step *volatile target = do_nothing;
    return target(state);
}

static const struct call_facts like_malloc = { .names = "", .size = SIZE_ARGUMENT_1 };
static struct function nothing;
static struct callee callees[KINDS] = {
    [TIMED] = { .pace = PACE_EVERY_CALL },
    [TIMED_CHAIN] = { .pace = PACE_EVERY_CALL },
    [FRAMED] = { .pace = PACE_SELDOM },
    [OBSERVED] = { .pace = PACE_SELDOM, .facts = &like_malloc },
    [LEAF] = { .pace = PACE_SELDOM, .leaf_below = UINTPTR_MAX },
};
static struct rec_costs costs;

uint64_t calibration_due_ticks;

/* An empty loop leaves the processor idle between jumps, where added instructions would be free.
   Programs seldom do, so the loops that measure the fast path are filled up. */
NOINLINE static struct batch call_repeatedly(const struct rec_thread *record, step *function,
                                             unsigned calls)
{
    int64_t overhead_ticks = record->overhead_ticks, claimed_ticks = record->claimed_ticks;
    uint64_t before = clock_fenced(), start = clock_fenced();
    uintptr_t state = 1;

#pragma GCC unroll 1
    for (unsigned i = 0; i < calls; i++) {
        __asm__("" : "+r"(function) : : "memory");
        state = function(state);
        if (calls == UNTIMED_CALLS)
            __asm__ volatile(".rept 64\n\tnop\n\t.endr");
    }
    int64_t ticks = (int64_t)(clock_fenced() - start - (start - before)) -
                    (record->overhead_ticks - overhead_ticks);
    return (struct batch){ ticks * TIMED_CALLS / calls, record->claimed_ticks - claimed_ticks };
}

/* The middle one of three, since the first is cold and any may be interrupted. */
static struct batch measure(const struct rec_thread *record, step *function, unsigned calls)
{
    struct batch a = call_repeatedly(record, function, calls),
                 b = call_repeatedly(record, function, calls);
    struct batch c = call_repeatedly(record, function, calls);

    if ((a.ticks < b.ticks) == (b.ticks < c.ticks))
        return b;
    return (b.ticks < a.ticks) == (a.ticks < c.ticks) ? a : c;
}

/* The same loop with the coins all alike shows what guessing them costs. */
NOINLINE static int64_t toss_coins(uint64_t coins)
{
    static step *const sides[] = { do_nothing, do_nothing_else };
    uint64_t start = clock_fenced();

#pragma GCC unroll 1
    for (unsigned i = 0; i < UNTIMED_CALLS; i++) {
        step *volatile side = sides[coins >> i & 1];
        side(i);
    }
    return (int64_t)(clock_fenced() - start) * TIMED_CALLS / UNTIMED_CALLS;
}

static void add_missed_cost(struct thread *thread)
{
    int64_t alike_ticks = INT64_MAX, tossed_ticks = INT64_MAX;

    for (int i = 0; i < 3; i++) {
        int64_t ticks = toss_coins(0);
        alike_ticks = MINIMUM(alike_ticks, ticks);
    }
    for (int i = 0; i < 3; i++) {
        int64_t ticks = toss_coins((uint64_t)schedule_random(thread, UINT32_MAX) << 32 |
                                   schedule_random(thread, UINT32_MAX));
        tossed_ticks = MINIMUM(tossed_ticks, ticks);
    }
    costs.missed_ticks += tossed_ticks - alike_ticks;
}

static void add_untimed_costs(const struct rec_thread *record, step *const *stubs)
{
    int64_t plain_ticks = measure(record, like_a_plt_entry, UNTIMED_CALLS).ticks;
    int64_t framed_ticks = measure(record, stubs[FRAMED], UNTIMED_CALLS).ticks;

    costs.framed_ticks += framed_ticks - plain_ticks;
    costs.observed_ticks += measure(record, stubs[OBSERVED], UNTIMED_CALLS).ticks - framed_ticks;
    costs.leaf_ticks += measure(record, stubs[LEAF], UNTIMED_CALLS).ticks - plain_ticks;
}

static void add_costs(const struct rec_thread *record, step *const *stubs)
{
    struct batch timed = measure(record, stubs[TIMED], TIMED_CALLS);
    int64_t inside_ticks =
        timed.inside_ticks - measure(record, like_a_plt_entry, TIMED_CALLS).ticks;
    int64_t chain_ticks =
        measure(record, stubs[TIMED_CHAIN], TIMED_CALLS).inside_ticks - inside_ticks;

    costs.inside_ticks += inside_ticks;
    costs.hidden_ticks += measure(record, do_chain, TIMED_CALLS).ticks - chain_ticks;
    costs.outside_ticks += timed.ticks - timed.inside_ticks;
    if (store_header->mode != REC_MODE_TIME)
        add_untimed_costs(record, stubs);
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

static void call_through_stubs(struct thread *thread, uintptr_t sp, step *const *stubs)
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

/* Calibration goes deeper than a call, and must not be what overflows the stack. memcheck would
   report a look below the stack pointer. */
static bool has_stack_below(uintptr_t sp)
{
    return valgrind_replaces_functions() ||
           (system_can_read((const void *)(sp - LEAST_GUARD_BYTES)) &&
            system_can_read((const void *)(sp - LEAST_GUARD_BYTES - LEAST_GUARD_BYTES)));
}

static void calibrate(struct thread *thread, uintptr_t sp)
{
    static uintptr_t owned[KINDS];
    static step *stubs[KINDS];

    for (enum kind kind = 0; kind < KINDS && !stubs[KINDS - 1]; kind++) {
        callees[kind].target = (uintptr_t)(kind == TIMED_CHAIN ? do_chain : do_nothing);
        callees[kind].function = &nothing;
        callees[kind].key = callee_key(&callees[kind]);
        stubs[kind] = (step *)engine->calibration_stub(&owned[kind], &callees[kind]);
        if (!stubs[kind])
            break;
    }
    if (store_header->mode == REC_MODE_SAMPLE)
        add_missed_cost(thread);
    if (stubs[KINDS - 1])
        call_through_stubs(thread, sp, stubs);
    else
        add_clock_costs();
    calibration_share();
}

void calibration_run(struct thread *thread, uintptr_t sp)
{
    uint64_t start = thread->record->last_ticks, due_ticks = load_relaxed(&calibration_due_ticks);

    /* These calls would seem to end an adopted one. None is due while they last, however long. */
    if (!thread->top->weight || thread->fork_sp || thread->is_shared ||
        (int64_t)(start - due_ticks) < 0 ||
        !compare_and_swap(&calibration_due_ticks, &due_ticks, start + INT64_MAX / 2))
        return;
    if (!system_is_sealed() && has_stack_below(sp))
        calibrate(thread, sp);
    uint64_t end = clock_after();
    int64_t spacing_ticks =
        MAXIMUM((int64_t)(end - store_header->start_ticks) / RUN_PARTS_PER_SPACING,
                (int64_t)(end - start) * SPACING_PER_DURATION);
    store_relaxed(&calibration_due_ticks, end + MAXIMUM(spacing_ticks, clock_us(LEAST_SPACING_US)));
}

void calibration_share(void)
{
    if (!store_is_borrowed)
        store_header->costs = costs;
}
