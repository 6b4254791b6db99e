#include "page/scopes.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/rows.h"

#include <inttypes.h>
#include <string.h>

enum level { LEVEL_ALL, LEVEL_PROGRAM, LEVEL_PROCESS, LEVEL_THREAD };

/* One profile's rows by function, ready to be summed over any threads. */
struct thread_rows {
    const struct profile *profile; /* may be NULL */
    struct rows rows;
    ARRAY(const struct row *) * of_thread;
    uint64_t *self_ns;    /* of each thread, whatever the filters */
    struct figures *sums; /* for each function; empty between scopes */
};

struct writer {
    FILE *stream;
    const struct contents *contents;
    const struct profile *profile; /* the one that has every thread */
    uint32_t *threads;             /* by program, then process; a scope is a range of these */
    struct thread_rows counted, tree, charged;
    int scope_count;
};

struct range {
    const uint32_t *first, *end;
};

static const struct process *process_of(const struct profile *profile, uint32_t thread)
{
    return &profile->processes.items[profile->threads.items[thread].process];
}

static int compare_at(const struct profile *profile, enum level level, uint32_t a, uint32_t b)
{
    const struct process *first = process_of(profile, a), *second = process_of(profile, b);
    int order = strcmp(text_file_name(first->program), text_file_name(second->program));
    if (!order && level >= LEVEL_PROCESS)
        order = (first > second) - (first < second);
    if (!order && level >= LEVEL_THREAD)
        order = (a > b) - (a < b);
    return order;
}

static int compare_threads(const void *a, const void *b, void *profile)
{
    return compare_at(profile, LEVEL_THREAD, *(const uint32_t *)a, *(const uint32_t *)b);
}

/* The first member of `range` at `level`. */
static struct range first_member(const struct writer *writer, struct range range, enum level level)
{
    const uint32_t *end = range.first;
    while (end < range.end && compare_at(writer->profile, level, *range.first, *end) == 0)
        end++;
    return (struct range){ range.first, end };
}

/* Returns text to free. */
static char *label_of(const struct profile *profile, struct range range, enum level level)
{
    if (level == LEVEL_ALL)
        return format_text("All processes");
    const struct thread *thread = &profile->threads.items[*range.first];
    const struct process *process = process_of(profile, *range.first);
    const char *program = text_file_name(process->program);
    if (level == LEVEL_THREAD && thread->count > 1)
        return format_text("%s threads, merged", figure_count(thread->count).text);
    if (level == LEVEL_THREAD)
        return format_text("%s %" PRIu32, *thread->name ? thread->name : "Thread", thread->tid);
    if (process->pid && process == process_of(profile, range.end[-1]))
        return format_text("%s, pid %" PRIu32, program, process->pid);
    return format_text("%s, every process", program);
}

/* For Figures in script/sums.js. Quantiles are worked out here, so that they are those of CSV. */
static void write_figures(FILE *stream, uint32_t frame, const struct figures *figures)
{
    fprintf(stream, "[%" PRIu32, frame);
    data_write_sums(stream, figures);
    fprintf(stream, ",%" PRIu64, figures->unfinished_calls);
    /* Each group is measured only where the one before it is, so the array just ends early. */
    bool has_mean = figures->flags & FIGURES_TIMED && figures->timed_calls;
    bool has_extremes = has_mean && figures_have_extremes(figures);
    if (has_mean)
        fprintf(stream, ",%" PRIu64, saturating_round(figures_mean_ns(figures)));
    if (has_extremes)
        fprintf(stream, ",%" PRIu64 ",%" PRIu64, figures->min_ns, figures->max_ns);
    if (has_extremes && figures_have_quantiles(figures)) {
        fprintf(stream, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, figures_quantile_ns(figures, 0.5),
                figures_quantile_ns(figures, 0.9), figures_quantile_ns(figures, 0.99));
        ARRAY_EACH (bin, figures->latency) {
            fprintf(stream, ",%" PRIu64 ",%" PRIu64, latency_bucket_ns(bin->bucket), bin->calls);
        }
    }
    fputc(']', stream);
}

static void write_processor_time(FILE *stream, uint32_t frame, const struct figures *figures)
{
    fprintf(stream, "[%" PRIu32 ",%" PRIu64 "]", frame, figures->self_ns);
}

static void write_functions(struct writer *writer, struct thread_rows *rows, struct range range,
                            void (*write)(FILE *, uint32_t frame, const struct figures *))
{
    ARRAY(uint32_t) functions = { 0 };
    struct index_map seen = { 0 };
    for (const uint32_t *thread = range.first; thread < range.end; thread++) {
        ARRAY_EACH (row, rows->of_thread[*thread]) {
            uint32_t function = (*row)->function;
            if (index_map_intern(&seen, (struct index_key){ .a = function }, functions.count) ==
                functions.count)
                ARRAY_PUSH(functions, function);
            figures_add(&rows->sums[function], &(*row)->figures);
        }
    }
    fputc('[', writer->stream);
    ARRAY_EACH (function, functions) {
        fputs(function == functions.items ? "" : ",", writer->stream);
        write(writer->stream, catalog_function(writer->contents->catalog, rows->profile, *function),
              &rows->sums[*function]);
        figures_free(&rows->sums[*function]);
    }
    fputc(']', writer->stream);
    index_map_free(&seen);
    ARRAY_FREE(functions);
}

/* What a profile's shares are shares of, as in struct summary, and our cost beside that. */
static json_t *whole_json(const struct thread_rows *rows, struct range range)
{
    const struct profile *profile = rows->profile;
    uint64_t active_ns = 0, profiled_ns = 0, overhead_ns = 0;
    for (const uint32_t *thread = range.first; profile && thread < range.end; thread++) {
        if (*thread >= profile->threads.count)
            continue;
        active_ns = saturating_sum(active_ns, profile->threads.items[*thread].active_ns);
        overhead_ns = saturating_sum(overhead_ns, profile->threads.items[*thread].overhead_ns);
        profiled_ns = saturating_sum(profiled_ns, rows->self_ns[*thread]);
    }
    return json_pack("{sIsI}", "ns",
                     (json_int_t)(active_ns > profiled_ns ? active_ns : profiled_ns), "overheadNs",
                     (json_int_t)overhead_ns);
}

static void write_scope(struct writer *writer, struct range range, enum level level, int parent)
{
    FILE *stream = writer->stream;
    char *label = label_of(writer->profile, range, level);
    data_write(stream, writer->scope_count++ ? ",\n{\"label\":" : "{\"label\":", json_text(label));
    free(label);
    fprintf(stream, ",\"parent\":%d,\"isThread\":%s,\"threads\":[", parent,
            level == LEVEL_THREAD ? "true" : "false");
    for (const uint32_t *thread = range.first; thread < range.end; thread++)
        fprintf(stream, "%s%" PRIu32, thread == range.first ? "" : ",", *thread);
    data_write(stream, "],\"counted\":", whole_json(&writer->counted, range));
    data_write(stream, ",\"tree\":", whole_json(&writer->tree, range));
    data_write(stream, ",\"charged\":", whole_json(&writer->charged, range));
    fputs(",\"functions\":", stream);
    write_functions(writer, &writer->counted, range, write_figures);
    fputs(",\"processor\":", stream);
    write_functions(writer, &writer->charged, range, write_processor_time);
    fputc('}', stream);
}

static void write_members(struct writer *writer, struct range range, enum level level, int parent)
{
    for (struct range rest = range; rest.first < rest.end;) {
        struct range member = first_member(writer, rest, level);
        bool alone = member.first == range.first && member.end == range.end;
        if (!alone)
            write_scope(writer, member, level, parent);
        if (level < LEVEL_THREAD)
            write_members(writer, member, level + 1, alone ? parent : writer->scope_count - 1);
        rest.first = member.end;
    }
}

static struct thread_rows thread_rows_of(const struct chosen_calls *calls, size_t thread_count)
{
    struct thread_rows rows = {
        .profile = calls->profile,
        .of_thread = allocate(thread_count, sizeof *rows.of_thread),
        .self_ns = allocate(thread_count, sizeof *rows.self_ns),
        .sums = allocate(calls->profile ? calls->profile->functions.count : 0, sizeof *rows.sums),
    };
    if (!rows.profile)
        return rows;
    rows.rows = rows_group(rows.profile, BY_FUNCTION | BY_THREAD, calls->selected);
    /* Sampled code that was only on the way to other code has no row of its own. */
    ARRAY_EACH (row, rows.rows)
        if (row->figures.calls || row->figures.self_ns)
            ARRAY_PUSH(rows.of_thread[row->thread], row);
    ARRAY_EACH (context, rows.profile->contexts) {
        uint64_t *ns = &rows.self_ns[context->thread];
        *ns = saturating_sum(*ns, context->figures.self_ns);
    }
    return rows;
}

static void thread_rows_free(struct thread_rows *rows, size_t thread_count)
{
    for (size_t thread = 0; thread < thread_count; thread++)
        ARRAY_FREE(rows->of_thread[thread]);
    rows_free(&rows->rows);
    free(rows->of_thread);
    free(rows->self_ns);
    free(rows->sums);
}

void scopes_write(FILE *stream, const struct contents *contents)
{
    const struct profile *profile =
        contents->charged.profile ? contents->charged.profile : contents_tree(contents)->profile;
    size_t thread_count = profile->threads.count;
    struct writer writer = { .stream = stream,
                             .contents = contents,
                             .profile = profile,
                             .threads = allocate(thread_count, sizeof *writer.threads),
                             .counted = thread_rows_of(&contents->counted, thread_count),
                             .tree = thread_rows_of(contents_tree(contents), thread_count),
                             .charged = thread_rows_of(&contents->charged, thread_count) };
    for (size_t thread = 0; thread < thread_count; thread++)
        writer.threads[thread] = thread;
    qsort_r(writer.threads, thread_count, sizeof *writer.threads, compare_threads, (void *)profile);

    struct range all = { writer.threads, writer.threads + thread_count };
    fputc('[', stream);
    write_scope(&writer, all, LEVEL_ALL, -1);
    write_members(&writer, all, LEVEL_PROGRAM, 0);
    fputc(']', stream);

    thread_rows_free(&writer.counted, thread_count);
    thread_rows_free(&writer.tree, thread_count);
    thread_rows_free(&writer.charged, thread_count);
    free(writer.threads);
}
