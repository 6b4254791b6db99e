/* The lines above a report. */
#include "views/rows_table.h"

#include <string.h>

static const char *count_if_several(struct table *table, uint64_t count, const char *things)
{
    return count > 1 ? table_format(table, ", %s %s", figure_count(count).text, things) : "";
}

void rows_table_add_what_ran(struct table *table, const struct profile *profile)
{
    const struct summary whole = summary_of(profile, NO_INDEX), *summary = &whole;
    bool has_threads = summary->thread_count > summary->process_count;
    bool has_children = summary->process_count > summary->run_count;
    struct run first = profile->runs.count ? profile->runs.items[0] : (struct run){ 0 };
    const char *others = "";
    if (first.other_commands)
        others =
            table_format(table, " and %s other command%s", figure_count(first.other_commands).text,
                         text_plural(first.other_commands));
    TABLE_HEADING(table, "%s%s: %s wall time, %s call%s%s%s%s%s%s", summary->program, others,
                  figure_duration((double)summary->wall_ns).text, figure_count(summary->calls).text,
                  text_plural(summary->calls),
                  has_children ? count_if_several(table, summary->process_count, "processes") : "",
                  has_threads ? count_if_several(table, summary->thread_count, "threads") : "",
                  count_if_several(table, first.input_count, "inputs merged"),
                  count_if_several(table, summary->run_count, "runs summed"),
                  summary->process_flags & PROCESS_RUNNING ? ", still running" : "");
}

static void add_times(struct table *table, const struct summary *summary)
{
    if (!(summary->figures_flags & FIGURES_TIMED)) {
        if (summary->calls)
            TABLE_HEADING(table, "Calls were counted, not timed.");
        return;
    }
    TABLE_HEADING(table, "Profiled calls took %s, %s of %s%s.",
                  figure_duration((double)summary->profiled_ns).text,
                  figure_percent(summary_share(summary, summary->profiled_ns)).text,
                  figure_duration((double)summary->total_ns).text,
                  summary->thread_count > summary->run_count ? " summed over threads" : " in all");
    struct figure step = { "unknown" };
    if (summary->clock_step_ps)
        step = figure_duration((double)summary->clock_step_ps / 1000);
    TABLE_HEADING(table, "Profiler cost removed: %s. Clock step: %s.%s",
                  figure_duration((double)summary->overhead_ns).text, step.text,
                  summary->modes & 1U << REC_MODE_SAMPLE ? " Times are sampled." : "");
}

static const char *setting_if_set(struct table *table, const char *name, const char *globs)
{
    return *globs ? table_format(table, " %s '%s'", name, globs) : "";
}

static bool has_demangled_name(const char *globs)
{
    return strstr(globs, "::") || strstr(globs, "operator ") || strchr(globs, '(');
}

static void add_filters(struct table *table, const struct profile *profile)
{
    ARRAY_EACH (process, profile->processes) {
        if (*process->include || *process->exclude || *process->from) {
            TABLE_HEADING(table, "Recorded with%s%s%s.",
                          setting_if_set(table, "include", process->include),
                          setting_if_set(table, "exclude", process->exclude),
                          setting_if_set(table, "from", process->from));
            if (has_demangled_name(process->include) || has_demangled_name(process->exclude))
                TABLE_HEADING(table, "While recording, filters match only mangled names: write "
                                     "'*vector*push_back*', or filter the report instead.");
            return;
        }
    }
}

static void add_engine(struct table *table, const struct profile *profile)
{
    ARRAY_EACH (process, profile->processes) {
        if (process->engine == REC_ENGINE_PLT && process->mode != REC_MODE_COUNT) {
            TABLE_HEADING(table, "With the plt engine, times include the loader's cost of tens of "
                                 "ns a call.");
            return;
        }
    }
}

void rows_table_add_settings(struct table *table, const struct profile *profile)
{
    add_engine(table, profile);
    add_filters(table, profile);
}

void rows_table_add_headings(struct table *table, const struct profile *profile)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    rows_table_add_what_ran(table, profile);
    add_times(table, &summary);
    rows_table_add_settings(table, profile);
}

void rows_table_add_kept(struct table *table, const struct profile *profile, const bool *selected)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    struct rows all = rows_group(profile, 0, selected);
    struct figures kept = all.count ? all.items[0].figures : (struct figures){ 0 };
    const char *bytes = "";
    if (kept.bytes)
        bytes = table_format(table, " for %s", figure_bytes(kept.bytes).text);
    const char *time = "";
    if (kept.flags & FIGURES_TIMED)
        time = table_format(table, ", with %s%s of self time (%s)",
                            figures_are_estimates(kept.flags) ? "~" : "",
                            figure_duration((double)kept.self_ns).text,
                            figure_percent(summary_share(&summary, kept.self_ns)).text);
    TABLE_HEADING(table, "The filters keep %s call%s%s%s.", figure_count(kept.calls).text,
                  text_plural(kept.calls), bytes, time);
    rows_free(&all);
}
