/* Finds a call's place in the tree, and leaves it in a slot for the fast path. Owner only. */
#ifndef AUDITPROF_RECORD_PLACING_H
#define AUDITPROF_RECORD_PLACING_H

#include "record/thread.h"

enum { PLACING_CALLS_PER_PATH = 8192 };

/* For a call that has no slot, whose slot has no path, or whose folded path has proved busy. Makes
   the slot if there is room, and leaves it unarmed. Returns NULL if there is none for a context. */
struct edge *placing_find(struct thread *thread, struct edge *caller, struct callee *callee,
                          uintptr_t return_address, struct fast_slot **slot);

/* Whether the call that has come to a folded edge should get a path of its own. */
bool placing_has_earned_path(const struct thread *thread, const struct edge *edge);

/* Lets the fast path take the slot's calls. Returns false if it cannot. */
bool placing_arm(struct thread *thread, struct edge *caller, struct edge *edge,
                 uintptr_t return_address, struct fast_slot *slot);

ALWAYS_INLINE uintptr_t placing_key(const struct edge *caller, const struct callee *callee,
                                    uintptr_t return_address)
{
    return return_address * (uintptr_t)FAST_SPREAD + callee->key + path_key(caller->path);
}

#endif
