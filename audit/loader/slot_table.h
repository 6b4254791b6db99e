/* The GOT slots that hold functions' addresses. The loader audits no call through them, so each is
   either patched or named in the recording. Under the loader's lock. */
#ifndef AUDITPROF_LOADER_SLOT_TABLE_H
#define AUDITPROF_LOADER_SLOT_TABLE_H

#include "record/object.h"

enum slot_kind {
    SLOT_ADDRESS,     /* gives the function's address, and serves calls that skip the PLT */
    SLOT_BOUND_EARLY, /* a PLT slot that the loader may fill without auditing it */
};

struct slot {
    uint32_t symbol_index; /* 0 if the slot is of no interest */
    bool is_address_taken;
    bool has_unpatched_call;
    bool is_settled; /* `shadow` has its final value */
    uintptr_t *shadow;
};

struct slot_table {
    struct object *object;
    enum slot_kind kind;
    uintptr_t first, last; /* addresses */
    struct slot *slots;    /* one for each word from first to last */
    size_t function_count;
};

#define FOR_EACH_SLOT(slot, table)                                                             \
    for (struct slot * (slot) = (table)->slots; (slot) <= slot_table_at(table, (table)->last); \
         (slot)++)                                                                             \
        if ((slot)->symbol_index)

/* Returns false if the object has no such slot. The table is valid until the next one is read. */
bool slot_table_read(struct object *object, enum slot_kind kind, struct slot_table *table);
/* Records what could be hiding in code that nobody searched. */
void slot_table_assume_used(struct slot_table *table);
void slot_table_note(const struct slot_table *table);

/* For an engine that patches nothing. */
void slot_table_note_all(struct object *object);

static inline struct slot *slot_table_at(const struct slot_table *table, uintptr_t address)
{
    return &table->slots[(address - table->first) / sizeof(uintptr_t)];
}

static inline const ElfW(Sym) * slot_symbol(const struct slot_table *table, const struct slot *slot)
{
    return &table->object->symbols[slot->symbol_index];
}

static inline const char *slot_name(const struct slot_table *table, const struct slot *slot)
{
    return table->object->strings + slot_symbol(table, slot)->st_name;
}

/* An import of a library that was linked without its definition may be a function or data. */
static inline bool slot_is_typed(const struct slot_table *table, const struct slot *slot)
{
    return ELF32_ST_TYPE(slot_symbol(table, slot)->st_info) != STT_NOTYPE;
}

#endif
