#include "loader/silent_slots.h"

#include "loader/binding.h"
#include "loader/slots.h"
#include "record/engine.h"
#include "store/notes.h"

bool silent_slots_expected;

static bool is_bound_early(const struct object *object, const ElfW(Rel) * relocation)
{
    return ARCH_EARLY_BINDING_MARK != 0 &&
           object->symbols[RELOCATION_SYMBOL(relocation)].st_other & ARCH_EARLY_BINDING_MARK;
}

/* A lazy slot leads back into its own object. */
static bool was_bound_silently(const struct object *object)
{
    FOR_EACH_RELOCATION (relocation, object->slot_relocations) {
        uintptr_t target = *slot_of(object, relocation);
        if (RELOCATION_TYPE(relocation) == ARCH_RELOCATION_SLOT &&
            !is_bound_early(object, relocation) && target &&
            (target < object->image.start || target >= object->image.end))
            return !load_relaxed(&object->is_audited);
    }
    return false;
}

static void replace_slot(struct object *object, const ElfW(Rel) * relocation)
{
    uintptr_t *slot = slot_of(object, relocation);
    struct image *definer = image_at(*slot);
    unsigned index = RELOCATION_SYMBOL(relocation);
    const char *name = object->strings + object->symbols[index].st_name;
    struct binding *binding =
        definer ? binding_for_import(object, object_of(definer), index, name, *slot) : NULL;
    uintptr_t stub = engine->stub_for(binding);

    if (binding && !(stub && slot_write(object, slot, stub)))
        notes_add(REC_NOTE_NOT_PATCHED, image_record(&object->image), name);
}

void silent_slots_replace(struct object *object)
{
    bool replaces_all = silent_slots_expected && was_bound_silently(object);

    if (!replaces_all && ARCH_EARLY_BINDING_MARK == 0)
        return;
    FOR_EACH_RELOCATION (relocation, object->slot_relocations)
        if (RELOCATION_TYPE(relocation) == ARCH_RELOCATION_SLOT &&
            (replaces_all || is_bound_early(object, relocation)))
            replace_slot(object, relocation);
    slots_protect();
}
