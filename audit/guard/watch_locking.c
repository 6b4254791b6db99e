/* The kernel refuses if all that is mapped, used or not, is more than may be locked. The usual
   limit is 8 MB, and the room for return stubs alone is 6. That room must lie in the module for
   unwinders to find it, and a lasting gap there would be filled by other mappings. So it is
   unmapped for the length of the call. */
#include "guard/watch_locking.h"

#include "base/heap.h"
#include "base/system.h"
#include "record/engine.h"
#include "record/slow.h"
#include "store/extent.h"
#include "store/identity.h"

static int (*real_mlockall)(int flags);

ARCH_CALLS_PROGRAM static int lock_without_spare(int flags)
{
    uint64_t paused_ticks = slow_pause(), signal_mask = system_block_signals();

    heap_unmap_spare();
    engine->unmap_spare();
    slow_resume(paused_ticks);
    int result = real_mlockall(flags);
    paused_ticks = slow_pause();
    engine->remap_spare();
    system_restore_signals(signal_mask);
    slow_resume(paused_ticks);
    return result;
}

void watch_mlockall(const struct watched_call *call)
{
    size_t limit = call->arguments[0] & MCL_CURRENT ? system_lock_limit() : SIZE_MAX;

    if (limit == SIZE_MAX)
        return;
    extent_expect_address_limit(limit);
    /* Another thread could map something into the gap. */
    if (call->target && identity_thread_count() == 1) {
        real_mlockall = (int (*)(int))(*call->target);
        *call->target = (uintptr_t)lock_without_spare;
    }
}
