#include "stubs/pool.h"

#include "base/own_file.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "base/tick.h"
#include "record/fast.h"
#include "record/process.h"

enum {
    BLOCK_BYTES = ARCH_STUB_BLOCK_BYTES,
    PAIR_BYTES = 2 * BLOCK_BYTES, /* return stubs and their cells */
    PAGE_BYTES = ARCH_MAX_PAGE_BYTES,
    ENTRY_BLOCK_STUBS = ARCH_ENTRY_CODE_BYTES / ARCH_ENTRY_STUB_BYTES,
    SANDBOX_STUBS = 4096,
    SANDBOX_BLOCKS = 64,
};

/* A block is code and then cells. A stub is known by a handle: its block's address plus its number
   there. */
struct pool {
    const char *template;
    size_t template_bytes, code_bytes, stub_bytes, cells_bytes;
    char *area;
    size_t area_bytes;
    bool may_leave_area, is_mapped_at_start;
    size_t area_used_bytes, used_bytes_before_unmapping;
    uintptr_t next; /* a handle; 0 when the block is used up */
    uintptr_t spare_blocks[SANDBOX_BLOCKS];
};

static struct pool entries = { .template = arch_entry_template,
                               .template_bytes = ARCH_ENTRY_TEMPLATE_BYTES,
                               .code_bytes = ARCH_ENTRY_CODE_BYTES,
                               .stub_bytes = ARCH_ENTRY_STUB_BYTES,
                               .cells_bytes = ENTRY_BLOCK_STUBS * sizeof(struct entry_cell),
                               .area = arch_entry_area,
                               .area_bytes = ARCH_ENTRY_AREA_BYTES,
                               .may_leave_area = true,
                               .is_mapped_at_start =
                                   ARCH_ENTRY_TEMPLATE_BYTES > ARCH_TEMPLATE_BYTES };
static struct pool returns = { .template = arch_return_template,
                               .template_bytes = ARCH_TEMPLATE_BYTES,
                               .code_bytes = BLOCK_BYTES,
                               .stub_bytes = ARCH_RETURN_STUB_BYTES,
                               .cells_bytes = BLOCK_BYTES,
                               .area = arch_return_area,
                               .area_bytes = ARCH_RETURN_AREA_BYTES };

ALWAYS_INLINE uintptr_t stub_of(uintptr_t handle, size_t stub_bytes)
{
    return (handle & -PAGE_BYTES) + handle % PAGE_BYTES * stub_bytes;
}

/* The areas make the module's zero-filled data large enough for a huge page, which the first write
   to any of it would then cost. So this runs ahead of the other constructors. */
__attribute__((constructor(102))) static void refuse_huge_pages(void)
{
    SYSTEM_CALL(SYS_madvise, arch_return_area, ARCH_RETURN_AREA_BYTES, MADV_NOHUGEPAGE);
}

/* The file may have been replaced. A template repeats itself, so its start tells. */
static bool map_template(char *block, const struct pool *pool)
{
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, own_file_path(), O_RDONLY | O_CLOEXEC);
    size_t offset = pool->template - (const char *)&__ehdr_start;
    bool is_mapped = fd >= 0;

    for (size_t done = 0; is_mapped && done < pool->code_bytes; done += pool->template_bytes)
        is_mapped = system_map(block + done, pool->template_bytes, ARCH_STUB_PROTECTION,
                               MAP_PRIVATE | MAP_FIXED, (int)fd, offset) &&
                    !memcmp(block + done, pool->template, ARCH_TEMPLATE_BYTES);
    SYSTEM_CALL(SYS_close, fd);
    return is_mapped;
}

/* Binding at start-up takes thousands of entry stubs, few of which ever run, and mapping those is
   cheaper than copying. Later, the program might notice the descriptor. But where writable memory
   may not become code, the module's own file still may. */
static bool fill(char *block, const struct pool *pool)
{
    if (pool->is_mapped_at_start && !process_is_loaded) {
        if (map_template(block, pool))
            return true;
        if (!system_map(block, pool->code_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0))
            return false;
    }
    for (size_t done = 0; done < pool->code_bytes; done += pool->template_bytes)
        memcpy(block + done, pool->template, pool->template_bytes);
    arch_sync_code(block, pool->code_bytes);
    return !SYSTEM_CALL(SYS_mprotect, block, pool->code_bytes, ARCH_STUB_PROTECTION) ||
           map_template(block, pool);
}

static uintptr_t new_block(struct pool *pool)
{
    size_t bytes = pool->code_bytes + pool->cells_bytes;
    char *block = NULL;

    if (system_is_sealed())
        return 0;
    if (load_relaxed(&pool->area_used_bytes) < pool->area_bytes) {
        size_t end = add_atomically(&pool->area_used_bytes, bytes);
        block = end <= pool->area_bytes ? pool->area + end - bytes : NULL;
    }
    if (!block && pool->may_leave_area && (block = system_map_zeros(bytes + PAGE_BYTES))) {
        block = (char *)align_up((uintptr_t)block, PAGE_BYTES);
        system_mark_own_code(block, pool->code_bytes);
    }
    if (block && pool == &returns &&
        SYSTEM_CALL(SYS_mprotect, block, bytes, PROT_READ | PROT_WRITE))
        return 0;
    return block && fill(block, pool) ? (uintptr_t)block : 0;
}

static void keep_spare(struct pool *pool, uintptr_t block)
{
    for (size_t i = 0; i < SANDBOX_BLOCKS; i++)
        if (compare_and_swap(&pool->spare_blocks[i], &(uintptr_t){ 0 }, block))
            return;
}

static uintptr_t spare_or_new_block(struct pool *pool)
{
    uintptr_t block = 0;

    for (size_t i = 0; !block && i < SANDBOX_BLOCKS; i++)
        if (load_relaxed(&pool->spare_blocks[i]))
            block = __atomic_exchange_n(&pool->spare_blocks[i], 0, __ATOMIC_ACQUIRE);
    return block ? block : new_block(pool);
}

static uintptr_t take_stub(struct pool *pool)
{
    uintptr_t next = load_acquire(&pool->next);

    for (;;) {
        bool needs_block = !next;
        uintptr_t handle = needs_block ? spare_or_new_block(pool) : next;
        bool is_last = (handle % PAGE_BYTES + 1) * pool->stub_bytes == pool->code_bytes;
        if (!handle || compare_and_swap(&pool->next, &next, is_last ? 0 : handle + 1))
            return handle;
        if (needs_block)
            keep_spare(pool, handle);
    }
}

/* Threads that race for one owner's stub all get the winner's. */
NOINLINE static uintptr_t own_new_stub(struct pool *pool, uintptr_t *owned)
{
    uintptr_t handle = 0, fresh = take_stub(pool);

    return fresh && compare_and_swap(owned, &handle, fresh) ? fresh : handle;
}

ALWAYS_INLINE uintptr_t own_stub(struct pool *pool, uintptr_t *owned)
{
    uintptr_t handle = load_acquire(owned);

    return likely(handle) ? handle : own_new_stub(pool, owned);
}

void stubs_start(void)
{
    SYSTEM_CALL(SYS_mprotect, arch_return_area, ARCH_RETURN_AREA_BYTES, PROT_NONE);
}

/* A little stays, to be lengthened again. */
static void unmap_spare(struct pool *pool)
{
    size_t kept_bytes = pool->area_used_bytes + PAIR_BYTES;

    pool->used_bytes_before_unmapping = pool->area_used_bytes;
    if (kept_bytes < pool->area_bytes &&
        !SYSTEM_CALL(SYS_munmap, pool->area + kept_bytes, pool->area_bytes - kept_bytes))
        pool->area_used_bytes = pool->area_bytes;
}

/* Under MCL_FUTURE a new mapping would be locked, but an unlocked one may grow. */
static void remap_spare(struct pool *pool)
{
    size_t used_bytes = pool->used_bytes_before_unmapping;
    char *spare = pool->area + used_bytes;

    if (pool->area_used_bytes == pool->area_bytes && used_bytes + PAIR_BYTES < pool->area_bytes &&
        !SYSTEM_CALL(SYS_munlock, spare, PAIR_BYTES) &&
        SYSTEM_CALL(SYS_mremap, spare, PAIR_BYTES, pool->area_bytes - used_bytes) == (long)spare)
        pool->area_used_bytes = used_bytes;
}

void stubs_unmap_spare(void)
{
    unmap_spare(&entries);
    unmap_spare(&returns);
}

void stubs_remap_spare(void)
{
    remap_spare(&entries);
    remap_spare(&returns);
}

uintptr_t stubs_entry(uintptr_t *owned, struct callee *callee, callee_handler *handler)
{
    uintptr_t handle = own_stub(&entries, owned);

    store_release(&callee->handler, handler);
    if (!handle)
        return 0;
    struct entry_inputs inputs = { .is_prepared = load_acquire(&callee->key) };
    inputs.key = callee_key(callee);
    inputs.target = callee->target;
    inputs.leaf_below = callee->leaf_below;
    inputs.copies = callee->copies;
    inputs.fast_state = &fast;
    inputs.tick_word = tick_word;
    arch_fill_entry(
        (struct entry_cell *)(stub_of(handle, sizeof(struct entry_cell)) + ARCH_ENTRY_CODE_BYTES),
        callee, &inputs);
    return stub_of(handle, ARCH_ENTRY_STUB_BYTES);
}

static stub_thunk *thunk_for(uintptr_t word, uintptr_t return_address)
{
    uintptr_t thunk = (uintptr_t)(word & ROUTE_TIMED          ? arch_leave_thunk
                                  : word & ROUTE_NEEDS_RESULT ? arch_leave_with_result
                                                              : arch_leave_fast);
    const struct return_cell *outer = stubs_route_at(return_address);

    for (int left = ARCH_CHAIN_STEPS; outer && left; left--) {
        thunk -= ARCH_CHAIN_STEP_BYTES;
        outer = stubs_route_at(outer->return_address);
    }
    return (stub_thunk *)thunk;
}

uintptr_t stubs_route(uintptr_t *owned, uintptr_t target, uintptr_t return_address, uintptr_t word)
{
    uintptr_t stub = stub_of(own_stub(&returns, owned), ARCH_RETURN_STUB_BYTES);
    struct return_cell *cell = (void *)(stub + BLOCK_BYTES);

    if (unlikely(!stub)) {
        store_set_flag(REC_STUBS_EXHAUSTED);
        return 0;
    }
    /* Either changes only if an object was reloaded, and then no call is using the old value. */
    if (unlikely(load_acquire(&cell->target) != target || cell->return_address != return_address)) {
        store_relaxed(&cell->thunk, thunk_for(word, return_address));
        store_relaxed(&cell->word, word);
        store_relaxed(&cell->return_address, return_address);
        store_release(&cell->target, target);
    }
    return stub;
}

const struct return_cell *stubs_route_at(uintptr_t return_address)
{
    if (return_address - (uintptr_t)arch_return_area >= ARCH_RETURN_AREA_BYTES)
        return NULL;
    return (const void *)((return_address & -(uintptr_t)ARCH_RETURN_STUB_BYTES) + BLOCK_BYTES);
}

uintptr_t stubs_real_return(uintptr_t return_address)
{
    for (const struct return_cell *cell; (cell = stubs_route_at(return_address));)
        return_address = cell->return_address;
    return return_address;
}

static void stock(struct pool *pool)
{
    for (size_t bytes = 0; bytes < SANDBOX_STUBS * pool->stub_bytes; bytes += pool->code_bytes)
        keep_spare(pool, new_block(pool));
}

void stubs_expect_no_system_calls(void)
{
    stock(&entries);
    stock(&returns);
}
