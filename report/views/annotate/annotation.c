#include "views/annotate/annotation.h"

#include "base/near_names.h"
#include "common/filter.h"
#include "demangle/demangle.h"
#include "profile/samples.h"
#include "query/selection.h"
#include "symbols/call_site.h"
#include "symbols/name_match.h"

#include <string.h>

struct gathering {
    struct report *report;
    const struct profile *profile;
    const char *name;
    struct annotation *annotation;
    struct index_map functions;      /* by binary and address */
    struct index_map matching_names; /* by binary and name, to 0 or 1 */
    const char *without_code;        /* the file of a match that cannot be listed */
};

static bool is_wanted(struct gathering *gathering, struct binary *binary, const char *name)
{
    if (!name)
        return false;
    struct index_key key = { (uintptr_t)binary, (uintptr_t)name, 0 };
    uint32_t known = index_map_find(&gathering->matching_names, key);
    if (known != NO_INDEX)
        return known;
    return index_map_intern(&gathering->matching_names, key,
                            name_matches(gathering->name, name, binary_path(binary)));
}

/* Returns NULL if there is no code to list. */
static struct annotated_function *add_function(struct gathering *gathering, struct binary *binary,
                                               uint64_t address)
{
    struct annotated_function function = { .binary = binary };
    if (!function_at(binary, address, &function.symbol) ||
        !listing_is_possible(binary, &function.symbol)) {
        gathering->without_code = binary_path(binary);
        return NULL;
    }
    struct annotation *annotation = gathering->annotation;
    struct index_key key = { (uintptr_t)binary, function.symbol.address, 0 };
    uint32_t index = index_map_intern(&gathering->functions, key, annotation->functions.count);
    if (index == annotation->functions.count)
        ARRAY_PUSH(annotation->functions, function);
    return &annotation->functions.items[index];
}

static void consider_caller(struct gathering *gathering, const struct call_site *site)
{
    bool wanted = is_wanted(gathering, site->binary, site->holder);
    for (const struct location *at = site->location; at; at = at->inlined_at) {
        if (!is_wanted(gathering, site->binary, at->function))
            continue;
        wanted = true;
        /* The call may be in a part that the compiler split off from the function. */
        const struct function_symbol *main_part =
            at->inlined_at || strcmp(at->function, site->holder) == 0
                ? NULL
                : function_named(site->binary, at->function);
        if (main_part)
            add_function(gathering, site->binary, main_part->address);
    }
    if (wanted)
        add_function(gathering, site->binary, site->address ? site->address : site->holder_address);
}

static void add_call(struct gathering *gathering, struct annotated_call call,
                     const struct figures *figures)
{
    figures_add(&call.figures, figures);
    ARRAY_PUSH(gathering->annotation->calls, call);
}

static void gather_site(struct gathering *gathering, const struct site *site,
                        const struct figures *figures)
{
    const struct call_site *found =
        names_call_site(&gathering->report->names, gathering->profile, site);
    if (!found)
        return;
    consider_caller(gathering, found);
    struct annotated_call call = { found->binary, found->address, site->function, false, { 0 } };
    if (found->address)
        add_call(gathering, call, figures);
    if (site->kind == SITE_CALL && (found->route == CALL_TAIL || found->route == CALL_TAIL_LOST)) {
        call.binary = names_binary(&gathering->report->names, gathering->profile, site->object);
        call.address = found->call_address;
        call.onward = true;
        add_call(gathering, call, figures);
        if (is_wanted(gathering, call.binary, location_at(call.binary, call.address)->function))
            add_function(gathering, call.binary, call.address);
    }
}

static void gather_callee(struct gathering *gathering, const struct function *callee,
                          const struct figures *figures)
{
    struct binary *binary =
        names_binary(&gathering->report->names, gathering->profile, callee->object);
    if (!is_wanted(gathering, binary, callee->mangled))
        return;
    uint64_t address = function_that_ran(binary, callee->mangled, callee->address);
    struct annotated_function *function = add_function(gathering, binary, address);
    if (!function)
        return;
    figures_add(&function->own, figures);
    const struct function_symbol *named = function_named(binary, callee->mangled);
    if (named && named->ifunc && named->address != address)
        function->variant_of = callee->mangled;
}

static void gather_recorded(struct gathering *gathering)
{
    const struct profile *profile = gathering->profile;
    bool *selected = selection_of(&gathering->report->query->filters, profile);
    struct figures *figures = allocate(profile->sites.count, sizeof *figures);
    ARRAY_EACH (context, profile->contexts)
        figures_add(&figures[context->site], &context->figures);
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        if (selected[i] && figures[i].calls) {
            gather_site(gathering, site, &figures[i]);
            gather_callee(gathering, &profile->functions.items[site->function], &figures[i]);
        }
        figures_free(&figures[i]);
    }
    free(figures);
    free(selected);
}

static void gather_sampled(struct gathering *gathering, const struct place *place,
                           struct binary *binary, uint64_t ns)
{
    (void)ns;
    for (; place; place = samples_inlined_at(gathering->profile, place))
        if (is_wanted(gathering, binary, place->source.mangled))
            add_function(gathering, binary, place->address);
}

static void attach_sampled(struct gathering *gathering, const struct place *place,
                           struct binary *binary, uint64_t ns)
{
    struct index_key key = { (uintptr_t)binary, place->entry, 0 };
    uint32_t index = index_map_find(&gathering->functions, key);
    if (index == NO_INDEX)
        return;
    struct annotated_function *function = &gathering->annotation->functions.items[index];
    index = index_map_intern(&function->hits, (struct index_key){ .a = place->address },
                             function->hit_ns.count);
    if (index == function->hit_ns.count)
        ARRAY_PUSH(function->hit_ns, 0);
    function->hit_ns.items[index] = saturating_sum(function->hit_ns.items[index], ns);
    function->sampled_ns = saturating_sum(function->sampled_ns, ns);
}

static void visit_sampled(struct gathering *gathering,
                          void (*visit)(struct gathering *, const struct place *, struct binary *,
                                        uint64_t ns))
{
    const struct profile *profile = gathering->profile;
    uint64_t *times = samples_place_times(profile);
    for (size_t i = 0; i < profile->places.count; i++) {
        const struct place *place = &profile->places.items[i];
        if (place->kind == PLACE_CODE && place->entry && times[i])
            visit(gathering, place, names_binary(&gathering->report->names, profile, place->object),
                  times[i]);
    }
    free(times);
}

/* "library+0xoffset" may name any address of a function. */
static void gather_by_address(struct gathering *gathering, struct binary *binary)
{
    const char *plus = strrchr(gathering->name, '+');
    if (!plus || strncmp(plus, "+0x", strlen("+0x")) != 0)
        return;
    char *end, *library = format_text("%.*s", (int)(plus - gathering->name), gathering->name);
    uint64_t address = strtoull(plus + 1, &end, 16);
    if (!*end && (strcmp(library, binary_file_name(binary)) == 0 ||
                  filter_matches_library(library, binary_path(binary))))
        add_function(gathering, binary, address);
    free(library);
}

static void gather_by_symbol(struct gathering *gathering, struct binary *binary)
{
    size_t count;
    const struct function_symbol *symbols = function_table(binary, &count);
    for (size_t i = 0; i < count; i++)
        if (name_matches(gathering->name, symbols[i].name, binary_path(binary)))
            add_function(gathering, binary, symbols[i].address);
}

static void gather_in_each_object(struct gathering *gathering,
                                  void (*gather)(struct gathering *, struct binary *))
{
    for (size_t i = 0; i < gathering->profile->objects.count; i++)
        gather(gathering, names_binary(&gathering->report->names, gathering->profile, i));
}

static struct error *explain_no_match(struct gathering *gathering)
{
    if (gathering->without_code)
        return error_new("cannot disassemble %s: its code or its bounds were not found in %s",
                         gathering->name, gathering->without_code);
    struct near_names near = { .wanted = gathering->name };
    for (size_t i = 0; i < gathering->profile->objects.count; i++) {
        struct binary *binary = names_binary(&gathering->report->names, gathering->profile, i);
        size_t count;
        const struct function_symbol *symbols = function_table(binary, &count);
        for (size_t k = 0; k < count; k++) {
            char *plain = demangle_plain(symbols[k].name);
            near_names_offer(&near, plain ? plain : symbols[k].name);
            free(plain);
        }
    }
    char *suggestion = near_names_finish(&near);
    struct error *error = error_new("no function in the recorded binaries matches '%s'%s",
                                    gathering->name, suggestion);
    free(suggestion);
    return error;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_calls(const void *left, const void *right)
{
    const struct annotated_call *a = left, *b = right;
    int order = COMPARE((uintptr_t)a->binary, (uintptr_t)b->binary);
    if (!order)
        order = COMPARE(a->address, b->address);
    if (!order)
        order = COMPARE(a->onward, b->onward);
    return order ? order : COMPARE(a->function, b->function);
}

/* Several sites meet at a jump that ends a function with several callers. */
static void merge_calls(struct annotation *annotation)
{
    struct annotated_call *calls = annotation->calls.items;
    if (!calls)
        return;
    qsort(calls, annotation->calls.count, sizeof *calls, compare_calls);
    size_t kept = 0;
    for (size_t i = 0; i < annotation->calls.count; i++) {
        if (kept && compare_calls(&calls[kept - 1], &calls[i]) == 0) {
            figures_add(&calls[kept - 1].figures, &calls[i].figures);
            figures_free(&calls[i].figures);
        } else {
            calls[kept++] = calls[i];
        }
    }
    annotation->calls.count = kept;
}

static void attach_calls(struct gathering *gathering)
{
    struct annotation *annotation = gathering->annotation;
    ARRAY_EACH (call, annotation->calls) {
        struct function_symbol holder;
        if (!function_at(call->binary, call->address, &holder))
            continue;
        struct index_key key = { (uintptr_t)call->binary, holder.address, 0 };
        uint32_t index = index_map_find(&gathering->functions, key);
        if (index == NO_INDEX)
            continue;
        struct annotated_function *function = &annotation->functions.items[index];
        if (!function->calls)
            function->calls = call;
        function->call_count = call + 1 - function->calls;
        figures_add(&function->made, &call->figures);
    }
}

static uint64_t cost_of(const struct annotated_function *function)
{
    return function->made.total_ns +
           (function->own.self_ns ? function->own.self_ns : function->sampled_ns);
}

static int compare_functions(const void *left, const void *right)
{
    const struct annotated_function *a = left, *b = right;
    int order = COMPARE(cost_of(b), cost_of(a));
    if (!order)
        order = COMPARE(b->made.calls + b->own.calls, a->made.calls + a->own.calls);
    if (!order)
        order = strcmp(binary_path(a->binary), binary_path(b->binary));
    return order ? order : COMPARE(a->symbol.address, b->symbol.address);
}

struct error *annotation_gather(struct report *report, const char *name,
                                struct annotation *annotation)
{
    struct gathering gathering = {
        .report = report, .profile = report->profile, .name = name, .annotation = annotation
    };
    names_resolve_cpu(&report->names, report->profile);
    gather_recorded(&gathering);
    visit_sampled(&gathering, gather_sampled);
    gather_in_each_object(&gathering, gather_by_address);
    if (annotation->functions.count == 0)
        gather_in_each_object(&gathering, gather_by_symbol);
    struct error *error = annotation->functions.count ? NULL : explain_no_match(&gathering);
    if (!error) {
        merge_calls(annotation);
        attach_calls(&gathering);
        visit_sampled(&gathering, attach_sampled);
        qsort(annotation->functions.items, annotation->functions.count,
              sizeof *annotation->functions.items, compare_functions);
    }
    index_map_free(&gathering.functions);
    index_map_free(&gathering.matching_names);
    return error;
}

void annotation_free(struct annotation *annotation)
{
    ARRAY_EACH (call, annotation->calls)
        figures_free(&call->figures);
    ARRAY_EACH (function, annotation->functions) {
        figures_free(&function->made);
        figures_free(&function->own);
        index_map_free(&function->hits);
        ARRAY_FREE(function->hit_ns);
    }
    ARRAY_FREE(annotation->calls);
    ARRAY_FREE(annotation->functions);
}

size_t annotation_calls_at(const struct annotated_function *function, const struct listing_row *row,
                           size_t *next, const struct annotated_call **calls)
{
    size_t first = *next;
    while (*next < function->call_count &&
           function->calls[*next].address < row->address + row->size)
        ++*next;
    *calls = *next > first ? &function->calls[first] : NULL;
    return *next - first;
}

uint64_t annotation_sampled_ns(const struct annotated_function *function,
                               const struct listing_row *row)
{
    uint32_t index = index_map_find(&function->hits, (struct index_key){ .a = row->address });
    return index == NO_INDEX ? 0 : function->hit_ns.items[index];
}
