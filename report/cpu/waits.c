#include "cpu/waits.h"

#include "common/call_facts.h"
#include "common/filter.h"
#include "profile/summary.h"

/* A thread that ran for less than one part in this many did not merely lack a processor. */
enum { MOST_RIVALS = 20 };

static const struct call_facts *facts_of(const struct profile *profile, const struct row *row)
{
    return call_facts_of(profile->functions.items[row->function].mangled);
}

static bool is_main_thread(const struct profile *profile, uint32_t index)
{
    const struct thread *thread = &profile->threads.items[index];
    return thread->tid == profile->processes.items[thread->process].pid;
}

/* A flag for each thread: it is a main thread, or did a tenth of the work, or its main thread spent
   most of the run waiting for others. */
static bool *find_needed_threads(const struct profile *cpu, const struct rows *rows,
                                 uint64_t cpu_ns)
{
    bool *is_joined = allocate(cpu->processes.count, sizeof *is_joined);
    ARRAY_EACH (row, *rows)
        if (is_main_thread(cpu, row->thread) && facts_of(cpu, row)->awaited == AWAITS_END &&
            row->figures.wait_ns > cpu->runs.items[row->run].wall_ns / 2)
            is_joined[row->process] = true;
    bool *is_needed = allocate(cpu->threads.count, sizeof *is_needed);
    for (uint32_t i = 0; i < cpu->threads.count; i++) {
        const struct thread *thread = &cpu->threads.items[i];
        is_needed[i] = is_main_thread(cpu, i) || is_joined[thread->process] ||
                       thread->cpu_ns > cpu_ns / 10 / cpu->runs.count;
    }
    free(is_joined);
    return is_needed;
}

static uint64_t main_threads_ns(const struct profile *cpu)
{
    uint64_t ns = 0;
    for (uint32_t i = 0; i < cpu->threads.count; i++)
        if (is_main_thread(cpu, i))
            ns = saturating_sum(ns, cpu->threads.items[i].cpu_ns);
    return ns;
}

static void add_row(struct rows *rows, struct index_map *indexes, const struct row *row)
{
    uint32_t index =
        index_map_intern(indexes, (struct index_key){ .a = row->function }, rows->count);
    if (index == rows->count) {
        ARRAY_PUSH(*rows, *row);
        rows->items[index].figures = (struct figures){ 0 };
    }
    struct figures blocked = row->figures;
    blocked.wait_ns = figures_blocked_ns(&blocked);
    blocked.self_ns = saturating_difference(blocked.self_ns, blocked.preempted_ns);
    blocked.preempted_ns = 0;
    figures_add(&rows->items[index].figures, &blocked);
}

/* So that a function has the same calls and mean here as among those that used the processor. */
static void add_calls_that_never_waited(struct rows *delays, const struct index_map *indexes,
                                        const struct rows *rows)
{
    ARRAY_EACH (row, *rows) {
        uint32_t index = index_map_find(indexes, (struct index_key){ .a = row->function });
        struct figures calls = row->figures;
        calls.self_ns = calls.total_ns = 0;
        if (index != NO_INDEX && !calls.wait_ns)
            figures_add(&delays->items[index].figures, &calls);
    }
}

static int compare_waits(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->figures.wait_ns != b->figures.wait_ns)
        return a->figures.wait_ns > b->figures.wait_ns ? -1 : 1;
    return a->function < b->function ? -1 : 1;
}

static void keep_longest(struct rows *rows, uint64_t least_ns)
{
    if (rows->count)
        qsort(rows->items, rows->count, sizeof *rows->items, compare_waits);
    while (rows->count && rows->items[rows->count - 1].figures.wait_ns <= least_ns)
        figures_free(&rows->items[--rows->count].figures);
}

/* A call that blocked once, as for a page from disk, has its preemption recorded as blocking too.
   So the waits of a function that mainly computes are no evidence that the run was held up. */
static uint64_t sum_sure_delays(const struct profile *source, const struct rows *delays)
{
    uint64_t sum_ns = 0;
    ARRAY_EACH (row, *delays) {
        const char *name = source->functions.items[row->function].mangled;
        if (row->figures.wait_ns / MOST_RIVALS >= figures_cpu_ns(&row->figures) ||
            call_facts_of(name)->role != ROLE_PLAIN || filter_matches(":io", name, NULL))
            sum_ns = saturating_sum(sum_ns, row->figures.wait_ns);
    }
    return sum_ns;
}

/* Between calls the recorder does not say why a thread was off the processor. That is taken for
   preemption, unless the thread hardly ran. */
static uint64_t sum_preemption(const struct profile *source)
{
    uint64_t sum_ns = 0, *waited_ns = allocate(source->threads.count, sizeof *waited_ns);
    ARRAY_EACH (context, source->contexts) {
        sum_ns = saturating_sum(sum_ns, context->figures.preempted_ns);
        waited_ns[context->thread] =
            saturating_sum(waited_ns[context->thread], context->figures.wait_ns);
    }
    for (size_t i = 0; i < source->threads.count; i++) {
        const struct thread *thread = &source->threads.items[i];
        uint64_t between_ns =
            saturating_difference(thread->active_ns, saturating_sum(thread->cpu_ns, waited_ns[i]));
        sum_ns = saturating_sum(sum_ns, thread->held_ns);
        if (between_ns / MOST_RIVALS < thread->cpu_ns)
            sum_ns = saturating_sum(sum_ns, between_ns);
    }
    free(waited_ns);
    return sum_ns;
}

/* Few functions wait, and adding up the others' histograms would take long. */
static struct rows rows_that_wait(const struct profile *source)
{
    bool *waits = allocate(source->functions.count, sizeof *waits);
    bool *selected = allocate(source->sites.count, sizeof *selected);
    ARRAY_EACH (context, source->contexts)
        waits[context->function] |= context->figures.wait_ns != 0;
    /* Not the untimed nanosleep in usleep, whose calls would not fit the time. */
    ARRAY_EACH (context, source->contexts)
        selected[context->site] |=
            waits[context->function] && context->figures.flags & FIGURES_TIMED;
    struct rows rows = rows_group(source, BY_FUNCTION | BY_THREAD, selected);
    free(selected);
    free(waits);
    return rows;
}

struct waits waits_of(const struct profile *source, const struct profile *cpu)
{
    struct summary summary = summary_of(cpu, NO_INDEX);
    uint64_t cpu_ns = summary.total_ns;
    struct rows rows = rows_that_wait(source);
    bool *is_needed = find_needed_threads(cpu, &rows, cpu_ns);
    struct waits waits = { .preempted_ns = sum_preemption(source) };
    uint64_t ready_ns =
        saturating_sum(saturating_sum(cpu_ns, summary.overhead_ns), waits.preempted_ns);
    /* A run that does next to nothing, on any thread, is explained by its wait for work. */
    bool is_idle = ready_ns < summary.wall_ns / 50 && main_threads_ns(cpu) >= cpu_ns / 2;
    struct index_map delays = { 0 }, parked = { 0 };
    ARRAY_EACH (row, rows) {
        if (!row->figures.wait_ns)
            continue;
        /* Two kinds of idle wait are not waits for work. One is for another thread or process of
           the run, whose own rows tell why; the other is for a time or a peer that the thread
           chose. */
        const struct call_facts *facts = facts_of(source, row);
        bool is_join = facts->awaited == AWAITS_END, is_lock = facts->role == ROLE_LOCKS;
        bool wants_work = row->idle_ns > row->figures.wait_ns / 2 &&
                          facts->awaited != AWAITS_TIME && facts->awaited != AWAITS_PEERS;
        bool may_delay = !is_join && (wants_work ? is_idle && is_main_thread(source, row->thread)
                                                 : is_lock || is_needed[row->thread]);
        add_row(may_delay ? &waits.delays : &waits.parked, may_delay ? &delays : &parked, row);
    }
    add_calls_that_never_waited(&waits.delays, &delays, &rows);
    keep_longest(&waits.delays, summary.wall_ns / 100);
    keep_longest(&waits.parked, summary.wall_ns / 100);
    waits.lead =
        ready_ns < summary.wall_ns / 2 && sum_sure_delays(source, &waits.delays) > ready_ns;
    index_map_free(&delays);
    index_map_free(&parked);
    free(is_needed);
    rows_free(&rows);
    return waits;
}

void waits_free(struct waits *waits)
{
    rows_free(&waits->delays);
    rows_free(&waits->parked);
}
