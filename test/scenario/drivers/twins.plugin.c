#include "work.h"

#include <unistd.h>

__attribute__((noinline)) long twin_stage(long next)
{
    return 1 + (next ? ((work_callback *)next)(0) : usleep(100000));
}

long twin_run(long next)
{
    return 1 + twin_stage(next);
}
