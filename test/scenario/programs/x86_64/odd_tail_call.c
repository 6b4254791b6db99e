/* A library function ends in a jump to one at an odd address, often enough for the fast path.
   calls: jump_to_odd=100000 at_odd_address=100000 */
#include "scenario.h"

long jump_to_odd(work_callback *callback, long value);

static long next(long value)
{
    return value + 1;
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < 100000; i++)
        sum = jump_to_odd(next, sum);
    CHECK(sum == 100000);
    return 0;
}
