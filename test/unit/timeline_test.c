/* The recorder's arithmetic, against a simulated machine whose true times are known. */
#include "record/timeline.h"
#include "unit.h"

#include <stdlib.h>

enum { TICKS_PER_NS = 48, BURSTS = 2000, QUICK_CALLS = 50, CAREFUL_CALLS = 5 };

static const struct machine {
    double step_ns;
    int careful_cost_ns, quick_cost_ns, function_ns;
} machines[] = {
    { 10, 40, 12, 2 },    { 10, 40, -9, 21 }, /* the quick reading overlaps with the function */
    { 1, 25, 8, 60 },     { 1000 / 24.0, 30, 15, 10 }, /* a 24 MHz counter */
    { 1, 900, 700, 100 },                              /* a system call for a clock */
};

struct simulation {
    const struct machine *machine;
    struct rec_thread record;
    struct timeline timeline;
    double now_ns;
    unsigned seed;
};

/* Returns what the clock reads after that long, give or take a little. */
static uint64_t pass(struct simulation *simulation, double ns)
{
    double step_ns = simulation->machine->step_ns;

    simulation->now_ns += ns + (rand_r(&simulation->seed) % 2001 - 1000) / 1000.0;
    return (uint64_t)((double)(uint64_t)(simulation->now_ns / step_ns) * step_ns * TICKS_PER_NS);
}

static void depart(struct simulation *simulation)
{
    timeline_depart(&simulation->timeline, pass(simulation, 50 + rand_r(&simulation->seed) % 100));
}

static void rehearse(struct simulation *simulation, int times)
{
    for (; times; times--) {
        depart(simulation);
        timeline_rehearsed(&simulation->timeline, EVENT_RETURN,
                           pass(simulation, simulation->machine->careful_cost_ns));
    }
    depart(simulation);
}

/* Returns the mean duration that quick events showed. One of them is stalled. */
static double quick_mean_ns(const struct machine *machine, double stall_ns)
{
    struct simulation simulation = { .machine = machine, .now_ns = 1000, .seed = 1 };
    struct timeline *timeline = &simulation.timeline;
    struct stretch stretch;
    int64_t sum_ticks = 0;

    timeline->record = &simulation.record;
    timeline->step_ticks = (int32_t)(machine->step_ns * TICKS_PER_NS);
    rehearse(&simulation, 16);
    timeline_start_stretch(timeline, &stretch);
    for (int burst = 0; burst < BURSTS; burst++) {
        int64_t start_ticks = timeline_now(timeline);
        for (int i = 1; i <= QUICK_CALLS; i++) {
            double extra_ns = burst == BURSTS / 2 && i == QUICK_CALLS ? stall_ns : 0;
            timeline_quick_event(
                timeline, &stretch,
                pass(&simulation, machine->function_ns + machine->quick_cost_ns + extra_ns));
        }
        sum_ticks += timeline_now(timeline) - start_ticks;
        for (int i = 0; i < CAREFUL_CALLS; i++) {
            depart(&simulation);
            uint64_t ticks = pass(&simulation, machine->function_ns + machine->careful_cost_ns);
            timeline_learn(timeline, &stretch, timeline_arrive(timeline, EVENT_RETURN, ticks));
        }
        rehearse(&simulation, 3);
    }
    return (double)sum_ticks / TICKS_PER_NS / (BURSTS * QUICK_CALLS);
}

START_TEST(quick_events_learn_the_true_mean)
{
    ck_assert_double_eq_tol(quick_mean_ns(&machines[_i], 0), machines[_i].function_ns, 1.5);
}
END_TEST

START_TEST(a_stall_counts_once_and_teaches_nothing)
{
    double stall_ns = 5e6;

    ck_assert_double_eq_tol(quick_mean_ns(machines, stall_ns) - quick_mean_ns(machines, 0),
                            stall_ns / (BURSTS * QUICK_CALLS), 0.5);
}
END_TEST

START_TEST(only_long_stretches_get_a_fence)
{
    struct timeline timeline = { .careful[EVENT_RETURN].ticks = 1000 };
    struct stretch stretch;

    timeline_start_stretch(&timeline, &stretch);
    for (int i = 0; i < 40; i++)
        timeline_learn(&timeline, &stretch, 10000);
    ck_assert(stretch.needs_fence);
    for (int i = 0; i < 40; i++)
        timeline_learn(&timeline, &stretch, 500);
    ck_assert(!stretch.needs_fence);
}
END_TEST

START_TEST(every_duration_lies_in_its_bucket)
{
    unsigned seed = 1;

    for (int i = 0; i < 100000; i++) {
        uint64_t value = ((uint64_t)rand_r(&seed) << 33 ^ rand_r(&seed)) >> (i % 64);
        unsigned bucket = histogram_bucket(value);
        uint64_t width = histogram_bucket_width(bucket), floor = histogram_bucket_floor(bucket);
        if (bucket >= HISTOGRAM_BUCKETS || value < floor || value - floor >= width ||
            (width > 1 && width > floor / 16))
            ck_abort_msg("%ju is not in bucket %u", (uintmax_t)value, bucket);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quick_events_learn_the_true_mean, 0,
                        sizeof machines / sizeof *machines);
    tcase_add_test(tests, a_stall_counts_once_and_teaches_nothing);
    tcase_add_test(tests, only_long_stretches_get_a_fence);
    tcase_add_test(tests, every_duration_lies_in_its_bucket);
}
