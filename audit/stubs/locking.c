#include "stubs/locking.h"

#include "base/system.h"
#include "record/slow.h"
#include "store/identity.h"
#include "stubs/pool.h"

static int (*real_mlockall)(int flags);

ARCH_CALLS_PROGRAM static int lock_without_spare_stubs(int flags)
{
    uint64_t paused_ticks = slow_pause(), signal_mask = system_block_signals();
    size_t used_bytes = stubs_unmap_spare();

    slow_resume(paused_ticks);
    int result = real_mlockall(flags);
    paused_ticks = slow_pause();
    stubs_remap_spare(used_bytes);
    system_restore_signals(signal_mask);
    slow_resume(paused_ticks);
    return result;
}

uintptr_t locking_make_room(const struct callee *callee, struct arch_call *call, uintptr_t resume)
{
    static uintptr_t route;
    uintptr_t stand_in = (uintptr_t)lock_without_spare_stubs;
    uint64_t paused_ticks = slow_pause();

    /* Another thread could map something into the gap. */
    if ((*arch_call_argument(call, 0) & MCL_CURRENT) && system_lock_limit() != SIZE_MAX &&
        identity_thread_count() == 1) {
        real_mlockall = (int (*)(int))callee->target;
        uintptr_t stub =
            resume == callee->target
                ? 0
                : stubs_route(&route, stand_in, call->return_address, ROUTE_TIMED, false);
        resume = stub ? stub : stand_in;
    }
    slow_resume(paused_ticks);
    return resume;
}
