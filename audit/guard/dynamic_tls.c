#include "guard/dynamic_tls.h"

#include "arch/arch.h"
#include "base/text.h"
#include "guard/relocations.h"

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

/* It does so for any object with a relocation that asks for the fixed offset of its TLS. */
void dynamic_tls_make_static(struct object *object)
{
    static uintptr_t unused_offset;

    relocations_add(object, ARCH_RELOCATION_STATIC_TLS, &unused_offset);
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
