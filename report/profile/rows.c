#include "profile/rows.h"

#include <string.h>

unsigned rows_full_keys(unsigned keys)
{
    if (keys & BY_SITE)
        keys |= BY_CALLER;
    if (keys & BY_CALLER)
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
    return (a_place > b_place) - (a_place < b_place);
}

struct rows rows_group(const struct profile *profile, unsigned keys, const bool *selected)
{
    keys = rows_full_keys(keys);
    uint32_t *site_groups = group_sites(profile, keys);
    uint32_t *thread_groups = group_threads(profile, keys);
    uint32_t *row_of = allocate(profile->contexts.count, sizeof *row_of);
    struct index_map row_map = { 0 };
    struct rows rows = { 0 };
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        row_of[i] = NO_INDEX;
        if ((selected && !selected[context->site]) || figures_are_empty(&context->figures))
            continue;
        struct index_key key = { site_groups[context->site], thread_groups[context->thread], 0 };
        row_of[i] = index_map_intern(&row_map, key, rows.count);
        if (row_of[i] >= rows.count)
            ARRAY_PUSH(rows,
                       (struct row){ .function = context->function,
                                     .site = context->site,
                                     .thread = context->thread,
                                     .process = profile->threads.items[context->thread].process,
                                     .run = profile_process_of(profile, context)->run });
        struct row *row = &rows.items[row_of[i]];
        row->routes |= 1U << profile->sites.items[context->site].source.route;
        figures_add(&row->figures, &context->figures);
    }
    if (rows.count) {
        if (!(keys & BY_FUNCTION))
            count_nested_time_once(profile, row_of, thread_groups, &rows);
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_rows, (void *)profile);
    }
    index_map_free(&row_map);
    free(row_of);
    free(thread_groups);
    free(site_groups);
    return rows;
}

void rows_free(struct rows *rows)
{
    ARRAY_EACH (row, *rows)
        figures_free(&row->figures);
    ARRAY_FREE(*rows);
}
