#include "guard/dynamic_tls.h"

#include "arch/arch.h"
#include "base/heap.h"
#include "base/text.h"

/* The first entry holds the number of blocks, the second a generation. */
struct vector_entry {
    size_t number;
    void *to_free;
};

enum { VECTOR_HEAD_ENTRIES = 2, LIBRARIES_THAT_ALWAYS_FIT = 10 };

static void *(*program_realloc)(void *block, size_t bytes);
static const struct vector_entry *early_vector;

bool dynamic_tls_is_allocator(const struct object *object)
{
    return !object->is_loader && object_exports(object, "malloc") &&
           !object_exports(object, "__libc_start_main");
}

static void add_to_dynamic(const struct object *object, long tag, uintptr_t amount)
{
    for (ElfW(Dyn) *entry = object->map->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == tag)
            entry->d_un.d_val += amount;
}

/* The loader gets a copy of the object's relocations, with one more that asks for the fixed offset
   of its TLS. */
void dynamic_tls_make_static(const struct object *object)
{
    static uintptr_t unused_offset;
    struct relocations table = object->data_relocations;
    bool has_addends = table.stride == sizeof(ElfW(Rela));
    long address_tag = has_addends ? DT_RELA : DT_REL;
    const char *start = object_dynamic_address(object, address_tag);

    /* Some linkers count the PLT's relocations in too, which the loader tells by their address. */
    if (!start || table.end == object->slot_relocations.end ||
        !(object_segment(object, PT_DYNAMIC)->p_flags & PF_W))
        return;
    size_t bytes = table.end - start;
    char *copy = heap_allocate(bytes + table.stride);
    if (!copy)
        return;
    memcpy(copy, start, bytes);
    *(ElfW(Rel) *)(copy + bytes) =
        (ElfW(Rel)){ (uintptr_t)&unused_offset - object->image.bias, ARCH_RELOCATION_STATIC_TLS };
    add_to_dynamic(object, address_tag, (uintptr_t)copy - (uintptr_t)start);
    add_to_dynamic(object, has_addends ? DT_RELASZ : DT_RELSZ, table.stride);
}

static void *realloc_for_loader(void *block, size_t bytes)
{
    if (block != early_vector)
        return program_realloc(block, bytes);
    void *moved = program_realloc(NULL, bytes);
    size_t old_bytes = (early_vector->number + VECTOR_HEAD_ENTRIES) * sizeof *early_vector;
    return moved ? memcpy(moved, block, MINIMUM(old_bytes, bytes)) : NULL;
}

uintptr_t dynamic_tls_guard_realloc(uintptr_t realloc)
{
    size_t libraries = 0;

    for (struct image *image = image_list(); image; image = image->next)
        libraries += object_segment(object_of(image), PT_TLS) != NULL;
    if (libraries <= LIBRARIES_THAT_ALWAYS_FIT)
        return realloc;
    early_vector =
        (const struct vector_entry *)arch_tls_vector() - 1; /* given at its second entry */
    program_realloc = (__typeof__(program_realloc))realloc;
    return (uintptr_t)realloc_for_loader;
}
