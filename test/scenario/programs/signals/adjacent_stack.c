/* The alternate stack is a local array, so a handler runs just above the code that it interrupts.
   plt: unsafe as the loader saves more registers than the handler has room for */
#include "scenario.h"

#include <alloca.h>
#include <sys/prctl.h>

enum { STACK_BYTES = 64 << 10, HANDLER_ROOM_BYTES = 3000, SIGNALS = 3000, SVE_BYTES = 16 };

static char *stack_start;
static volatile long signals;

static void call_from_the_bottom(int unused)
{
    volatile char *padding = alloca((char *)&unused - stack_start - HANDLER_ROOM_BYTES);

    *padding = 0;
    signals = work_add(signals, 1);
    *padding = 1;
}

int main(void)
{
    char stack[STACK_BYTES];
    long calls = 0;

    /* Where there is SVE, the module saves its registers on the stack around a system call. */
    prctl(PR_SVE_SET_VL, SVE_BYTES);
    stack_start = stack;
    CHECK(sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL) == 0);
    on_signal(SIGALRM, call_from_the_bottom, SA_ONSTACK);
    set_alarm_us(100, 100);
    while (signals < SIGNALS)
        calls = work_add(calls, 1);
    set_alarm_us(0, 0);
    stack_start = NULL;
    state_calls("work_add", calls + signals, calls + signals);
    return 0;
}
