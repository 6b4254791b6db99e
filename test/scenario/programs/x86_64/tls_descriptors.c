/* Libraries that reach their thread-local data through descriptors neither take the room that
   another needs, nor go through the loader's slow path, which may change vector registers.
   needs: native
   calls: scale_and_add=2
   libflags: -mtls-dialect=gnu2
   variant: own
   variant: beside_initial_exec
   env: LD_PRELOAD=libfixed.so
   variant: over_aligned
   libflags: -DALIGNMENT=256
   declines: because the loader fixes the alignment before it loads any auditor */
#include "scenario.h"

double scale_and_add(double x, double y);

static void *compute(void *unused)
{
    CHECK(scale_and_add(2, 3) == 5);
    return unused;
}

int main(void)
{
    compute(NULL);
    in_threads(compute, 1);
    return 0;
}
