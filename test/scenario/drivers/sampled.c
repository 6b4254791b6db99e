/* What sampling could lose: one nap among many calls, a timeout, and time across a yield or at the
 * exit. */
#include "scenario.h"

#include <poll.h>
#include <ucontext.h>

enum { NAP_US = 100000, CALLS = 2000000, POLLS = 20000 };

static ucontext_t main_context, side_context;

static long nap_once(long value)
{
    return value == CALLS / 2 ? usleep(NAP_US) : 0;
}

static void call_often(void)
{
    for (long i = 0; i < CALLS; i++)
        work_apply(nap_once, i);
}

static void poll_often(void)
{
    for (int i = 0; i < POLLS; i++)
        CHECK(poll(NULL, 0, 0) == 0);
}

static long yield_then_nap(long value)
{
    CHECK(swapcontext(&side_context, &main_context) == 0);
    return value + usleep(NAP_US);
}

static void run_side(void)
{
    work_apply(yield_then_nap, 0);
}

static void yield_in_a_call(void)
{
    static char stack[1 << 18];
    CHECK(getcontext(&side_context) == 0);
    side_context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
    side_context.uc_link = &main_context;
    makecontext(&side_context, run_side, 0);
    CHECK(swapcontext(&main_context, &side_context) == 0);
    CHECK(swapcontext(&main_context, &side_context) == 0);
}

static long block(long ready_pipe)
{
    CHECK(write((int)ready_pipe, "", 1) == 1);
    return pause();
}

static void *block_in_a_call(void *ready_pipe)
{
    work_apply(block, *(int *)ready_pipe);
    return NULL;
}

static void exit_beside_a_blocked_thread(void)
{
    static int ends[2];
    pthread_t thread;
    char byte;
    CHECK(pipe(ends) == 0 && pthread_create(&thread, NULL, block_in_a_call, &ends[1]) == 0);
    CHECK(read(ends[0], &byte, 1) == 1);
    usleep(NAP_US);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    if (chosen(argv, "nap"))
        call_often();
    else if (chosen(argv, "poll"))
        poll_often();
    else if (chosen(argv, "yield"))
        yield_in_a_call();
    else
        exit_beside_a_blocked_thread();
    return 0;
}
