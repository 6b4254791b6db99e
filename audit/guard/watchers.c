#include "guard/watchers.h"

#include "base/system.h"
#include "record/careful.h"
#include "record/process.h"
#include "record/stack.h"

#include <signal.h>

/* The same on every architecture, and missing from older headers. */
enum { CLONE3_CALL = 435, LANDLOCK_RESTRICT_CALL = 446 };

static const struct {
    int number;
    policy_watcher *watcher;
} watched_system_calls[] = {
    { SYS_seccomp, watch_seccomp },
    { SYS_prctl, watch_prctl },
    { SYS_clone, watch_raw_clone },
    { CLONE3_CALL, watch_fork }, /* a child on a stack of its own could not return from libc */
#ifdef SYS_fork
    { SYS_fork, watch_fork },
#endif
    { SYS_sigaltstack, watch_alternate_stack },
    { SYS_chroot, watch_lost_path },
    { SYS_pivot_root, watch_lost_path },
    { SYS_unshare, watch_lost_path },
    { SYS_setns, watch_lost_path },
    { LANDLOCK_RESTRICT_CALL, watch_lost_path },
    { SYS_setuid, watch_new_user },
    { SYS_setreuid, watch_new_user },
    { SYS_setresuid, watch_new_user },
#ifdef SYS_setuid32
    { SYS_setuid32, watch_new_user },
    { SYS_setreuid32, watch_new_user },
    { SYS_setresuid32, watch_new_user },
#endif
    { SYS_setrlimit, watch_setrlimit },
    { SYS_prlimit64, watch_prlimit },
    { SYS_execve, watch_exec },
    { SYS_execveat, watch_exec_by_descriptor },
    { SYS_exit_group, watch_exit },
};

void watchers_run(policy_watcher *watcher, const struct watched_call *call)
{
    uint64_t paused_ticks = careful_pause();

    if (process_epoch())
        watcher(call);
    careful_resume(paused_ticks);
}

void watch_syscall(const struct watched_call *call)
{
    const uintptr_t *words = call->arguments;

    for (size_t i = 0; i < COUNT_OF(watched_system_calls); i++)
        if (watched_system_calls[i].number == (int)words[0])
            watched_system_calls[i].watcher(
                &(struct watched_call){ { words[1], words[2], words[3] }, call->sp });
}

void watch_alternate_stack(const struct watched_call *call)
{
    const stack_t *stack = (const void *)call->arguments[0];

    if (system_can_read(stack))
        stack_set_alternate((uintptr_t)stack->ss_sp,
                            stack->ss_flags & SS_DISABLE ? 0 : stack->ss_size);
}
