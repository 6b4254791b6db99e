#include "kernels.h"
#include "stopwatch.h"

#include <sys/syscall.h>
#include <unistd.h>

#define KEEP(value) __asm__ volatile("" : "+r"(value))
#define NO_TAIL_CALL() __asm__ volatile("")

static inline uint64_t scramble(uint64_t state)
{
    return state * 6364136223846793005U + 1442695040888963407U;
}

static inline uint64_t chain(uint64_t state, uint64_t size)
{
    while (size--) {
        state = scramble(state);
        KEEP(state);
    }
    return state;
}

uint64_t kernel_arithmetic(uint64_t state, uint64_t size)
{
    return chain(state, size);
}

uint64_t kernel_sibling(uint64_t state, uint64_t size)
{
    return chain(state, size);
}

uint64_t kernel_parent(uint64_t state, uint64_t size)
{
    while (size--)
        state = kernel_arithmetic(state, 2);
    return state;
}

static struct {
    _Alignas(256) uint64_t next;
} nodes[CHASE_NODES];

/* The generator has full period modulo a power of two, so the nodes form one cycle. */
void kernel_memory_prepare(void)
{
    for (uint64_t i = 0; i < CHASE_NODES; i++)
        nodes[i].next = scramble(i) % CHASE_NODES;
}

uint64_t kernel_memory(uint64_t state, uint64_t size)
{
    while (size--)
        state = nodes[state].next;
    return state;
}

uint64_t kernel_branchy(uint64_t state, uint64_t size)
{
    while (size--) {
        state = scramble(state);
        if (state >> 63) {
            state ^= state >> 29;
            KEEP(state);
        }
    }
    return state;
}

uint64_t kernel_syscall(uint64_t state, uint64_t size)
{
    while (size--) {
#ifdef __x86_64__
        /* Not through libc, so that this is one profiled call and not two. */
        long result = SYS_getppid;
        __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
        state += result;
#else
        state += getppid();
#endif
    }
    return state;
}

uint64_t kernel_stall(uint64_t state, uint64_t size)
{
    if (size) {
        double end_ns = clock_ns(CLOCK_MONOTONIC) + (double)size;
        while (clock_ns(CLOCK_MONOTONIC) < end_ns)
            state = chain(state, 10000);
    }
    return state + 1;
}

uint64_t kernel_rarely_slow(uint64_t state, uint64_t size)
{
    static unsigned calls;

    return chain(state, ++calls % 4096 ? 4 : size);
}

uint64_t kernel_long_parent(uint64_t state, uint64_t size)
{
    for (int i = 0; i < 1000; i++)
        state = kernel_arithmetic(state, size);
    return state;
}

void kernel_empty(void)
{
}

/* Under another name, or the compiler would call it directly and not through the PLT. */
void recurse_through_plt(unsigned depth) __asm__("kernel_recurse");

void kernel_recurse(unsigned depth)
{
    if (depth > 1)
        recurse_through_plt(depth - 1);
    NO_TAIL_CALL();
}

#define NEST(name, inner) \
    void name(void)       \
    {                     \
        inner();          \
        NO_TAIL_CALL();   \
    }
#define NEST4(name, inner) \
    NEST(name##a, inner) NEST(name##b, name##a) NEST(name##c, name##b) NEST(name, name##c)
#define NEST16(name, inner) \
    NEST4(name##e, inner) NEST4(name##f, name##e) NEST4(name##g, name##f) NEST4(name, name##g)

static inline void nothing(void)
{
}

NEST16(kernel_nest3, nothing)
NEST16(kernel_nest2, kernel_nest3)
NEST16(kernel_nest1, kernel_nest2)
NEST16(kernel_nest, kernel_nest1)
