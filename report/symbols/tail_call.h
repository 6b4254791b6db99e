/* Follows the jumps by which one function hands over to another. */
#ifndef AUDITPROF_SYMBOLS_TAIL_CALL_H
#define AUDITPROF_SYMBOLS_TAIL_CALL_H

#include "symbols/branch.h"

struct tail_jumps {
    size_t count;
    uint64_t address;  /* of the first */
    bool one_function; /* holds them all */
};

/* Whether a call or jump leads straight to the function with this mangled name. */
bool branch_reaches(struct binary *binary, const struct branch *branch, const char *callee);

/* The jumps to `callee` in the function at `entry`, and in those that it jumps to. */
struct tail_jumps tail_jumps_from(struct binary *binary, uint64_t entry, const char *callee);

#endif
