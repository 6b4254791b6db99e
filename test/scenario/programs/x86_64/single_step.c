/* The trap flag runs a signal handler after every instruction of a call, the recorder's included.
   The handler calls the library, or unwinds, or jumps out, a little later each time.
   Calibration is stepped too, and must not start again inside itself.
   needs: native
   each: call unwind jump
   plt: unsafe because the loader's trampoline takes too many steps */
#include "scenario.h"

#include <setjmp.h>
#include <unwind.h>

#define SET_TRAP_FLAG(operation)                                                               \
    __asm__ volatile("sub $128, %%rsp; pushfq; " operation ", (%%rsp); popfq; add $128, %%rsp" \
                     :                                                                         \
                     :                                                                         \
                     : "memory", "cc")

static volatile long steps, jump_at;
static sigjmp_buf escape;
static void *outer_return;

static void call_library(int number)
{
    steps = work_mark(steps) + number - SIGTRAP;
}

static _Unwind_Reason_Code look_for_outer(struct _Unwind_Context *context, void *found)
{
    *(bool *)found |= (void *)_Unwind_GetIP(context) == outer_return;
    return _URC_NO_REASON;
}

static void unwind(int number)
{
    bool found = false;
    _Unwind_Backtrace(look_for_outer, &found);
    CHECK(found && number == SIGTRAP);
}

static void jump_out(int number)
{
    if (++steps == jump_at)
        siglongjmp(escape, number);
}

static long leaf(long value)
{
    return work_add(value, 1);
}

/* With a frame pointer, so that moving the stack pointer does not mislead the unwinder. */
NOINLINE static void step_through(bool stepping)
{
    outer_return = __builtin_return_address(0);
    __asm__ volatile("" : : "r"(__builtin_frame_address(0)));
    if (stepping)
        SET_TRAP_FLAG("orq $0x100");
    long result = work_apply(leaf, 41);
    SET_TRAP_FLAG("andq $~0x100");
    CHECK(result == 42);
}

int main(int argc, char **argv)
{
    static volatile long finished, begun;
    CHECK(argc == 2);
    on_signal(SIGTRAP,
              chosen(argv, "call")     ? call_library
              : chosen(argv, "unwind") ? unwind
                                       : jump_out,
              0);
    step_through(false);
    for (jump_at = 1; finished < 3 && jump_at < 3000; jump_at += 1 + jump_at / 64) {
        begun++;
        if (sigsetjmp(escape, 1) == 0) {
            steps = chosen(argv, "jump") ? 0 : steps;
            step_through(true);
            finished++;
        }
    }
    add_from_256_sites(0);
    state_calls("work_apply", finished + 1, begun + 1);
    state_calls("work_add", finished + 257, begun + 257);
    if (chosen(argv, "call"))
        state_calls("work_mark", steps, steps);
    return 0;
}
