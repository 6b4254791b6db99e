#include "symbols/call_site.h"

#include "demangle/demangle.h"
#include "symbols/code_walk.h"
#include "symbols/imports.h"
#include "symbols/tail_call.h"

#include <string.h>

static const struct location nowhere;

static struct call_site site_at(struct binary *binary, uint64_t address, enum call_route route)
{
    struct function_symbol holder;
    bool bounded = function_at(binary, address, &holder);
    if (!bounded)
        holder = (struct function_symbol){ .address = address };
    struct call_site site = { .route = route,
                              .binary = binary,
                              .address = address,
                              .location =
                                  location_outside_system_headers(location_at(binary, address)),
                              .holder = function_label(binary, &holder),
                              .holder_address = bounded ? holder.address : 0 };
    site.caller = site.location->function ? site.location->function : site.holder;
    return site;
}

static struct call_site lost_site(struct binary *binary, const char *words, const char *name)
{
    char *plain = demangle_short(name);
    const char *caller = store_format(binary->store, "(%s %s)", words, plain ? plain : name);
    free(plain);
    return (struct call_site){ CALL_TAIL_LOST, caller, binary, 0, &nowhere, caller, 0, 0 };
}

/* The function at `entry` was called, and `callee` was reached from it with no further call. */
static bool find_tail_jump(struct binary *binary, uint64_t entry, const char *callee,
                           struct call_site *site)
{
    struct tail_jumps jumps = tail_jumps_from(binary, entry, callee);
    if (!jumps.one_function)
        return false;
    *site = site_at(binary, jumps.address, jumps.count == 1 ? CALL_TAIL : CALL_TAIL_LOST);
    if (jumps.count > 1) {
        const struct location *outermost = site->location;
        while (outermost->inlined_at)
            outermost = outermost->inlined_at;
        site->caller = outermost->function ? outermost->function : site->holder;
        site->location = &nowhere;
        site->address = 0;
    }
    return true;
}

static bool find_tail_jump_by_name(struct binary *binary, const char *function, const char *callee,
                                   struct call_site *site)
{
    const struct function_symbol *entry = function_named(binary, function);
    return entry && !entry->ifunc && find_tail_jump(binary, entry->address, callee, site);
}

static bool find_only_jump(struct binary *from, const char *callee, struct call_site *site)
{
    const struct branch *jump = from ? import_only_jump(from, callee) : NULL;
    if (jump)
        *site = site_at(from, jump->address, CALL_TAIL);
    return jump != NULL;
}

static bool is_call_ending_at(struct binary *binary, enum instruction_set set, uint64_t end,
                              unsigned size, struct branch *call)
{
    return branch_decode(binary, set, end - size, call) && call->kind == BRANCH_CALL &&
           call->size == size;
}

static bool find_x86_call(struct binary *binary, uint64_t end, struct branch *call)
{
    /* Only decoding from a known start is sure to find where an instruction begins. */
    struct function_symbol holder;
    if (function_at(binary, end - 1, &holder)) {
        const struct branch *last = address_list_floor(code_branches(binary, &holder), end - 1);
        if (last && last->kind == BRANCH_CALL && last->address + last->size == end) {
            *call = *last;
            return true;
        }
    }
    static const unsigned sizes_likeliest_first[] = { 5, 6, 2, 3, 4, 7 };
    for (size_t i = 0; i < LENGTH_OF(sizes_likeliest_first); i++) {
        if (!is_call_ending_at(binary, SET_X86_64, end, sizes_likeliest_first[i], call))
            continue;
        const struct segment *segment = binary_segment(binary, call->target);
        if (!call->target || (segment && segment->executable))
            return true;
    }
    return false;
}

static bool find_call(struct binary *binary, enum instruction_set set, uint64_t end,
                      struct branch *call)
{
    if (set == SET_X86_64)
        return find_x86_call(binary, end, call);
    return is_call_ending_at(binary, set, end, 4, call) ||
           (set == SET_THUMB && is_call_ending_at(binary, set, end, 2, call));
}

/* With no PLT, compilers keep an import's address in a register for the length of a loop. */
static bool loads_import(struct binary *binary, uint64_t address, const char *name)
{
    struct function_symbol holder;
    if (!function_at(binary, address, &holder))
        return false;
    const struct address_list *list = code_branches(binary, &holder);
    const struct branch *loads = list->items;
    for (size_t i = 0; i < list->count; i++) {
        const struct import *import = import_at_slot(binary, loads[i].loaded);
        if (import && import->name && strcmp(import->name, name) == 0)
            return true;
    }
    return false;
}

/* `call` does not lead straight to `callee`. */
static struct call_site resolve_detour(struct binary *binary, const struct branch *call,
                                       const char *callee, struct binary *from)
{
    struct call_site site;
    struct binary *jumper = from ? from : binary;
    const struct import *import = import_of_branch(binary, call);
    if (import && import->name) {
        if (find_tail_jump_by_name(jumper, import->name, callee, &site) ||
            find_only_jump(from, callee, &site))
            return site;
        return lost_site(jumper, "tail call through", import->name);
    }
    uint64_t destination = branch_destination(binary, call);
    if (destination) {
        if (jumper == binary && find_tail_jump(binary, destination, callee, &site))
            return site;
        if (find_only_jump(from, callee, &site))
            return site;
        struct function_symbol first;
        if (!function_at(binary, destination, &first))
            first = (struct function_symbol){ .address = destination };
        /* With the symbols gone, this may well be the planned function itself. */
        if (!from && !first.name)
            return site_at(binary, call->address, CALL_UNCHECKED);
        return lost_site(jumper, "tail call through", function_label(binary, &first));
    }
    if (!from || import_has_pointer(from, callee) || loads_import(binary, call->address, callee))
        return site_at(binary, call->address, CALL_INDIRECT);
    if (find_only_jump(from, callee, &site))
        return site;
    if (from != binary)
        return lost_site(from, "tail call in", binary_file_name(from));
    site = site_at(binary, call->address, CALL_INDIRECT);
    /* With -mcmodel=large, every call computes the address of its PLT entry. */
    return import_is_jumped_to(from, callee)
               ? lost_site(from, "tail call through a pointer in", site.caller)
               : site;
}

/* The code is missing, or a signal or a context switch supplied the return address. */
static struct call_site resolve_without_call(struct binary *binary, bool has_code, uint64_t end,
                                             const char *callee, struct binary *from)
{
    struct call_site site;
    if (!has_code && (!from || from == binary))
        return site_at(binary, end - 1, CALL_UNCHECKED);
    if (find_only_jump(from, callee, &site))
        return site;
    if (from)
        return lost_site(from, "tail call in", binary_file_name(from));
    return lost_site(binary, "signal or context switch in", binary_file_name(binary));
}

static const struct call_site *keep(struct call_site site, uint64_t call_address)
{
    struct call_site *kept = store_alloc(site.binary->store, sizeof *kept);
    *kept = site;
    kept->call_address = call_address;
    return kept;
}

const struct call_site *call_site_resolve(struct binary *binary, uint64_t return_address,
                                          const char *callee, struct binary *from)
{
    bool thumb = binary_machine(binary) == EM_ARM && return_address & 1;
    uint64_t end = return_address - thumb;
    enum instruction_set set = instruction_set_of(binary, thumb);
    struct branch call;
    if (!find_call(binary, set, end, &call))
        return keep(resolve_without_call(binary, set != SET_NONE, end, callee, from), end - 1);
    /* Even if `from` is another object: a slot can hold the address of a program's PLT entry. */
    if (branch_reaches(binary, &call, callee))
        return keep(site_at(binary, call.address, CALL_DIRECT), call.address);
    return keep(resolve_detour(binary, &call, callee, from), call.address);
}

const struct call_site *call_site_resolve_tail(struct binary *binary, const char *function,
                                               const char *callee)
{
    struct call_site site;
    if (!find_tail_jump_by_name(binary, function, callee, &site))
        site = lost_site(binary, "tail call through", function);
    return keep(site, 0);
}
