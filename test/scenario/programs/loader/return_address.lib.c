#include "scenario.h"

#define CALLER __builtin_return_address(0)

static void *volatile seen;

__attribute__((cold, noipa)) static void complain(void *caller)
{
    seen = caller;
}

__attribute__((noipa)) static void *hidden(long choice)
{
    return choice ? CALLER : NULL;
}

void *in_leaf(long choice)
{
    return choice ? CALLER : NULL;
}

void *after_call(long choice)
{
    volatile char frame[300] = { 0 };
    return work_add(choice, frame[choice]) ? CALLER : NULL;
}

void *in_cold_part(long choice)
{
    if (work_add(choice, 0))
        complain(CALLER);
    work_add(choice, 1);
    return seen;
}

void *after_early_exit(long choice)
{
    if (__builtin_expect(choice == 1, 0))
        return CALLER;
    return (void *)(work_add(choice, 1) + work_add(choice, 2));
}

void *in_switch(long choice)
{
    switch (work_add(choice, 0)) {
    case 0:
        return (void *)(work_add(choice, 3) + 1);
    case 1:
        return (void *)(work_add(choice, 5) * 2);
    case 2:
        return (void *)(work_add(choice, 7) - 3);
    case 3:
        return (void *)(work_add(choice, 9) ^ 4);
    case 4:
        return CALLER;
    default:
        return NULL;
    }
}

void *by_jump(long choice)
{
#ifdef NO_TAIL_CALLS
    return hidden(choice) ? CALLER : NULL;
#else
    return hidden(work_add(choice, 0));
#endif
}

void *by_import(long choice)
{
#ifdef NO_TAIL_CALLS
    return in_leaf(choice) ? CALLER : NULL;
#else
    return in_leaf(work_add(choice, 0));
#endif
}

/* The module wants an allocator's result in every mode. */
void *valloc(size_t bytes)
{
    return bytes ? CALLER : NULL;
}

/* These read nothing. */

long leaves_early(long value)
{
    volatile long kept = 0;

    if (__builtin_expect(!value, 0))
        return 0;
    for (long i = 0; i < value; i++)
        kept += work_add(value, 1) + work_add(value, 2);
    return kept;
}

extern work_callback local_leaves_early
    __attribute__((alias("leaves_early"), visibility("hidden")));

long jumps_to_another(long value)
{
    return local_leaves_early(value * value);
}

long has_large_frame(long value)
{
    volatile long frame[1000];

    frame[999] = work_add(value, 5);
    return frame[999];
}
