/* Allocates under unwind tables that lead off the stack, at the top of a stack of its own. */
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 16 };

static void *volatile block;

#define LIAR(name, lie)                                               \
    __attribute__((noinline)) static void name(void)                  \
    {                                                                 \
        __asm__ volatile(".cfi_adjust_cfa_offset " lie ::: "memory"); \
        block = malloc(1 << 20);                                      \
        free(block);                                                  \
    }

LIAR(slightly, "16")
LIAR(past_the_top, "8192")
LIAR(wildly, "0x40000000")

static void work(void)
{
    for (int i = 0; i < 100; i++) {
        slightly();
        past_the_top();
        wildly();
    }
}

int main(void)
{
    static ucontext_t outer, inner;
    char *stack =
        mmap(NULL, (size_t)2 * STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(stack, STACK_BYTES, PROT_READ | PROT_WRITE) || getcontext(&inner))
        return 1;
    inner.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES };
    inner.uc_link = &outer;
    makecontext(&inner, work, 0);
    work();
    return swapcontext(&outer, &inner);
}
