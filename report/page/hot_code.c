#include "page/hot_code.h"

#include "profile/samples.h"
#include "symbols/call_site.h"

#include <string.h>

/* Together these keep the code in a page to a few megabytes, and its making to under a second. */
enum {
    MOST_HOT_SITES = 200,
    MOST_SAMPLED_ROWS = 16000,
    MOST_HOT_ROWS = 24000,
    MOST_ROWS = 30000,
    MOST_ROWS_EACH = 4000,
    MOST_TARGET_BYTES = 2048,
};

struct site_weight {
    uint32_t site;
    uint64_t ns, calls;
};

static struct index_key code_key(const struct binary *binary, uint64_t address)
{
    return (struct index_key){ .a = (uintptr_t)binary, .b = address };
}

uint32_t hot_code_function_at(const struct hot_code *code, struct binary *binary, uint64_t address)
{
    struct function_symbol symbol;
    if (!function_at(binary, address, &symbol))
        return NO_INDEX;
    return index_map_find(&code->by_start, code_key(binary, symbol.address));
}

uint32_t hot_code_first_call(const struct hot_code *code, struct binary *binary, uint64_t address)
{
    return index_map_find(&code->first_calls, code_key(binary, address));
}

uint32_t hot_code_spot(const struct hot_code *code, struct binary *binary, uint64_t address)
{
    return index_map_find(&code->spot_indexes, code_key(binary, address));
}

/* Of a very long function, keeps the part around `address`. */
static void keep_window(struct hot_function *function, uint64_t address)
{
    const struct listing *listing = function->listing;
    size_t first = 0;
    function->row_count = listing->row_count < MOST_ROWS_EACH ? listing->row_count : MOST_ROWS_EACH;
    while (first + function->row_count < listing->row_count &&
           listing->rows[first + function->row_count / 2].address < address)
        first++;
    function->rows = listing->rows + first;
}

/* Returns the function's index, or NO_INDEX if it has no code to show. */
static uint32_t add_function(struct hot_code *code, struct binary *binary, uint64_t address,
                             size_t most_rows)
{
    uint32_t index = hot_code_function_at(code, binary, address);
    if (index != NO_INDEX || code->row_count >= most_rows)
        return index;
    struct hot_function function = { .binary = binary, .listing = listing_at(binary, address) };
    struct function_symbol symbol;
    if (!function.listing || !function.listing->row_count || !function_at(binary, address, &symbol))
        return NO_INDEX;
    keep_window(&function, address);
    code->row_count += function.row_count;
    ARRAY_PUSH(code->functions, function);
    return index_map_intern(&code->by_start, code_key(binary, symbol.address),
                            code->functions.count - 1);
}

static void add_frame(struct hot_code *code, uint32_t index, uint32_t frame)
{
    if (index >= code->functions.count)
        return;
    ARRAY_EACH (known, code->functions.items[index].frames) {
        if (*known == frame)
            return;
    }
    ARRAY_PUSH(code->functions.items[index].frames, frame);
}

static void add_callee(struct hot_code *code, struct names *names, const struct contents *contents,
                       uint32_t index)
{
    const struct profile *profile = contents_tree(contents)->profile;
    const struct function *function = &profile->functions.items[index];
    if (function->object == NO_INDEX || index >= contents->counted.profile->functions.count)
        return;
    struct binary *binary = names_binary(names, profile, function->object);
    uint64_t address = function_that_ran(binary, function->mangled, function->address);
    code->of_function[index] = add_function(code, binary, address, MOST_HOT_ROWS);
    add_frame(code, code->of_function[index], catalog_function(contents->catalog, profile, index));
}

static void chain_call(struct hot_code *code, struct hot_call call, struct binary *binary,
                       uint64_t address)
{
    uint32_t index = code->calls.count;
    uint32_t first = index_map_intern(&code->first_calls, code_key(binary, address), index);
    call.next = NO_INDEX;
    if (first != index) {
        call.next = code->calls.items[first].next;
        code->calls.items[first].next = index;
    }
    ARRAY_PUSH(code->calls, call);
}

/* Lists the function that really holds a sampled instruction, as the code of its frame. */
static uint32_t add_holder(struct hot_code *code, struct binary *binary,
                           const struct contents *contents, const struct place *place,
                           size_t most_rows)
{
    uint32_t holder = add_function(code, binary, place->address, most_rows);
    for (const struct place *outer; (outer = samples_inlined_at(contents->counted.profile, place));)
        place = outer;
    add_frame(code, holder, catalog_caller(contents->catalog, &place->source));
    return holder;
}

static void add_sampled_site(struct hot_code *code, struct names *names,
                             const struct contents *contents, uint32_t index, size_t most_rows)
{
    const struct profile *source = contents->counted.profile;
    const struct site *site = &contents->stacks.profile->sites.items[index];
    uint32_t found = samples_find_place(source, site->object, site->source.address);
    const struct place *place = found == NO_INDEX ? NULL : &source->places.items[found];
    /* The outer places of an instruction are sites too, but of calls that were inlined. */
    if (!place || !place->address || place->source.mangled != site->source.mangled ||
        place->source.line != site->source.line)
        return;
    struct binary *binary = names_binary(names, source, place->object);
    chain_call(code, (struct hot_call){ .site = index }, binary, place->address);
    add_holder(code, binary, contents, place, most_rows);
}

static int hottest_first(const void *first, const void *second)
{
    const struct hot_spot *a = first, *b = second;
    if (a->ns != b->ns)
        return a->ns < b->ns ? 1 : -1;
    return a->place > b->place ? 1 : -1;
}

static void add_spots(struct hot_code *code, struct names *names, const struct contents *contents)
{
    const struct profile *source = contents->counted.profile;
    uint64_t *times = samples_place_times(source);
    for (size_t i = 0; i < source->places.count; i++) {
        const struct place *place = &source->places.items[i];
        if (place->kind == PLACE_CODE && place->entry && times[i])
            ARRAY_PUSH(code->spots, (struct hot_spot){ place, times[i] });
    }
    free(times);
    if (code->spots.count)
        qsort(code->spots.items, code->spots.count, sizeof *code->spots.items, hottest_first);
    ARRAY_EACH (spot, code->spots) {
        struct binary *binary = names_binary(names, source, spot->place->object);
        index_map_intern(&code->spot_indexes, code_key(binary, spot->place->address),
                         spot - code->spots.items);
        add_holder(code, binary, contents, spot->place, MOST_SAMPLED_ROWS);
    }
}

/* Once every function is chosen. */
static void sum_spots(struct hot_code *code, struct names *names, const struct contents *contents)
{
    ARRAY_EACH (spot, code->spots) {
        struct binary *binary = names_binary(names, contents->counted.profile, spot->place->object);
        uint32_t holder = add_holder(code, binary, contents, spot->place, 0);
        if (holder != NO_INDEX) {
            uint64_t *ns = &code->functions.items[holder].sampled_ns;
            *ns = saturating_sum(*ns, spot->ns);
        }
    }
}

static void add_site(struct hot_code *code, struct names *names, const struct contents *contents,
                     uint32_t index, size_t most_rows)
{
    const struct profile *profile = contents_tree(contents)->profile;
    const struct site *site = &profile->sites.items[index];
    const struct call_site *call = names_call_site(names, profile, site);
    if (!call || !call->binary || !call->address)
        return;
    chain_call(code, (struct hot_call){ .site = index }, call->binary, call->address);
    uint32_t holder = add_function(code, call->binary, call->address, most_rows);
    if (strcmp(call->caller, call->holder) == 0)
        add_frame(code, holder, catalog_caller(contents->catalog, &site->source));
    if (site->kind == SITE_CALL && call->route == CALL_TAIL) {
        struct binary *binary = names_binary(names, profile, site->object);
        chain_call(code, (struct hot_call){ .site = index, .onward = true }, binary,
                   call->call_address);
        add_function(code, binary, call->call_address, most_rows);
    }
}

static int heaviest_first(const void *first, const void *second)
{
    const struct site_weight *a = first, *b = second;
    if (a->ns != b->ns)
        return a->ns < b->ns ? 1 : -1;
    if (a->calls != b->calls)
        return a->calls < b->calls ? 1 : -1;
    return a->site > b->site ? 1 : -1;
}

/* Returns an array to free. Sites that are not selected come last, with no calls. */
static struct site_weight *rank_sites(const struct contents *contents)
{
    const struct profile *profile = contents_tree(contents)->profile;
    struct site_weight *weights = allocate(profile->sites.count, sizeof *weights);
    for (size_t site = 0; site < profile->sites.count; site++)
        weights[site].site = site;
    ARRAY_EACH (context, profile->contexts) {
        struct site_weight *weight = &weights[context->site];
        if (contents_tree(contents)->selected[context->site]) {
            /* Mostly where the time is spent, but also the way that leads there. */
            uint64_t ns = context->figures.self_ns + context->figures.total_ns / 8;
            weight->ns = saturating_sum(weight->ns, ns);
            weight->calls = saturating_sum(weight->calls, context->figures.calls);
        }
    }
    qsort(weights, profile->sites.count, sizeof *weights, heaviest_first);
    return weights;
}

/* So that calls which were not profiled can be entered too. */
static void add_targets(struct hot_code *code)
{
    for (size_t index = 0, hot_count = code->functions.count; index < hot_count; index++) {
        struct hot_function from = code->functions.items[index];
        for (const struct listing_row *row = from.rows; row < from.rows + from.row_count; row++) {
            struct function_symbol target;
            if (row->target_name && row->target && !row->target_imported &&
                function_at(from.binary, row->target, &target) && target.size <= MOST_TARGET_BYTES)
                add_function(code, from.binary, row->target, MOST_ROWS);
        }
    }
}

struct hot_code hot_code_choose(struct names *names, const struct contents *contents)
{
    const struct profile *profile = contents_tree(contents)->profile;
    struct hot_code code = { .of_function = allocate(profile->functions.count, sizeof(uint32_t)) };
    for (size_t function = 0; function < profile->functions.count; function++)
        code.of_function[function] = NO_INDEX;

    add_spots(&code, names, contents);
    struct site_weight *weights = rank_sites(contents);
    for (size_t rank = 0; rank < profile->sites.count; rank++) {
        if (!weights[rank].ns && !weights[rank].calls)
            break;
        uint32_t index = weights[rank].site;
        const struct site *site = &profile->sites.items[index];
        bool hot = rank < MOST_HOT_SITES;
        (site->kind == SITE_SAMPLED ? add_sampled_site : add_site)(&code, names, contents, index,
                                                                   hot ? MOST_HOT_ROWS : 0);
        if (hot && code.of_function[site->function] == NO_INDEX)
            add_callee(&code, names, contents, site->function);
    }
    free(weights);
    add_targets(&code);
    sum_spots(&code, names, contents);
    return code;
}

void hot_code_free(struct hot_code *code)
{
    ARRAY_EACH (function, code->functions) {
        ARRAY_FREE(function->frames);
    }
    ARRAY_FREE(code->functions);
    index_map_free(&code->by_start);
    index_map_free(&code->first_calls);
    free(code->of_function);
    ARRAY_FREE(code->calls);
    index_map_free(&code->spot_indexes);
    ARRAY_FREE(code->spots);
}
