/* The program makes a library's code writable once and for all, as hooking libraries do, and it
   stays so when another function of that library is looked up.
   calls: work_add=1
   unseen: work_add
   plt: blind to all but the PLT */
#include "scenario.h"

int main(void)
{
    uintptr_t page_bytes = sysconf(_SC_PAGESIZE);
    volatile char *hooked = dlsym(RTLD_DEFAULT, "work_mark");

    SKIP_UNLESS(mprotect((void *)((uintptr_t)hooked & -page_bytes), page_bytes,
                         PROT_READ | PROT_WRITE | PROT_EXEC) == 0,
                "needs writable code");
    long (*add)(long, long) = dlsym(RTLD_DEFAULT, "work_add");
    char first = *hooked;
    *hooked = first;
    CHECK(add(1, 2) == 3 && work_mark(1) == 2);
    return 0;
}
