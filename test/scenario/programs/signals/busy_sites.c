/* Many contexts get busy, so the recorder moves its slots, often in a handler that has interrupted
   a call in the middle of reading one.
   needs: native */
#include "scenario.h"

enum { SITES = 256, CALLERS = 3, SIGNALS = 6000 };

static volatile long handled;

NOINLINE static void call_in_many_contexts(long sum)
{
    CHECK(work_apply(add_from_256_sites, sum) == sum + SITES);
    CHECK(work_apply(add_from_256_sites, sum) == sum + SITES);
    CHECK(work_apply(add_from_256_sites, sum) == sum + SITES);
}

static void call_from_handler(int number)
{
    call_in_many_contexts(number);
    if (++handled < SIGNALS)
        set_alarm_us(20, 0);
}

int main(void)
{
    on_signal(SIGALRM, call_from_handler, 0);
    set_alarm_us(20, 0);
    long rounds = 0;
    for (; handled < SIGNALS; rounds++)
        call_in_many_contexts(rounds);
    long applied = (rounds + SIGNALS) * CALLERS;
    state_calls("work_apply", applied, applied);
    state_calls("work_add", applied * SITES, applied * SITES);
    return 0;
}
