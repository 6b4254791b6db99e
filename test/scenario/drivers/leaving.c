/* Leaves calls in a way that its argument names, then sleeps for 200 ms. */
#include "scenario.h"

#include <sched.h>
#include <setjmp.h>

enum { STACK_BYTES = 256 << 10, NAP_US = 200000 };

static sigjmp_buf back;

static void jump_back(int number)
{
    siglongjmp(back, number);
}

static void *jump_from_handler(void *stack)
{
    CHECK(sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES }, NULL) == 0);
    on_signal(SIGUSR1, jump_back, SA_ONSTACK);
    if (!sigsetjmp(back, 1))
        raise(SIGUSR1);
    usleep(NAP_US);
    return NULL;
}

static long jump_at_once(long value)
{
    siglongjmp(back, (int)value);
}

/* From below the frames that were left, so that the stack pointer does not tell. */
NOINLINE static void nap_deeply(void)
{
    volatile char padding[STACK_BYTES / 4];

    padding[0] = (char)usleep(NAP_US);
    CHECK(padding[0] == 0);
}

static void jump_to_a_hot_setjmp(void)
{
    for (volatile int left = 100000; left > 0; left--)
        if (!sigsetjmp(back, 0) && left == 1)
            work_apply(jump_at_once, 1);
    nap_deeply();
}

static int do_nothing(void *unused)
{
    return unused != NULL;
}

int main(int argc, char **argv)
{
    char high_stack[STACK_BYTES];

    CHECK(argc == 2);
    if (chosen(argv, "handler")) {
        join(start_thread(jump_from_handler, high_stack, 0));
    } else if (chosen(argv, "hot")) {
        jump_to_a_hot_setjmp();
    } else {
        wait_for(clone(do_nothing, map_stack(STACK_BYTES) + STACK_BYTES, CLONE_VM | SIGCHLD, NULL));
        usleep(NAP_US);
    }
    return 0;
}
