#include "guard/watch_life.h"

#include "base/system.h"
#include "record/life.h"
#include "record/process.h"
#include "record/stack.h"
#include "store/identity.h"
#include "store/launches.h"

#include <paths.h>
#include <sched.h>
#include <signal.h>

void watch_fork(const struct watched_call *call)
{
    identity_expect_fork();
    if (process_is_blind_to_forks())
        life_expect_clone(call->sp, true, false);
}

/* A real child borrows its parent's thread state while the parent waits, so that must exist by
   then, under the parent's ID. An emulator forks instead. */
void watch_vfork(const struct watched_call *call)
{
    process_expect_borrowers();
    life_expect_clone(call->sp, system_ignores_advice(), false);
}

static void watch_clone_flags(const struct watched_call *call, uintptr_t flags)
{
    if (!(flags & CLONE_VM)) {
        watch_fork(call);
    } else if (flags & CLONE_VFORK) {
        watch_vfork(call);
    } else {
        process_expect_borrowers();
        if (!(flags & CLONE_SETTLS))
            life_expect_clone(call->sp, false, true);
    }
}

void watch_clone(const struct watched_call *call)
{
    watch_clone_flags(call, call->arguments[2]);
}

void watch_raw_clone(const struct watched_call *call)
{
    watch_clone_flags(call, call->arguments[0]);
}

void watch_exec(const struct watched_call *call)
{
    if (call->is_internal)
        return;
    launches_add_exec((const char *)call->arguments[0]);
    life_mark_end(false);
}

void watch_exec_by_descriptor(const struct watched_call *call)
{
    (void)call;
    life_mark_end(false);
}

/* The child shares memory as vfork's does, and calls patched functions. */
void watch_spawn(const struct watched_call *call)
{
    if (!call->is_internal)
        launches_add_spawn((const char *)call->arguments[1]);
    watch_vfork(call);
}

void watch_shell(const struct watched_call *call)
{
    (void)call;
    launches_add_spawn(_PATH_BSHELL);
}

void watch_exit(const struct watched_call *call)
{
    (void)call;
    life_mark_end(true);
}

void watch_alternate_stack(const struct watched_call *call)
{
    const stack_t *stack = (const void *)call->arguments[0];

    if (system_can_read(stack))
        stack_set_alternate((uintptr_t)stack->ss_sp,
                            stack->ss_flags & SS_DISABLE ? 0 : stack->ss_size);
}
