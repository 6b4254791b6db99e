#include "guard/relocations.h"

#include "base/heap.h"
#include "base/text.h"

typedef uintptr_t unaligned_address __attribute__((aligned(1), may_alias));

static void add_to_dynamic(const struct object *object, long tag, uintptr_t amount)
{
    for (ElfW(Dyn) *entry = object->map->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == tag)
            entry->d_un.d_val += amount;
}

/* Does the loader's work on the relative entries, which come first. A large library has megabytes
   of them, which then need no copy. */
static void apply_relative(const struct object *object, bool has_addends, size_t count)
{
    const struct relocations *rest = &object->data_relocations;
    struct relocations relative = { rest->start - count * rest->stride, rest->start, rest->stride };

    FOR_EACH_RELOCATION (relocation, relative) {
        unaligned_address *place = (void *)(object->image.bias + relocation->r_offset);
        *place = object->image.bias +
                 (has_addends ? (uintptr_t)((const ElfW(Rela) *)relocation)->r_addend : *place);
    }
}

static bool relocates_code(const struct object *object)
{
    for (const ElfW(Dyn) *entry = object->map->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == DT_TEXTREL ||
            (entry->d_tag == DT_FLAGS && entry->d_un.d_val & DF_TEXTREL))
            return true;
    return false;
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
    long count_tag = has_addends ? DT_RELACOUNT : DT_RELCOUNT;
    size_t applied = relocates_code(object) ? 0 : object_dynamic(object, count_tag);
    size_t applied_bytes = applied * table->stride;
    size_t bytes = object_dynamic(object, size_tag) - applied_bytes;
    char *copy = heap_allocate(bytes + table->stride);
    if (!copy)
        return false;
    memcpy(copy, table->end - bytes, bytes);
    apply_relative(object, has_addends, applied);
    uintptr_t distance = (uintptr_t)(copy + bytes) - (uintptr_t)table->end;
    add_to_dynamic(object, address_tag, distance + applied_bytes);
    add_to_dynamic(object, size_tag, table->stride - applied_bytes);
    add_to_dynamic(object, count_tag, -applied);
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
