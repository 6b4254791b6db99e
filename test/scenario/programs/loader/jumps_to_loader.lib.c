#include <dlfcn.h>

static __typeof__(dlopen) *volatile real_dlopen = dlopen;

void *open_directly(const char *name)
{
    return dlopen(name, RTLD_NOW);
}

void *open_by_variable(const char *name)
{
    return real_dlopen(name, RTLD_NOW);
}

void *open_by_argument(const char *name, __typeof__(dlopen) *open)
{
    return open(name, RTLD_NOW);
}

void *find_next(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

void *open_by_lookup(const char *name)
{
    static __typeof__(dlopen) *next_dlopen;

    if (!next_dlopen)
        next_dlopen = (__typeof__(dlopen) *)dlsym(RTLD_NEXT, "dlopen");
    return next_dlopen(name, RTLD_NOW);
}
