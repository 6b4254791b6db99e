/* A function's address is first taken while other threads keep calling it. They come to no harm.
   unseen: work_add work_apply
   plt: blind to all but the PLT */
#include "scenario.h"

#include <stdatomic.h>

static atomic_long rounds;
static atomic_bool stops;

static long negate(long value)
{
    return -value;
}

static void *keep_calling(void *unused)
{
    for (long i = 0; !stops; i++, rounds++)
        CHECK(work_add(i, 1) == i + 1 && work_apply(negate, i) == -i);
    return unused;
}

static void wait_for_rounds(void)
{
    for (long goal = rounds + 2000; rounds < goal;)
        sched_yield();
}

int main(void)
{
    enum { THREADS = 2 };
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(keep_calling, NULL, 0);
    wait_for_rounds();
    CHECK(((long (*)(long, long))dlsym(RTLD_DEFAULT, "work_add"))(1, 2) == 3);
    CHECK(((long (*)(work_callback *, long))dlsym(RTLD_DEFAULT, "work_apply"))(negate, 2) == -2);
    wait_for_rounds();
    stops = true;
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
    /* A call that is under way when the patch comes may be met at both ends. */
    state_calls("work_add", rounds + 1, rounds + 1 + THREADS);
    state_calls("work_apply", rounds + 1, rounds + 1 + THREADS);
    return 0;
}
