#include "patch/code_patch.h"

#include "arch/arch.h"
#include "base/startup.h"
#include "base/system.h"

enum { LOWEST_ADDRESS = 64 << 10, PLACES_TRIED = 64 };

/* Where pages may begin. */
struct reach {
    uintptr_t lowest, highest;
    size_t bytes;
};

static uintptr_t page_start(uintptr_t address)
{
    return address & -startup.page_bytes;
}

/* The hint is only a wish, so nothing that is mapped is ever replaced. */
static void *map_in(const struct reach *near, uintptr_t hint)
{
    void *pages = system_map((void *)hint, near->bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (!pages || ((uintptr_t)pages >= near->lowest && (uintptr_t)pages <= near->highest))
        return pages;
    SYSTEM_CALL(SYS_munmap, pages, near->bytes);
    return NULL;
}

static void *map_downwards(const struct reach *near, uintptr_t from, uintptr_t to)
{
    uintptr_t step = align_up((from - to) / PLACES_TRIED + 1, startup.page_bytes);

    for (uintptr_t distance = 0; from >= to && distance <= from - to; distance += step) {
        void *pages = map_in(near, page_start(from - distance));
        if (pages)
            return pages;
    }
    return NULL;
}

/* The heap grows upwards from a program's end, so above an object is the last resort, and then as
   far off as can be. */
static void *map_around(const struct reach *near, const struct image *image)
{
    void *pages = NULL;

    if (image->start > near->bytes)
        pages = map_downwards(near, image->start - near->bytes, near->lowest);
    return pages ? pages : map_downwards(near, near->highest, image->end);
}

void *code_patch_map_near(const struct object *object, uintptr_t start, uintptr_t end, size_t reach,
                          size_t bytes)
{
    struct reach near = { .bytes = align_up(bytes, startup.page_bytes) };

    if (near.bytes > reach)
        return NULL;
    near.lowest = MAXIMUM(end - MINIMUM(end, reach), (uintptr_t)LOWEST_ADDRESS);
    near.highest = start + MINIMUM(reach, UINTPTR_MAX - start) - near.bytes;
    void *pages = map_around(&near, &object->image);
    if (pages)
        system_mark_own_code(pages, near.bytes);
    return pages;
}

bool code_patch_seal(void *pages, size_t bytes)
{
    arch_sync_code(pages, bytes);
    return SYSTEM_CALL(SYS_mprotect, pages, bytes, PROT_READ | PROT_EXEC) == 0;
}

static bool protect(uintptr_t start, uintptr_t end, int protection)
{
    return SYSTEM_CALL(SYS_mprotect, page_start(start), end - page_start(start), protection) == 0;
}

/* A policy against writable code refuses this step, which is harmless. Had the code been made
   writable only, it would refuse the way back. */
bool code_patch_begin(uintptr_t start, uintptr_t end)
{
    return protect(start, end, PROT_READ | PROT_WRITE | PROT_EXEC);
}

/* Where an object is marked for AArch64's branch target checks, the loader has turned them on. */
static int code_protection(const struct object *object)
{
    const uint32_t features = 0xc0000000, has_targets_marked = 1;
    const ElfW(Nhdr) *note = object_note(object, "GNU", NT_GNU_PROPERTY_TYPE_0);
    const uint32_t *words = note ? (const uint32_t *)(note + 1) + 1 : NULL;

    /* Each property is a type, a size and the data. */
    for (size_t at = 0; note && (at + 3) * sizeof *words <= note->n_descsz;
         at += 2 + align_up(words[at + 1], sizeof(void *)) / sizeof *words)
        if (words[at] == features && words[at + 2] & has_targets_marked)
            return ARCH_STUB_PROTECTION;
    return PROT_READ | PROT_EXEC;
}

void code_patch_end(const struct object *object, uintptr_t start, uintptr_t end)
{
    const ElfW(Phdr) *segment = object ? object_segment_at(object, start) : NULL;

    if (!segment || !(segment->p_flags & PF_W))
        protect(start, end, object ? code_protection(object) : PROT_READ | PROT_EXEC);
}
