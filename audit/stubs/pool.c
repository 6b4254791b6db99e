/* Also the recorder's half of the stub engine. */
#include "stubs/pool.h"

#include "base/own_file.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "stubs/quick.h"

enum {
    BLOCK_BYTES = ARCH_STUB_BLOCK_BYTES,
    PAIR_BYTES = 2 * BLOCK_BYTES, /* stubs and their cells */
    SANDBOX_STUBS = 4096,
    SANDBOX_BLOCKS = 64,
};

struct pool {
    const char *template;
    size_t stub_bytes;
    char *area;
    size_t area_bytes;
    bool may_leave_area;
    size_t area_used_bytes;
    uintptr_t next; /* at the end of a block when that is used up */
    uintptr_t spare_blocks[SANDBOX_BLOCKS];
};

static struct pool entries = { .template = arch_entry_template,
                               .stub_bytes = ARCH_ENTRY_STUB_BYTES,
                               .area = arch_entry_area,
                               .area_bytes = ARCH_ENTRY_AREA_BYTES,
                               .may_leave_area = true };
static struct pool returns = { .template = arch_return_template,
                               .stub_bytes = ARCH_RETURN_STUB_BYTES,
                               .area = arch_return_area,
                               .area_bytes = ARCH_RETURN_AREA_BYTES };

/* The areas make the module's zero-filled data large enough for a huge page, which the first write
   to any of it would then cost. So this runs ahead of the other constructors. */
__attribute__((constructor(102))) static void refuse_huge_pages(void)
{
    SYSTEM_CALL(SYS_madvise, arch_return_area, ARCH_RETURN_AREA_BYTES, MADV_NOHUGEPAGE);
}

/* Where writable memory may not become code, the module's own file still may. */
static bool map_template(char *block, const char *template)
{
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, own_file_path(), O_RDONLY | O_CLOEXEC);
    size_t offset = template - (const char *)&__ehdr_start;
    bool is_mapped = fd >= 0;

    for (size_t done = 0; is_mapped && done < BLOCK_BYTES; done += ARCH_TEMPLATE_BYTES)
        is_mapped = system_map(block + done, ARCH_TEMPLATE_BYTES, ARCH_STUB_PROTECTION,
                               MAP_PRIVATE | MAP_FIXED, (int)fd, offset) &&
                    !memcmp(block + done, template, ARCH_TEMPLATE_BYTES);
    SYSTEM_CALL(SYS_close, fd);
    return is_mapped;
}

static bool fill(char *block, const char *template)
{
    for (size_t done = 0; done < BLOCK_BYTES; done += ARCH_TEMPLATE_BYTES)
        memcpy(block + done, template, ARCH_TEMPLATE_BYTES);
    arch_sync_code(block, BLOCK_BYTES);
    return !SYSTEM_CALL(SYS_mprotect, block, BLOCK_BYTES, ARCH_STUB_PROTECTION) ||
           map_template(block, template);
}

static uintptr_t new_block(struct pool *pool)
{
    char *block = NULL;

    if (system_is_sealed())
        return 0;
    if (load_relaxed(&pool->area_used_bytes) < pool->area_bytes) {
        size_t end = add_atomically(&pool->area_used_bytes, PAIR_BYTES);
        block = end <= pool->area_bytes ? pool->area + end - PAIR_BYTES : NULL;
    }
    if (!block && pool->may_leave_area && (block = system_map_zeros(PAIR_BYTES + BLOCK_BYTES)))
        block = (char *)align_up((uintptr_t)block, BLOCK_BYTES);
    if (block && pool == &returns &&
        SYSTEM_CALL(SYS_mprotect, block, PAIR_BYTES, PROT_READ | PROT_WRITE))
        return 0;
    return block && fill(block, pool->template) ? (uintptr_t)block : 0;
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
        bool needs_block = next % BLOCK_BYTES == 0;
        uintptr_t stub = needs_block ? spare_or_new_block(pool) : next;
        if (!stub || compare_and_swap(&pool->next, &next, stub + pool->stub_bytes))
            return stub;
        if (needs_block)
            keep_spare(pool, stub);
    }
}

/* Threads that race for one owner's stub all get the winner's. */
static uintptr_t own_stub(struct pool *pool, uintptr_t *owned)
{
    uintptr_t stub = load_acquire(owned), fresh = stub ? 0 : take_stub(pool);

    return fresh && compare_and_swap(owned, &stub, fresh) ? fresh : stub;
}

void stubs_start(void)
{
    SYSTEM_CALL(SYS_mprotect, arch_return_area, ARCH_RETURN_AREA_BYTES, PROT_NONE);
}

/* One pair of blocks stays, to be lengthened again. */
size_t stubs_unmap_spare(void)
{
    size_t used_bytes = returns.area_used_bytes, kept_bytes = used_bytes + PAIR_BYTES;

    if (kept_bytes < returns.area_bytes &&
        !SYSTEM_CALL(SYS_munmap, returns.area + kept_bytes, returns.area_bytes - kept_bytes))
        returns.area_used_bytes = returns.area_bytes;
    return used_bytes;
}

/* Under MCL_FUTURE a new mapping would be locked, but an unlocked one may grow. */
void stubs_remap_spare(size_t used_bytes)
{
    char *spare = returns.area + used_bytes;

    if (returns.area_used_bytes != used_bytes && !SYSTEM_CALL(SYS_munlock, spare, PAIR_BYTES) &&
        SYSTEM_CALL(SYS_mremap, spare, PAIR_BYTES, returns.area_bytes - used_bytes) == (long)spare)
        returns.area_used_bytes = used_bytes;
}

uintptr_t stubs_entry(uintptr_t *owned, struct callee *callee, callee_handler *handler)
{
    uintptr_t stub = own_stub(&entries, owned);
    struct entry_cell *cell = (void *)(stub + BLOCK_BYTES);

    store_release(&callee->handler, handler);
    if (stub) {
        store_relaxed(&cell->callee, callee);
        store_release(&cell->thunk, quick_enter_thunk(handler));
    }
    return stub;
}

uintptr_t stubs_route(uintptr_t *route, uintptr_t target, uintptr_t return_address)
{
    uintptr_t stub = own_stub(&returns, route);
    struct return_cell *cell = (void *)(stub + BLOCK_BYTES);

    if (!stub) {
        store_set_flag(REC_STUBS_EXHAUSTED);
        return 0;
    }
    /* Either changes only if an object was reloaded, and then no call is using the old value. */
    if (load_acquire(&cell->target) != target || cell->return_address != return_address) {
        store_relaxed(&cell->thunk, quick_leave_thunk());
        store_relaxed(&cell->return_address, return_address);
        store_release(&cell->target, target);
    }
    return stub;
}

uintptr_t stubs_real_return(uintptr_t return_address)
{
    if (return_address - (uintptr_t)arch_return_area >= ARCH_RETURN_AREA_BYTES)
        return return_address;
    uintptr_t stub = return_address & -(uintptr_t)ARCH_RETURN_STUB_BYTES;
    return ((const struct return_cell *)(stub + BLOCK_BYTES))->return_address;
}

uintptr_t stubs_rehearsal_stub(struct callee *callee, bool is_leaf)
{
    static uintptr_t owned[2], ready[2];

    if (!load_acquire(&ready[is_leaf]))
        store_release(&ready[is_leaf], stubs_entry(&owned[is_leaf], callee,
                                                   quick_handler(store_header->mode, is_leaf)));
    return load_relaxed(&ready[is_leaf]);
}

static void stock(struct pool *pool)
{
    for (size_t bytes = 0; bytes < SANDBOX_STUBS * pool->stub_bytes; bytes += BLOCK_BYTES)
        keep_spare(pool, new_block(pool));
}

void stubs_expect_no_system_calls(void)
{
    stock(&entries);
    if (store_header->mode != REC_MODE_COUNT)
        stock(&returns);
}
