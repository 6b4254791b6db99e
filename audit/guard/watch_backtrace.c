#include "guard/watch_backtrace.h"

#include "arch/arch.h"
#include "base/startup.h"
#include "base/system.h"

/* A crash handler may have little stack. */
enum { FRAMES_ON_STACK = 64 };

typedef int tracer(void **frames, int capacity);

/* Where one calls another, as a sanitizer's calls libc's, only the first to be called is wrapped.
 */
static uintptr_t real_backtrace;

static int keep_programs_frames(void **kept, int capacity, void *const *frames, int count)
{
    int length = 0;

    for (int i = 0; i < count && length < capacity; i++)
        if (!startup_is_in_module((uintptr_t)frames[i]))
            kept[length++] = frames[i];
    return length;
}

/* Tries larger buffers until one holds the whole stack, or enough of the program's frames. */
ARCH_CALLS_PROGRAM static int trace_program(void **kept, int capacity)
{
    void *on_stack[FRAMES_ON_STACK], **frames = capacity > FRAMES_ON_STACK ? kept : on_stack;
    size_t mapped_bytes = 0;

    for (int room = MAXIMUM(capacity, FRAMES_ON_STACK);; room *= 2) {
        int count = ((tracer *)real_backtrace)(frames, room);
        int length = keep_programs_frames(kept, capacity, frames, count);
        if (mapped_bytes)
            SYSTEM_CALL(SYS_munmap, frames, mapped_bytes);
        if (count < room || length >= capacity)
            return length;
        mapped_bytes = 2 * sizeof *frames * room;
        frames = system_map_zeros(mapped_bytes);
        if (!frames)
            return length;
    }
}

void watch_backtrace(const struct watched_call *call)
{
    uintptr_t first = 0;

    if (call->target &&
        (compare_and_swap(&real_backtrace, &first, *call->target) || first == *call->target))
        *call->target = (uintptr_t)trace_program;
}
