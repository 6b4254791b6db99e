/* 25,000 threads come and go, and the address space does not grow with them.
   calls: work_add=25000
   one_binding: starting the threads takes seconds
   needs: native */
#include "scenario.h"

static void *add_once(void *unused)
{
    add_times(1);
    return unused;
}

int main(void)
{
    long early_kb = 0;
    for (int batch = 0; batch < 3125; batch++) {
        in_threads(add_once, 8);
        if (batch == 100)
            early_kb = mapped_kb();
    }
    CHECK(mapped_kb() - early_kb < 8 << 10);
    return 0;
}
