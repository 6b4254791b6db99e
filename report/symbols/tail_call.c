#include "symbols/tail_call.h"

#include "symbols/code_walk.h"
#include "symbols/imports.h"

#include <string.h>

enum { MAX_FUNCTIONS_FOLLOWED = 32 };

bool branch_reaches(struct binary *binary, const struct branch *branch, const char *callee)
{
    const struct import *import = import_of_branch(binary, branch);
    if (import && import->name)
        return strcmp(import->name, callee) == 0;
    const struct function_symbol *stub = function_stub_at(binary, branch->target);
    if (stub && strcmp(stub->stub_target, callee) == 0)
        return true;
    uint64_t destination = branch_destination(binary, branch);
    return destination && function_has_name(binary, destination, callee);
}

struct chain {
    struct function_symbol functions[MAX_FUNCTIONS_FOLLOWED];
    size_t count;
    bool too_long;
};

static void follow(struct binary *binary, struct chain *chain, uint64_t address)
{
    for (size_t i = 0; i < chain->count; i++)
        if (address - chain->functions[i].address < chain->functions[i].size)
            return;
    if (chain->count == MAX_FUNCTIONS_FOLLOWED)
        chain->too_long = true;
    else if (function_at(binary, address, &chain->functions[chain->count]))
        chain->count++;
}

struct tail_jumps tail_jumps_from(struct binary *binary, uint64_t entry, const char *callee)
{
    struct tail_jumps jumps = { 0 };
    struct chain chain = { .count = 0 };
    follow(binary, &chain, entry);
    for (size_t i = 0; i < chain.count; i++) {
        const struct function_symbol *function = &chain.functions[i];
        const struct address_list *list = code_branches(binary, function);
        const struct branch *branches = list->items;
        for (size_t k = 0; k < list->count; k++) {
            const struct branch *jump = &branches[k];
            if (jump->kind != BRANCH_JUMP || (jump->target != function->address &&
                                              jump->target - function->address < function->size))
                continue;
            if (branch_reaches(binary, jump, callee)) {
                if (jumps.count++ == 0)
                    jumps.address = jump->address;
                jumps.one_function = jumps.address - function->address < function->size;
            } else if (branch_destination(binary, jump)) {
                follow(binary, &chain, branch_destination(binary, jump));
            }
        }
    }
    return chain.too_long ? (struct tail_jumps){ 0 } : jumps;
}
