#include "loader/slot_table.h"

#include "arch/arch.h"
#include "base/text.h"
#include "base/workspace.h"
#include "loader/binding.h"
#include "store/notes.h"

static bool is_of_kind(const struct object *object, const ElfW(Rel) * relocation,
                       enum slot_kind kind)
{
    uint32_t wanted = kind == SLOT_ADDRESS ? ARCH_RELOCATION_ADDRESS : ARCH_RELOCATION_SLOT;

    if (RELOCATION_TYPE(relocation) != wanted || relocation->r_offset % sizeof(uintptr_t))
        return false;
    const ElfW(Sym) *symbol = &object->symbols[RELOCATION_SYMBOL(relocation)];
    if (kind == SLOT_BOUND_EARLY)
        return symbol->st_other & ARCH_EARLY_BINDING_MARK;
    unsigned type = ELF32_ST_TYPE(symbol->st_info);
    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && symbol->st_shndx == SHN_UNDEF && symbol->st_name);
}

static struct relocations relocations_of_kind(const struct object *object, enum slot_kind kind)
{
    if (kind == SLOT_ADDRESS)
        return object->data_relocations;
    for (const ElfW(Dyn) *entry = object->map->l_ld; entry && entry->d_tag; entry++)
        if (entry->d_tag == ARCH_EARLY_BINDING_TAG)
            return object->slot_relocations;
    return (struct relocations){ 0 };
}

static size_t gather(const struct object *object, enum slot_kind kind, const ElfW(Rel) * **found)
{
    static struct workspace workspace;
    struct relocations relocations = relocations_of_kind(object, kind);
    size_t count = 0;

    *found = workspace_take(&workspace, relocations_count(relocations) * sizeof(void *));
    FOR_EACH_RELOCATION (relocation, relocations) {
        if (*found && is_of_kind(object, relocation, kind) &&
            binding_may_be_needed(
                object, object->strings + object->symbols[RELOCATION_SYMBOL(relocation)].st_name))
            (*found)[count++] = relocation;
    }
    return count;
}

bool slot_table_read(struct object *object, enum slot_kind kind, struct slot_table *table)
{
    static struct workspace workspace;
    const ElfW(Rel) * *found;

    *table = (struct slot_table){ .object = object, .kind = kind, .first = UINTPTR_MAX };
    table->function_count = gather(object, kind, &found);
    if (!table->function_count)
        return false;
    for (size_t i = 0; i < table->function_count; i++) {
        table->first = MINIMUM(table->first, object->image.bias + found[i]->r_offset);
        table->last = MAXIMUM(table->last, object->image.bias + found[i]->r_offset);
    }

    size_t bytes = ((table->last - table->first) / sizeof(uintptr_t) + 1) * sizeof(struct slot);
    table->slots = workspace_take(&workspace, bytes);
    if (!table->slots)
        return false;
    memset(table->slots, 0, bytes);
    for (size_t i = 0; i < table->function_count; i++)
        slot_table_at(table, object->image.bias + found[i]->r_offset)->symbol_index =
            RELOCATION_SYMBOL(found[i]);
    return true;
}

void slot_table_assume_used(struct slot_table *table)
{
    FOR_EACH_SLOT (slot, table) {
        /* Objects pass their own functions around far more than they call them this way. */
        if (table->kind == SLOT_BOUND_EARLY)
            slot->has_unpatched_call = !slot->shadow;
        else if (slot_symbol(table, slot)->st_shndx == SHN_UNDEF)
            slot->has_unpatched_call = true;
        else
            slot->is_address_taken = true;
    }
}

static bool belongs_in_note(const struct slot_table *table, const struct slot *slot,
                            enum rec_note_kind kind)
{
    if (slot->has_unpatched_call)
        return kind == REC_NOTE_NOT_PATCHED;
    return kind == REC_NOTE_ADDRESS_TAKEN && slot->is_address_taken && slot_is_typed(table, slot);
}

static void add_note(struct object *object, enum rec_note_kind kind, struct text_builder *names)
{
    if (names->length) {
        names->start[names->length - 1] = '\0'; /* the last line's end */
        notes_add(kind, image_record(&object->image), names->start);
    }
    names->length = 0;
}

static void note_slots(const struct slot_table *table, enum rec_note_kind kind)
{
    static char buffer[8192];
    struct text_builder names = TEXT_BUILDER(buffer);

    FOR_EACH_SLOT (slot, table) {
        const char *name = slot_name(table, slot);
        if (!belongs_in_note(table, slot, kind) || !binding_is_wanted(table->object, NULL, name))
            continue;
        if (names.length + text_length(name) + 1 >= names.capacity)
            add_note(table->object, kind, &names);
        text_add(&names, name);
        text_add(&names, "\n");
    }
    add_note(table->object, kind, &names);
}

void slot_table_note(const struct slot_table *table)
{
    if (table->object->noted_slot_kinds & 1 << table->kind)
        return;
    table->object->noted_slot_kinds |= 1 << table->kind;
    note_slots(table, REC_NOTE_NOT_PATCHED);
    note_slots(table, REC_NOTE_ADDRESS_TAKEN);
}

void slot_table_note_all(struct object *object)
{
    struct slot_table table;

    for (enum slot_kind kind = SLOT_ADDRESS; kind <= SLOT_BOUND_EARLY; kind++) {
        if (slot_table_read(object, kind, &table)) {
            slot_table_assume_used(&table);
            slot_table_note(&table);
        }
    }
}
