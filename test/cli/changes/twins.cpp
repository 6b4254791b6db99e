// Lambdas that an edit renumbers, functions that a linker folds, and one that the compiler splits.
#include <cstdlib>
#include <unistd.h>

#define KEPT __attribute__((noinline))

volatile long sink;

extern "C" KEPT void work_left(long k)
{
    sink = sink + k * 3;
}
extern "C" KEPT void work_right(long k)
{
    sink = sink + k * 3;
}

extern "C" void work_split(int k)
{
    if (__builtin_expect(k < 0, 1))
        return;
    for (int i = 0; i < 2; i++)
        sink =
            sink + getuid() + getgid() + random() + geteuid() + getegid() + lrand48() + getpgrp();
    sink = sink + getppid() + rand() + getpid() + mrand48();
}

#ifdef EDITED
void never_run(int k)
{
    work_split(k);
    work_split(k + 1);
}
#endif

KEPT void work_lambdas()
{
#ifdef EDITED
    [](int k) KEPT { sink = sink ^ k; }(sink);
#endif
    auto hot = [](int k) KEPT { sink = sink - k; };
    for (int i = 0; i < 500; i++)
        hot(i);
}

int main()
{
    void (*volatile split)(int) = work_split;
    for (int i = 0; i < 500; i++) {
        work_left(i);
        work_right(i);
        work_right(i);
        split(i);
    }
    work_lambdas();
}
