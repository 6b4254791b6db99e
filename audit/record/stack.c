#include "record/stack.h"

#include "base/startup.h"

enum {
    /* The kernel puts more than this between interrupted code and its handler. */
    SIGNAL_FRAME_BYTES = 512,
    /* Two stacks that can take a signal are further apart. */
    LEAST_STACK_BYTES = 4096,
    FIRST_STACK_BYTES = 8 << 20,
};

__thread struct stack_range stack_alternate;

void stack_set_alternate(uintptr_t start, size_t bytes)
{
    stack_alternate = (struct stack_range){ start, bytes };
}

static bool is_alternate(uintptr_t sp)
{
    return sp - stack_alternate.start < stack_alternate.bytes;
}

uintptr_t stack_height(uintptr_t sp)
{
    return is_alternate(sp) ? sp - stack_alternate.start : sp;
}

bool stack_is_first(uintptr_t sp)
{
    return (uintptr_t)startup.arguments - sp < FIRST_STACK_BYTES;
}

bool stack_was_left(uintptr_t earlier_sp, uintptr_t sp)
{
    bool has_known_extent = is_alternate(sp) || stack_is_first(earlier_sp);

    return is_alternate(earlier_sp) == is_alternate(sp) &&
           (sp + SIGNAL_FRAME_BYTES - earlier_sp < LEAST_STACK_BYTES ||
            (sp > earlier_sp && has_known_extent));
}
