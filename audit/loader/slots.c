#include "loader/slots.h"

#include "base/startup.h"
#include "base/system.h"

static uintptr_t writable_start, writable_bytes;

void slots_protect(void)
{
    if (writable_bytes)
        SYSTEM_CALL(SYS_mprotect, writable_start, writable_bytes, PROT_READ);
    writable_bytes = 0;
}

static bool lift_relro(const struct object *object, uintptr_t address)
{
    const ElfW(Phdr) *relro = object_segment(object, PT_GNU_RELRO);

    if (!relro || address - writable_start < writable_bytes)
        return true;
    uintptr_t first = object->image.bias + relro->p_vaddr, start = first & -startup.page_bytes;
    uintptr_t bytes = ((first + relro->p_memsz) & -startup.page_bytes) - start;
    if (address - start >= bytes)
        return true;
    slots_protect();
    if (SYSTEM_CALL(SYS_mprotect, start, bytes, PROT_READ | PROT_WRITE))
        return false;
    writable_start = start;
    writable_bytes = bytes;
    return true;
}

bool slot_write(const struct object *object, uintptr_t *slot, uintptr_t value)
{
    const ElfW(Phdr) *segment = object_segment_at(object, (uintptr_t)slot);

    if (!segment || !(segment->p_flags & PF_W) || !lift_relro(object, (uintptr_t)slot))
        return false;
    if ((uintptr_t)slot % sizeof value)
        __builtin_memcpy((char *)slot, &value, sizeof value);
    else
        store_release(slot, value);
    return true;
}
