#include "profile/rows.h"

#include "profile/bytes.h"
#include "profile/idle.h"

#include <string.h>

unsigned rows_full_keys(unsigned keys)
{
    if (keys & BY_SITE)
        keys |= BY_CALLER;
    if (keys & (BY_CALLER | BY_LOCK))
        keys |= BY_FUNCTION;
    if (keys & BY_THREAD)
        keys |= BY_PROCESS;
    return keys;
}

/* For each site, the first site that the keys do not tell apart from it. */
static uint32_t *group_sites(const struct profile *profile, unsigned keys)
{
    uint32_t *groups = allocate(profile->sites.count, sizeof *groups);
    struct index_map callees = { 0 }, callers = { 0 }, places = { 0 };
    for (uint32_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        const struct site_source *source = &site->source;
        struct index_key key = { 0 };
        if (keys & BY_FUNCTION)
            key.a = site->function;
        else if (keys & BY_LIBRARY)
            key = index_key_of(profile->functions.items[site->function].library);
        groups[i] = index_map_intern(&callees, key, i);
        if (keys & BY_CALLER) {
            key = (struct index_key){ (uintptr_t)source->mangled, (uintptr_t)source->library,
                                      groups[i] };
            groups[i] = index_map_intern(&callers, key, i);
        }
        if (keys & BY_SITE) {
            key = (struct index_key){ source->address, source->line, groups[i] };
            groups[i] = index_map_intern(&places, key, i);
        }
    }
    index_map_free(&callees);
    index_map_free(&callers);
    index_map_free(&places);
    return groups;
}

/* The same for threads. */
static uint32_t *group_threads(const struct profile *profile, unsigned keys)
{
    uint32_t *groups = allocate(profile->threads.count, sizeof *groups);
    struct index_map seen = { 0 };
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        struct index_key key = {
            .a = keys & BY_RUN ? profile->processes.items[thread->process].run : 0,
            .b = keys & BY_PROCESS ? thread->process : 0,
            .c = keys & BY_THREAD ? thread->tid : 0,
        };
        groups[i] = index_map_intern(&seen, key, i);
    }
    index_map_free(&seen);
    return groups;
}

/* Replaces each row's total with that of its contexts that have no ancestor in the row. */
static void count_nested_time_once(const struct profile *profile, const uint32_t *row_of,
                                   const uint32_t *thread_groups, struct rows *rows)
{
    const struct context *contexts = profile->contexts.items;
    uint32_t count = profile->contexts.count;
    /* In depth-first order, context i and its descendants take places[i] and the next sizes[i]. */
    uint32_t *sizes = allocate(count, sizeof *sizes), *places = allocate(count, sizeof *places);
    uint32_t *next_places = allocate(count, sizeof *next_places);
    uint32_t *in_order = allocate(count, sizeof *in_order), next_top_place = 0;
    uint64_t *group_ns = allocate(profile->threads.count, sizeof *group_ns);
    for (uint32_t i = count; i-- > 0;)
        if (contexts[i].parent != NO_INDEX)
            sizes[contexts[i].parent] += sizes[i] + 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = contexts[i].parent;
        uint32_t *next = parent == NO_INDEX ? &next_top_place : &next_places[parent];
        places[i] = *next;
        *next += sizes[i] + 1;
        next_places[i] = places[i] + 1;
        in_order[places[i]] = i;
        uint64_t *ns = &group_ns[thread_groups[contexts[i].thread]];
        *ns = saturating_sum(*ns, contexts[i].figures.self_ns);
    }

    uint32_t *covered_until = allocate(rows->count, sizeof *covered_until);
    ARRAY_EACH (row, *rows)
        row->figures.total_ns = 0;
    for (uint32_t place = 0; place < count; place++) {
        uint32_t i = in_order[place], row = row_of[i];
        if (row == NO_INDEX || place < covered_until[row] ||
            !(contexts[i].figures.flags & FIGURES_TIMED))
            continue;
        covered_until[row] = place + sizes[i] + 1;
        struct figures *figures = &rows->items[row].figures;
        figures->total_ns = saturating_sum(figures->total_ns, contexts[i].figures.total_ns);
    }
    /* Folding and sampling blur what lies within what, but not these bounds. */
    ARRAY_EACH (row, *rows) {
        if (row->figures.total_ns > group_ns[thread_groups[row->thread]])
            row->figures.total_ns = group_ns[thread_groups[row->thread]];
        if (row->figures.total_ns < row->figures.self_ns)
            row->figures.total_ns = row->figures.self_ns;
    }
    void *arrays[] = { sizes, places, next_places, in_order, group_ns, covered_until };
    for (size_t i = 0; i < LENGTH_OF(arrays); i++)
        free(arrays[i]);
}

static int compare_rows(const void *left, const void *right, void *profile)
{
    const struct row *a = left, *b = right;
    const struct function *functions = ((const struct profile *)profile)->functions.items;
    if (a->figures.self_ns != b->figures.self_ns)
        return a->figures.self_ns > b->figures.self_ns ? -1 : 1;
    if (a->figures.calls != b->figures.calls)
        return a->figures.calls > b->figures.calls ? -1 : 1;
    if (a->function != b->function) {
        int order = strcmp(functions[a->function].mangled, functions[b->function].mangled);
        return order ? order
                     : strcmp(functions[a->function].library, functions[b->function].library);
    }
    uint64_t a_place = index_pair(a->thread, a->site), b_place = index_pair(b->thread, b->site);
    if (a_place != b_place || !a->breakdown)
        return (a_place > b_place) - (a_place < b_place);
    return (a->breakdown > b->breakdown) - (a->breakdown < b->breakdown);
}

struct grouper {
    const struct profile *profile;
    const bool *selected;
    uint32_t *site_groups, *thread_groups;
    struct index_map row_map;
    struct rows rows;
};

static struct grouper begin_rows(const struct profile *profile, unsigned keys, const bool *selected)
{
    return (struct grouper){ .profile = profile,
                             .selected = selected,
                             .site_groups = group_sites(profile, keys),
                             .thread_groups = group_threads(profile, keys) };
}

/* One failure of fopen is one failure for its file, though open fails inside it. */
static bool is_nested_in_row(const struct grouper *grouper, const struct breakdown *breakdown)
{
    uint32_t outer = breakdown->earlier_site;
    return breakdown->kind == BREAKDOWN_PATH && outer != NO_INDEX &&
           (!grouper->selected || grouper->selected[outer]) &&
           grouper->site_groups[outer] == grouper->site_groups[breakdown->site];
}

/* Returns the row's index, or NO_INDEX. `breakdown` is NULL, or what the context was made from. */
static uint32_t add_to_row(struct grouper *grouper, const struct context *context,
                           const struct breakdown *breakdown)
{
    const struct profile *profile = grouper->profile;
    if ((grouper->selected && !grouper->selected[context->site]) ||
        figures_are_empty(&context->figures))
        return NO_INDEX;
    struct index_key key = { .a = index_pair(grouper->site_groups[context->site],
                                             grouper->thread_groups[context->thread]) };
    if (breakdown) {
        key.b = breakdown->kind == BREAKDOWN_PATH ? (uintptr_t)breakdown->text : breakdown->number;
        key.c = breakdown->object;
    }
    uint32_t index = index_map_intern(&grouper->row_map, key, grouper->rows.count);
    if (index >= grouper->rows.count)
        ARRAY_PUSH(grouper->rows,
                   (struct row){ .function = context->function,
                                 .site = context->site,
                                 .thread = context->thread,
                                 .process = profile->threads.items[context->thread].process,
                                 .run = profile_process_of(profile, context)->run,
                                 .breakdown = breakdown,
                                 .group = key.a });
    struct row *row = &grouper->rows.items[index];
    row->routes |= 1U << profile->sites.items[context->site].source.route;
    struct figures added = context->figures;
    if (breakdown && is_nested_in_row(grouper, breakdown))
        added.calls = added.errors = added.timed_calls = added.timed_ns = 0;
    figures_add(&row->figures, &added);
    if (!breakdown && context->figures.wait_ns && idle_context(profile, context))
        row->idle_ns = saturating_sum(row->idle_ns, figures_blocked_ns(&context->figures));
    return index;
}

static void count_nested_bytes_once(struct grouper *grouper, const struct context *contexts,
                                    size_t count, const uint32_t *row_of)
{
    struct rows *rows = &grouper->rows;
    uint64_t *bytes = bytes_counted_once(grouper->profile, contexts, count, row_of, rows->count);
    ARRAY_EACH (row, *rows)
        row->figures.bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (bytes[i]) {
            uint64_t *sum = &rows->items[row_of[i]].figures.bytes;
            *sum = saturating_sum(*sum, bytes[i]);
        }
    }
    free(bytes);
}

static struct rows finish_rows(struct grouper *grouper)
{
    struct rows rows = grouper->rows;
    if (rows.count)
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_rows, (void *)grouper->profile);
    index_map_free(&grouper->row_map);
    free(grouper->thread_groups);
    free(grouper->site_groups);
    return rows;
}

static const char *name_of_site(const struct profile *profile, uint32_t site)
{
    return profile->functions.items[profile->sites.items[site].function].mangled;
}

struct rows rows_of_breakdowns(const struct profile *profile, enum breakdown_kind kind,
                               unsigned keys, const bool *selected)
{
    keys = rows_full_keys(keys);
    struct grouper grouper = begin_rows(profile, keys, selected);
    ARRAY(struct context) contexts = { 0 };
    ARRAY(uint32_t) row_of = { 0 };
    ARRAY_EACH (breakdown, profile->breakdowns) {
        if (breakdown->kind != kind)
            continue;
        const struct site *site = &profile->sites.items[breakdown->site];
        struct context context = { .thread = breakdown->thread,
                                   .parent = NO_INDEX,
                                   .site = breakdown->site,
                                   .function = site->function,
                                   .figures = breakdown->figures };
        /* With no tree to say what is inside what, the sum of self times counts each moment once.
         */
        if (!(keys & BY_FUNCTION))
            context.figures.total_ns = context.figures.self_ns;
        if (context.figures.bytes && is_nested_in_row(&grouper, breakdown) &&
            bytes_are_handed_on(name_of_site(profile, breakdown->earlier_site),
                                name_of_site(profile, breakdown->site)))
            context.figures.bytes = 0;
        uint32_t row = add_to_row(&grouper, &context, breakdown);
        if (row != NO_INDEX && context.figures.bytes && !(keys & BY_FUNCTION)) {
            ARRAY_PUSH(contexts, context);
            ARRAY_PUSH(row_of, row);
        }
    }
    if (contexts.count)
        count_nested_bytes_once(&grouper, contexts.items, contexts.count, row_of.items);
    ARRAY_FREE(contexts);
    ARRAY_FREE(row_of);
    return finish_rows(&grouper);
}

struct rows rows_group(const struct profile *profile, unsigned keys, const bool *selected)
{
    if (keys & (BY_PATH | BY_LOCK))
        return rows_of_breakdowns(profile, keys & BY_PATH ? BREAKDOWN_PATH : BREAKDOWN_LOCK, keys,
                                  selected);
    keys = rows_full_keys(keys);
    struct grouper grouper = begin_rows(profile, keys, selected);
    uint32_t *row_of = allocate(profile->contexts.count, sizeof *row_of);
    for (size_t i = 0; i < profile->contexts.count; i++)
        row_of[i] = add_to_row(&grouper, &profile->contexts.items[i], NULL);
    if (grouper.rows.count && !(keys & BY_FUNCTION)) {
        count_nested_time_once(profile, row_of, grouper.thread_groups, &grouper.rows);
        count_nested_bytes_once(&grouper, profile->contexts.items, profile->contexts.count, row_of);
    }
    free(row_of);
    return finish_rows(&grouper);
}

void rows_free(struct rows *rows)
{
    ARRAY_EACH (row, *rows)
        figures_free(&row->figures);
    ARRAY_FREE(*rows);
}
