#include "loader/silent_slots.h"

#include "base/startup.h"
#include "base/system.h"
#include "loader/binding.h"
#include "record/engine.h"
#include "store/notes.h"

/* NULL for anything but a PLT slot that may hold a stub. */
static uintptr_t *slot_of(const struct object *object, const ElfW(Rel) * relocation)
{
    if (RELOCATION_TYPE(relocation) != ARCH_RELOCATION_SLOT ||
        (object->symbols[RELOCATION_SYMBOL(relocation)].st_other & ARCH_EARLY_BINDING_MARK))
        return NULL;
    return (uintptr_t *)(object->image.bias + relocation->r_offset);
}

/* A lazy slot leads back into its own object. */
static bool was_bound_silently(const struct object *object)
{
    FOR_EACH_RELOCATION (relocation, object->slot_relocations) {
        const uintptr_t *slot = slot_of(object, relocation);
        if (slot && *slot && (*slot < object->image.start || *slot >= object->image.end))
            return !load_relaxed(&object->is_audited);
    }
    return false;
}

static bool protect_relro(const struct object *object, int protection)
{
    const ElfW(Phdr) *segment = object_segment(object, PT_GNU_RELRO);

    if (!segment)
        return true;
    uintptr_t start = object->image.bias + segment->p_vaddr, page_mask = -startup.page_bytes;
    uintptr_t end = (start + segment->p_memsz) & page_mask;
    return !SYSTEM_CALL(SYS_mprotect, start & page_mask, end - (start & page_mask), protection);
}

static void replace_slots(struct object *object)
{
    bool is_writable = protect_relro(object, PROT_READ | PROT_WRITE);

    FOR_EACH_RELOCATION (relocation, object->slot_relocations) {
        uintptr_t *slot = slot_of(object, relocation);
        struct image *definer = slot ? image_at(*slot) : NULL;
        if (!definer)
            continue;
        unsigned index = RELOCATION_SYMBOL(relocation);
        const char *name = object->strings + object->symbols[index].st_name;
        struct binding *binding =
            binding_for_import(object, object_of(definer), index, name, *slot);
        uintptr_t stub = is_writable ? engine->stub_for(binding) : 0;
        if (stub)
            store_release(slot, stub);
        else if (binding)
            notes_add(REC_NOTE_NOT_PATCHED, image_record(&object->image), name);
    }
    if (is_writable)
        protect_relro(object, PROT_READ);
}

void silent_slots_replace(void)
{
    for (struct image *image = image_list(); image; image = image->next) {
        struct object *object = object_of(image);
        if (!object->map || load_relaxed(&object->is_audited))
            continue;
        if (was_bound_silently(object))
            replace_slots(object);
        store_relaxed(&object->is_audited, true);
    }
}
