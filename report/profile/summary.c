#include "profile/summary.h"

static void add_process(struct summary *summary, const struct process *process)
{
    summary->process_count += process->count;
    summary->lost_calls = saturating_sum(summary->lost_calls, process->lost_calls);
    summary->lost_bindings = saturating_sum(summary->lost_bindings, process->lost_bindings);
    summary->process_flags |= process->flags;
    summary->modes |= 1U << process->mode;
    if (process->clock_step_ps > summary->clock_step_ps)
        summary->clock_step_ps = process->clock_step_ps;
}

struct summary summary_of(const struct profile *profile, uint32_t run)
{
    struct summary summary = { .program = "" };
    bool all = run == NO_INDEX;
    for (size_t i = 0; i < profile->runs.count; i++) {
        if (!all && i != run)
            continue;
        if (!summary.run_count++)
            summary.program = profile->runs.items[i].program;
        summary.wall_ns = saturating_sum(summary.wall_ns, profile->runs.items[i].wall_ns);
    }
    ARRAY_EACH (process, profile->processes)
        if (all || process->run == run)
            add_process(&summary, process);
    ARRAY_EACH (thread, profile->threads) {
        if (!all && profile->processes.items[thread->process].run != run)
            continue;
        summary.thread_count += thread->count;
        summary.total_ns = saturating_sum(summary.total_ns, thread->active_ns);
        summary.overhead_ns = saturating_sum(summary.overhead_ns, thread->overhead_ns);
    }
    ARRAY_EACH (context, profile->contexts) {
        if (!all && profile_process_of(profile, context)->run != run)
            continue;
        summary.calls = saturating_sum(summary.calls, context->figures.calls);
        summary.profiled_ns = saturating_sum(summary.profiled_ns, context->figures.self_ns);
        summary.figures_flags |= context->figures.flags;
    }
    if (summary.total_ns < summary.profiled_ns)
        summary.total_ns = summary.profiled_ns;
    return summary;
}

double summary_share(const struct summary *summary, uint64_t ns)
{
    if (ns >= summary->total_ns)
        return ns ? 100 : 0;
    return 100 * (double)ns / (double)summary->total_ns;
}

const char *summary_mode_name(enum rec_mode mode)
{
    return mode == REC_MODE_TIME ? "time" : mode == REC_MODE_SAMPLE ? "sample" : "count";
}
