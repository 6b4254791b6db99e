#include "guard/relocations.h"

#include "base/heap.h"
#include "base/text.h"

static void add_to_dynamic(const struct object *object, long tag, uintptr_t amount)
{
    for (ElfW(Dyn) *entry = object->map->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == tag)
            entry->d_un.d_val += amount;
}

/* Gives the loader a copy of the table, with one more entry that does nothing. Returns whether it
   could. */
static bool move_table(struct object *object)
{
    struct relocations *table = &object->data_relocations;
    bool has_addends = table->stride == sizeof(ElfW(Rela));
    long address_tag = has_addends ? DT_RELA : DT_REL;

    /* Some linkers count the PLT's relocations in too, which the loader tells by their address. */
    if (!table->end || table->end == object->slot_relocations.end ||
        !(object_segment(object, PT_DYNAMIC)->p_flags & PF_W))
        return false;
    long size_tag = has_addends ? DT_RELASZ : DT_RELSZ;
    size_t bytes = object_dynamic(object, size_tag);
    char *copy = heap_allocate(bytes + table->stride);
    if (!copy)
        return false;
    memcpy(copy, table->end - bytes, bytes);
    uintptr_t distance = (uintptr_t)(copy + bytes) - (uintptr_t)table->end;
    add_to_dynamic(object, address_tag, distance);
    add_to_dynamic(object, size_tag, table->stride);
    table->start = (const char *)((uintptr_t)table->start + distance);
    table->end = copy + bytes + table->stride;
    return true;
}

void relocations_add(struct object *object, uint32_t type, uintptr_t *place)
{
    struct relocations *table = &object->data_relocations;

    if (move_table(object))
        *(ElfW(Rel) *)(table->end - table->stride) =
            (ElfW(Rel)){ (uintptr_t)place - object->image.bias, type };
}
