/* Uses up the free paths, and then comes to one slow site from two callers. */
#include "scenario.h"

NOINLINE static long nap(long value)
{
    usleep(20000);
    return value;
}

int main(void)
{
    long sum = work_apply(nap, add_in_65536_contexts(0));
    for (int i = 0; i < 4; i++)
        sum = work_nested(nap, sum);
    return sum != 65536;
}
