/* twins PATH PATH: a function of one copy of a plugin calls the same function of another. */
#include "scenario.h"

static work_callback *inner_run;

static long call_inner(long unused)
{
    return inner_run(0) + unused;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    inner_run = find(load(argv[2], RTLD_LAZY), "twin_run");
    return find(load(argv[1], RTLD_LAZY), "twin_run")((long)call_inner) != 4;
}
