#include "gate/whole_run.h"

#include <math.h>

#define NEGLIGIBLE_SHARE 0.01

struct run_sums {
    double cpu_ns, profiler_ns, peak_bytes;
};

static struct run_sums *sum_processes(const struct profile *profile)
{
    struct run_sums *sums = allocate(profile->runs.count, sizeof *sums);
    ARRAY_EACH (process, profile->processes) {
        struct run_sums *sum = &sums[process->run];
        sum->cpu_ns += (double)process->cpu_ns;
        sum->profiler_ns += (double)process->setup_ns;
        sum->peak_bytes = fmax(sum->peak_bytes, (double)process->peak_bytes);
    }
    ARRAY_EACH (thread, profile->threads)
        sums[profile->processes.items[thread->process].run].profiler_ns +=
            (double)thread->overhead_ns;
    return sums;
}

static struct spread profiler_spread(const struct profile *profile)
{
    struct run_sums *sums = sum_processes(profile);
    double *values = allocate(profile->runs.count, sizeof *values);
    for (size_t run = 0; run < profile->runs.count; run++)
        values[run] = sums[run].profiler_ns;
    struct spread spread = spread_of(values, profile->runs.count);
    free(values);
    free(sums);
    return spread;
}

/* Preemption only adds to the profiler's estimate of its own cost, so the least is the best. One
   figure for every run, and for both sides unless they plainly differ, adds no noise to the ratios.
 */
static double profiler_ns_of(const struct tallies *tallies, const struct tallies *other)
{
    double calls = (double)tallies->summary.calls / (double)tallies->run_count;
    double other_calls = (double)other->summary.calls / (double)other->run_count;
    struct spread cost = profiler_spread(tallies->profile),
                  other_cost = profiler_spread(other->profile);
    bool are_alike = fabs(calls - other_calls) <= NEGLIGIBLE_SHARE * fmin(calls, other_calls) &&
                     cost.least <= other_cost.most;
    return are_alike ? fmin(cost.least, other_cost.least) : cost.least;
}

static double measure_run(const struct run *run, const struct run_sums *sums, enum measure measure)
{
    if (measure == MEASURE_PEAK)
        return sums->peak_bytes > 0 ? sums->peak_bytes : NAN;
    double cpu_ns = fmax((double)run->cpu_ns, sums->cpu_ns);
    if (measure == MEASURE_CPU)
        return cpu_ns > 0 ? fmax(cpu_ns - sums->profiler_ns, 0) : NAN;
    double elapsed_ns =
        (double)(run->elapsed_ns ? saturating_difference(run->elapsed_ns, run->queued_ns)
                                 : run->wall_ns);
    /* Threads that run side by side also pay the profiler side by side. */
    return elapsed_ns > 0 ? fmax(elapsed_ns - sums->profiler_ns / fmax(cpu_ns / elapsed_ns, 1), 0)
                          : NAN;
}

/* A function that was only counted adds nothing, so its time stays with its caller. */
static double *sum_tallies(const struct tallies *tallies, enum measure measure)
{
    double *sums = allocate(tallies->run_count, sizeof *sums);
    ARRAY_EACH (tally, tallies->tallies)
        for (size_t run = 0; tally->runs && run < tallies->run_count; run++)
            sums[run] += (double)(measure == MEASURE_CPU ? figures_cpu_ns(&tally->runs[run])
                                                         : tally->runs[run].self_ns);
    return sums;
}

double *whole_run_measure(const struct tallies *tallies, const struct tallies *other,
                          enum measure measure)
{
    if (measure == MEASURE_BYTES)
        return tallies_measure(tallies, &tallies->effects[EFFECT_MEMORY], measure);
    if (tallies->is_filtered && measure != MEASURE_PEAK)
        return sum_tallies(tallies, measure);
    struct run_sums *sums = sum_processes(tallies->profile);
    double *values = allocate(tallies->run_count, sizeof *values);
    double profiler_ns = profiler_ns_of(tallies, other);
    for (size_t run = 0; run < tallies->run_count; run++) {
        sums[run].profiler_ns = profiler_ns;
        values[run] = measure_run(&tallies->profile->runs.items[run], &sums[run], measure);
    }
    free(sums);
    return values;
}

/* The kernel tells the launcher only of the processes that were waited for. */
bool whole_run_suits_native_runs(const struct tallies *tallies)
{
    const struct profile *profile = tallies->profile;
    double all_ns = 0, waited_ns = 0;
    ARRAY_EACH (process, profile->processes)
        all_ns += (double)process->cpu_ns;
    ARRAY_EACH (run, profile->runs)
        waited_ns += (double)run->cpu_ns;
    return !tallies->is_filtered && all_ns - waited_ns <= NEGLIGIBLE_SHARE * all_ns;
}

static double *measure_native(const struct native_runs *runs, enum measure measure)
{
    double *values = allocate(runs->count, sizeof *values);
    for (size_t i = 0; i < runs->count; i++)
        values[i] = fmax(measure_run(&runs->items[i], &(struct run_sums){ 0 }, measure), 0);
    return values;
}

bool whole_run_take_time(const struct pairing *pairing, const struct comparison_rules *rules,
                         struct finding *finding)
{
    enum measure measure = finding->measure;
    if (!whole_run_is_native(rules))
        return pairing_take_change(pairing, rules_profiled_design(rules),
                                   whole_run_measure(pairing->before, pairing->after, measure),
                                   whole_run_measure(pairing->after, pairing->before, measure),
                                   finding);
    size_t pairs = rules_native_pairs(rules);
    double *before = measure_native(&rules->native->before, measure);
    double *after = measure_native(&rules->native->after, measure);
    finding->change = change_of(DESIGN_ADDED_PAIRS, (struct run_values){ before, pairs },
                                (struct run_values){ after, pairs });
    free(before);
    free(after);
    return true;
}

double *whole_run_rest(const struct tallies *tallies)
{
    const struct profile *profile = tallies->profile;
    double *rest = sum_tallies(tallies, MEASURE_SELF);
    ARRAY_EACH (thread, profile->threads)
        rest[profile->processes.items[thread->process].run] -= (double)thread->active_ns;
    for (size_t run = 0; run < tallies->run_count; run++)
        rest[run] = fmax(-rest[run], 0);
    return rest;
}
