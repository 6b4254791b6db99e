/* What stack addresses say about nesting. Signal-safe. */
#ifndef AUDITPROF_RECORD_STACK_H
#define AUDITPROF_RECORD_STACK_H

#include "base/compiler.h"

struct stack_range {
    uintptr_t start;
    size_t bytes;
};

INTERNAL __thread struct stack_range stack_alternate;

/* Tells where the thread's alternate signal stack is. */
void stack_set_alternate(uintptr_t start, size_t bytes);

static inline bool stack_has_alternate(void)
{
    return stack_alternate.bytes;
}

/* A number that is lower for a nested call, as `sp` is within one stack. A signal handler is nested
   in what it interrupts, wherever its stack lies. */
uintptr_t stack_height(uintptr_t sp);

/* Whether `sp` is known to be in the stack that the process started on. */
bool stack_is_first(uintptr_t sp);

/* Whether code at `sp` proves that code which ran at `earlier_sp` was left by a jump. A handler
   that switches stacks may come back at any time, so only a place higher up the same stack does. */
bool stack_was_left(uintptr_t earlier_sp, uintptr_t sp);

#endif
