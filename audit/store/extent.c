#include "store/extent.h"

#include "arch/arch.h"
#include "base/startup.h"
#include "base/system.h"
#include "store/header.h"
#include "store/room.h"

#include <linux/futex.h>

enum {
    SMALLEST_STEP_BYTES = 16 << 10,
    LARGEST_STEP_BYTES = 128 << 10,
    SANDBOX_BYTES = 2 << 20,
    LEAST_MAPPED_BYTES = 256 << 10,
    ADDRESS_LIMIT_SHARE = 32,
    LONGEST_WAIT_SECONDS = 5,
    REQUESTS_PER_RETRY = 1024,
};

enum { UNLOCKED, LOCKED, AWAITED };

struct mapped_file extent_file;

static enum { GROWING, REFUSED, LOCKED_OUT } state;
static uint32_t urgent_requests; /* since the refusal */

void extent_start(void)
{
    state = GROWING;
}

/* Sleeps, since thousands of polling threads would keep the holder from running. That may be a
   process that was killed, so the wait is bounded. Returns false if it ran out. */
static bool await_unlock(uint32_t *word)
{
    long timeout[2] = { LONGEST_WAIT_SECONDS, 0 };

    compare_and_swap(word, &(uint32_t){ LOCKED }, AWAITED);
    long result = SYSTEM_CALL(SYS_futex, word, FUTEX_WAIT, AWAITED, timeout);
    return !result || result == -EAGAIN || result == -EINTR;
}

/* Gives up as soon as `enough` bytes are usable. */
static bool lock(uint64_t *signal_mask, size_t enough)
{
    uint32_t *word = &store_header->extent_lock;

    *signal_mask = system_block_signals();
    while (extent_usable_bytes() < enough) {
        if (!system_is_sealed() && compare_and_swap(word, &(uint32_t){ UNLOCKED }, LOCKED))
            return true;
        if (!await_unlock(word)) {
            store_relaxed(&state, LOCKED_OUT);
            break;
        }
    }
    system_restore_signals(*signal_mask);
    return false;
}

/* Wakes the waiters even if another thread has sealed meanwhile. A sandbox with threads in it must
   allow that call. */
static void unlock(uint64_t signal_mask)
{
    uint32_t *word = &store_header->extent_lock;

    if (__atomic_exchange_n(word, UNLOCKED, __ATOMIC_RELEASE) == AWAITED)
        arch_syscall(SYS_futex, (long)word, FUTEX_WAKE, INT32_MAX, 0, 0, 0);
    system_restore_signals(signal_mask);
}

size_t extent_usable_bytes(void)
{
    return load_acquire(&extent_file.usable_bytes);
}

static bool is_worth_trying(bool is_urgent)
{
    if (load_relaxed(&state) == LOCKED_OUT || extent_usable_bytes() == extent_file.mapped_bytes)
        return false;
    /* Another process that shares the file may have found room. */
    return load_relaxed(&state) == GROWING ||
           load_relaxed(&store_header->reserved_bytes) > extent_usable_bytes() ||
           (is_urgent && add_atomically(&urgent_requests, 1) % REQUESTS_PER_RETRY == 1);
}

static size_t missing_bytes(size_t end)
{
    end = MINIMUM(align_up(end, startup.page_bytes), extent_file.mapped_bytes);
    return end - MINIMUM(end, extent_file.usable_bytes);
}

/* While there is room it takes more than is asked for, to spare system calls. */
static void extend(size_t bytes, bool is_urgent)
{
    size_t before = extent_file.usable_bytes;
    size_t step = MINIMUM(MAXIMUM(before / 4, SMALLEST_STEP_BYTES), LARGEST_STEP_BYTES);
    size_t wanted = missing_bytes(MAXIMUM(bytes, before + step));
    size_t granted = room_take(wanted, false);

    if (is_urgent && granted < missing_bytes(bytes))
        granted = room_take(missing_bytes(bytes), true);
    file_reserve(&extent_file, before + granted);
    store_release(&store_header->reserved_bytes, extent_file.usable_bytes);
    store_relaxed(&state, extent_file.usable_bytes < before + wanted ? REFUSED : GROWING);
    if (extent_file.usable_bytes > before)
        store_relaxed(&urgent_requests, 0);
}

void extent_reach(size_t bytes, bool is_urgent)
{
    uint64_t signal_mask;

    if (!is_worth_trying(is_urgent) || !lock(&signal_mask, bytes))
        return;
    if (file_open_up(&extent_file, store_header->reserved_bytes) && missing_bytes(bytes))
        extend(bytes, is_urgent);
    unlock(signal_mask);
}

size_t extent_mappable_bytes(size_t bytes, size_t address_limit)
{
    size_t share = MAXIMUM(address_limit / ADDRESS_LIMIT_SHARE, LEAST_MAPPED_BYTES);
    return align_up(MINIMUM(bytes, share), startup.page_bytes);
}

void extent_expect_no_path(void)
{
    uint64_t signal_mask;

    if (lock(&signal_mask, SIZE_MAX)) {
        file_lengthen(&extent_file, extent_file.mapped_bytes);
        unlock(signal_mask);
    }
}

void extent_expect_no_system_calls(void)
{
    extent_reach(load_relaxed(&store_header->used_bytes) + SANDBOX_BYTES, true);
}

void extent_expect_address_limit(size_t bytes)
{
    uint64_t signal_mask;

    if (lock(&signal_mask, SIZE_MAX)) {
        size_t kept = extent_mappable_bytes(extent_file.mapped_bytes, bytes);
        file_unmap_from(&extent_file, MAXIMUM(kept, extent_file.usable_bytes));
        unlock(signal_mask);
    }
}
