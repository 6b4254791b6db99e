#include "record/rehearsal.h"

#include "base/clock.h"
#include "base/system.h"
#include "record/engine.h"
#include "record/process.h"

enum { LOOP_CALLS = 64, LOOP_TRIES = 4, RATIO_BITS = 10 };

static void do_nothing(void)
{
}

struct rehearsal rehearsal = { .callees = { { .target = (uintptr_t)do_nothing },
                                            { .target = (uintptr_t)do_nothing } } };

/* These are shares of a careful event's cost, so that they follow the processor's speed. */
static uint32_t plain_call_share, untimed_call_shares[UNTIMED_KINDS];

NOINLINE static void call_repeatedly(void (*function)(void), unsigned calls)
{
#pragma GCC unroll 1
    for (; calls; calls--) {
        __asm__("" : "+r"(function));
        function();
    }
}

/* Two jumps lead to a library's function too. */
static void like_a_plt_entry(void)
{
    void (*volatile target)(void) = do_nothing;
    target();
}

static uint32_t share_of_one_call(const struct timeline *timeline, void (*function)(void))
{
    uint64_t least_ticks = UINT32_MAX, least_empty_ticks = UINT32_MAX;

    for (int i = 0; i < LOOP_TRIES; i++) {
        uint64_t start = clock_fenced();
        call_repeatedly(function, LOOP_CALLS);
        uint64_t middle = clock_fenced(), end = clock_fenced();
        least_ticks = MINIMUM(least_ticks, middle - start);
        least_empty_ticks = MINIMUM(least_empty_ticks, end - middle);
    }
    least_ticks -= MINIMUM(least_ticks, least_empty_ticks);
    return (least_ticks << RATIO_BITS) / LOOP_CALLS / (timeline_unit_ticks(timeline) + 1);
}

static stub_thunk *stub_for(enum untimed_kind kind)
{
    return (stub_thunk *)engine->calibration_stub(&rehearsal.callees[kind], kind == UNTIMED_LEAF);
}

/* The quick path runs on a lane made for the purpose, which knows this one call. */
static uint32_t share_of_untimed_call(struct lane *lane, enum untimed_kind kind)
{
    stub_thunk *stub = stub_for(kind);
    if (!stub)
        return 0;
    struct rec_thread record = { 0 };
    struct rec_context context = { 0 };
    struct rec_frame shown;
    struct edge edge = { .parent = &context,
                         .return_address = rehearsal.return_address,
                         .callee = &rehearsal.callees[kind],
                         .context = &context,
                         .careful_at = UINT64_MAX,
                         .resume = rehearsal.route,
                         .real_return = rehearsal.return_address };
    struct edge *bucket = &edge;
    struct frame frames[] = { { .edge = &edge, .sp = UINTPTR_MAX }, { .shown = &shown } };
    struct lane stand_in = { .holder = LANE_FREE,
                             .gate = lane->epoch,
                             .top = frames,
                             .timeline.record = &record,
                             .edges.by_address = &bucket };
    uint64_t signal_mask = system_block_signals();

    current_lane = &stand_in;
    uint32_t share = share_of_one_call(&lane->timeline, stub);
    current_lane = lane;
    system_restore_signals(signal_mask);
    return share;
}

static void measure_shares(struct lane *lane)
{
    uint32_t plain = share_of_one_call(&lane->timeline, like_a_plt_entry);

    if (lane->is_sampling && rehearsal.route && clock_can_be_quick() && !system_is_sealed()) {
        for (enum untimed_kind kind = 0; kind < UNTIMED_LEAF + ARCH_FINDS_LEAVES; kind++) {
            uint32_t untimed = share_of_untimed_call(lane, kind);
            store_relaxed(&untimed_call_shares[kind], untimed - MINIMUM(untimed, plain));
        }
    }
    store_relaxed(&plain_call_share, plain | 1);
}

static void scale_shares(struct timeline *timeline)
{
    int64_t unit_ticks = timeline_unit_ticks(timeline);

    timeline->plain_call_ticks = (int32_t)(unit_ticks * plain_call_share >> RATIO_BITS);
    for (int kind = 0; kind < UNTIMED_KINDS; kind++)
        timeline->untimed[kind].cost_ticks =
            (int32_t)(unit_ticks * untimed_call_shares[kind] >> RATIO_BITS);
}

/* With no stub, only the clock's own cost can be measured. */
static void rehearse_clock(struct timeline *timeline, unsigned events)
{
    for (; events; events--) {
        timeline_depart(timeline, clock_fenced());
        timeline_rehearsed(timeline, events % 2 ? EVENT_ENTRY : EVENT_RETURN, clock_fenced());
    }
}

struct lane *rehearsal_run(struct lane *lane, uintptr_t sp, unsigned calls)
{
    stub_thunk *stub = stub_for(UNTIMED_FRAMED);

    if (!stub) {
        rehearse_clock(&lane->timeline, calls);
        return lane;
    }
    lane->timeline.is_rehearsal_cold = true;
    lane->gate = LANE_GATE_CLOSED;
    lane_release(lane);
    call_repeatedly(stub, calls);
    lane = lane_acquire(sp);
    if (lane && lane == current_lane && !load_relaxed(&plain_call_share))
        measure_shares(lane);
    if (lane)
        scale_shares(&lane->timeline);
    return lane;
}

uintptr_t rehearsal_enter(struct lane *lane, uint64_t ticks, uintptr_t return_address)
{
    if (!lane)
        return 0;
    timeline_rehearsed(&lane->timeline, EVENT_ENTRY, ticks);
    if (!load_relaxed(&rehearsal.return_address))
        store_relaxed(&rehearsal.return_address, return_address);
    return engine->route(&rehearsal.route, (uintptr_t)do_nothing, return_address);
}
