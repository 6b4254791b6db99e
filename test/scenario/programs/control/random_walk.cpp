/* Hot calls, tail calls, throws, jumps, yields and signals in a seeded order, so that each meets
   the others in timed and untimed calls. The last loops make each count a round number.
   calls: work_apply=400000 work_jump=400000 work_mark=400000
   plt: unsafe because its hooks break setjmp
   each: 1 2 3 */
#include "scenario.h"

#include <csetjmp>
#include <csignal>
#include <ucontext.h>

enum { CALLS = 400000, MOST_DEPTH = 6 };

static long applies, jumps, marks;
static unsigned random_state;
static jmp_buf *landing;
static ucontext_t main_context, side_context;
static bool is_on_side;

static unsigned below(unsigned bound)
{
    random_state = random_state * 1664525 + 1013904223;
    return (random_state >> 12) % bound;
}

static long mark()
{
    marks++;
    return work_mark(0);
}

NOINLINE static long surprise()
{
    switch (below(4)) {
    case 0:
        throw 1;
    case 1:
        _longjmp(*landing, 1);
    case 2:
        return raise(SIGUSR1);
    default:
        jmp_buf *own = landing;
        is_on_side = !is_on_side;
        CHECK(is_on_side ? !swapcontext(&main_context, &side_context)
                         : !swapcontext(&side_context, &main_context));
        landing = own;
        return 0;
    }
}

static long step(long depth)
{
    if (depth == MOST_DEPTH)
        return below(50) ? mark() : surprise();
    switch (below(4)) {
    case 0:
        applies++;
        return work_apply(step, depth + 1);
    case 1:
        applies++;
        return work_apply(step, depth + 1) + 1;
    case 2:
        jumps++;
        return work_jump(step, depth + 1);
    default:
        jumps++;
        return work_jump(step, depth + 1) + 1;
    }
}

NOINLINE static void walk()
{
    jmp_buf here;
    landing = &here;
    try {
        if (!_setjmp(here))
            step(0);
    } catch (int) {
        mark();
    }
}

static void walk_for_ever()
{
    for (;;)
        walk();
}

int main(int argc, char **argv)
{
    static char stack[1 << 19];
    CHECK(argc == 2 && getcontext(&side_context) == 0);
    random_state = argv[1][0];
    side_context.uc_stack.ss_sp = stack;
    side_context.uc_stack.ss_size = sizeof stack;
    makecontext(&side_context, walk_for_ever, 0);
    CHECK(signal(SIGUSR1, [](int) { mark(); }) != SIG_ERR);

    while (applies + jumps < 3L * CALLS / 2)
        walk();
    CHECK(applies <= CALLS && jumps <= CALLS && marks <= CALLS);
    for (; applies < CALLS; applies++)
        work_apply([](long value) { return value; }, 0);
    for (; jumps < CALLS; jumps++)
        work_jump([](long value) { return value; }, 0);
    while (marks < CALLS)
        mark();
}
