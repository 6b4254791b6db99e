/* Changes the words in which a relocated object keeps addresses. Under the loader's lock. */
#ifndef AUDITPROF_LOADER_SLOTS_H
#define AUDITPROF_LOADER_SLOTS_H

#include "record/object.h"

static inline uintptr_t *slot_of(const struct object *object, const ElfW(Rel) * relocation)
{
    return (uintptr_t *)(object->image.bias + relocation->r_offset);
}

/* A packed structure may hold a pointer at any address. */
static inline uintptr_t slot_read(const uintptr_t *slot)
{
    typedef uintptr_t unaligned_word __attribute__((aligned(1), may_alias));

    return *(const unaligned_word *)slot;
}

/* Returns false if the slot cannot be written. RELRO may stay writable until slots_protect. */
bool slot_write(const struct object *object, uintptr_t *slot, uintptr_t value);
void slots_protect(void);

#endif
