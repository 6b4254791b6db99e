/* A hook that replaces a GOT slot's value gets the calls that go through the slot from then on.
   calls: work_mark=2
   flags: -fno-plt -Wl,-z,norelro
   plt: blind to calls through the GOT */
#include "scenario.h"

static long hook(long value)
{
    return -value;
}

NOINLINE static long mark(long value)
{
    return work_mark(value) * 2;
}

int main(void)
{
    work_callback *volatile *slot;
    __asm__("lea work_mark@GOTPCREL(%%rip), %0" : "=r"(slot));
    work_callback *original = *slot;
    CHECK(mark(1) == 4);
    *slot = hook;
    CHECK(mark(1) == -2);
    *slot = original;
    CHECK(mark(1) == 4);
    return 0;
}
