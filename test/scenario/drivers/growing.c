/* Makes megabytes of calling contexts, then calls a new function, starts a thread and forks. */
#include "scenario.h"

static void *thread_body(void *unused)
{
    add_from_256_sites(0);
    return unused;
}

int main(void)
{
    in_threads(thread_body, 60);
    long sum = add_in_65536_contexts(0);
    for (int i = 0; i < 100; i++)
        sum = work_mark(sum);
    in_threads(thread_body, 1);
    in_child(add_from_256_sites, 0);
    printf("%ld\n", sum);
    return 0;
}
