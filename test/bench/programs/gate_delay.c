/* Preloaded, it makes the function DELAYED of a real program slower by $GATE_DELAY_STEPS steps. The
   function's arguments and result must travel in integer registers. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#define TEXT_OF(name) #name
#define NAME_OF(macro) TEXT_OF(macro)

struct result {
    long first, second;
};

struct result DELAYED(long a, long b, long c, long d);

struct result DELAYED(long a, long b, long c, long d) {
    static struct result (*real)(long, long, long, long);
    static long steps;
    if (!real) {
        const char *setting = getenv("GATE_DELAY_STEPS");
        steps = setting ? strtol(setting, NULL, 10) : 0;
        *(void **)&real = dlsym(RTLD_NEXT, NAME_OF(DELAYED));
    }
    static volatile uint64_t sums[64];
    for (long i = 0; i < steps; i++)
        sums[i % 64] += sums[i * 7 % 64] ^ (uint64_t)i;
    return real(a, b, c, d);
}
