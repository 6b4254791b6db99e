/* The program looks up a function in the vDSO, and an IFUNC that chooses the vDSO's code. Older
   loaders never announce that object.
   calls: time=2
   plt: blind to all but the PLT */
#include "scenario.h"

#include <time.h>

int main(void)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);

    SKIP_UNLESS(vdso, "needs a vDSO");
    int (*get_time)(clockid_t, struct timespec *) = dlsym(vdso, "__vdso_clock_gettime");
    CHECK(get_time(CLOCK_MONOTONIC, &(struct timespec){ 0 }) == 0);
    time_t (*volatile taken)(time_t *) = time, (*found)(time_t *) = dlsym(RTLD_DEFAULT, "time");
    CHECK(taken == found && taken(NULL) > 0 && found(NULL) > 0);
    return 0;
}
