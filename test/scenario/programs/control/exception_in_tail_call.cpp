/* An exception passes tail calls that were made under an untimed call, each with a stub of its own.
   calls: work_jump=20000 work_apply=1000 */
#include "scenario.h"

#include <cstdint>

enum { CALLS = 20000, THROWING_CALLS = 1000 };

static volatile size_t too_much = SIZE_MAX / 4 * 3;

static long throw_it(long value)
{
    throw value;
}

static long jump_to_a_throw(long value)
{
    return value < CALLS - 2 * THROWING_CALLS ? 0
           : value % 2                        ? work_apply(throw_it, value)
                                              : (long)(operator new[](too_much));
}

int main()
{
    long caught = 0;
    for (long i = 0; i < CALLS; i++) {
        try {
            work_jump(jump_to_a_throw, i);
        } catch (...) {
            caught++;
        }
    }
    CHECK(caught == 2L * THROWING_CALLS);
}
