#include "gate/whole_run.h"

#include <math.h>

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

static double measure_run(const struct run *run, const struct run_sums *sums, enum measure measure)
{
    if (measure == MEASURE_PEAK)
        return sums->peak_bytes > 0 ? sums->peak_bytes : NAN;
    double cpu_ns = fmax((double)run->cpu_ns, sums->cpu_ns);
    if (measure == MEASURE_CPU)
        return cpu_ns > 0 ? fmax(cpu_ns - sums->profiler_ns, 0) : NAN;
    /* Threads that run side by side also pay the profiler side by side. */
    double elapsed_ns = (double)(run->elapsed_ns ? run->elapsed_ns : run->wall_ns);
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

double *whole_run_measure(const struct tallies *tallies, enum measure measure)
{
    if (measure == MEASURE_BYTES)
        return tallies_measure(tallies, &tallies->effects[EFFECT_MEMORY], measure);
    if (tallies->is_filtered && measure != MEASURE_PEAK)
        return sum_tallies(tallies, measure);
    struct run_sums *sums = sum_processes(tallies->profile);
    double *values = allocate(tallies->run_count, sizeof *values);
    for (size_t run = 0; run < tallies->run_count; run++)
        values[run] = measure_run(&tallies->profile->runs.items[run], &sums[run], measure);
    free(sums);
    return values;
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
