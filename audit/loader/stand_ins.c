#include "loader/stand_ins.h"

#include "loader/slots.h"
#include "record/engine.h"

struct stand_in {
    struct trie_node node; /* by the stub's address */
    uintptr_t choice;
};

static struct trie_node *stand_ins;

uintptr_t stand_ins_original(uintptr_t address)
{
    const struct stand_in *stand_in = trie_find(&stand_ins, NULL, address);

    return stand_in ? stand_in->choice : address;
}

/* Without addends, the loader has overwritten which IFUNC a slot was for. */
static bool is_own_slot(const struct object *definer, const ElfW(Rel) * relocation,
                        const ElfW(Sym) * symbol, uintptr_t choice)
{
    if (RELOCATION_TYPE(relocation) != ARCH_RELOCATION_CHOICE)
        return false;
    if (MAXIMUM(definer->data_relocations.stride, definer->slot_relocations.stride) ==
        sizeof(ElfW(Rela)))
        return (uintptr_t)((const ElfW(Rela) *)relocation)->r_addend == symbol->st_value;
    return slot_read(slot_of(definer, relocation)) == choice;
}

uintptr_t stand_ins_own_choice(const struct object *definer, const ElfW(Sym) * symbol)
{
    const struct relocations tables[] = { definer->slot_relocations, definer->data_relocations };

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        FOR_EACH_RELOCATION (relocation, tables[i])
            if (is_own_slot(definer, relocation, symbol, 0))
                return slot_read(slot_of(definer, relocation));
    return 0;
}

static void replace_copies(const struct object *object, const uintptr_t *slot, uintptr_t stub)
{
    const struct object *program = object_program();

    FOR_EACH_RELOCATION (relocation, program->data_relocations) {
        if (RELOCATION_TYPE(relocation) != ARCH_RELOCATION_COPY)
            continue;
        const char *name =
            program->strings + program->symbols[RELOCATION_SYMBOL(relocation)].st_name;
        FOR_EACH_SYMBOL (variable, object, name, object_name_hash(name)) {
            uintptr_t offset = (uintptr_t)slot - object->image.bias - variable->st_value;
            uintptr_t *copy = (uintptr_t *)((char *)slot_of(program, relocation) + offset);
            if (offset < variable->st_size && slot_read(copy) == slot_read(slot))
                slot_write(program, copy, stub);
        }
    }
}

bool stand_ins_replace(const struct object *object, uintptr_t *slot, uintptr_t stub)
{
    if (!object->is_program && !object_program()->is_ready)
        replace_copies(object, slot, stub);
    return slot_write(object, slot, stub);
}

uintptr_t stand_ins_stub(struct object *definer, const ElfW(Sym) * symbol, uintptr_t choice)
{
    const struct relocations tables[] = { definer->slot_relocations, definer->data_relocations };
    bool is_ifunc = SYMBOL_TYPE(symbol) == STT_GNU_IFUNC;
    /* Each name of an IFUNC gets a binding, under an address that no function has. */
    uintptr_t key = is_ifunc ? ~(uintptr_t)(symbol - definer->symbols) : symbol->st_value;
    struct binding *binding = binding_find_entry(definer, key);

    if (binding && binding->stand_in)
        return binding->address == choice ? binding->stand_in : 0;
    if (is_ifunc) {
        const char *name = definer->strings + symbol->st_name;
        if (binding || !(binding = binding_for_entry(definer, key, name, REC_FUNCTION_AT_ENTRY)))
            return 0;
        binding->callee.patched_entry = 0;
    }
    if (!binding)
        return 0;
    binding->address = binding->callee.target = choice;
    binding->callee.moved = 0;
    uintptr_t stub = engine->stub_for(binding);
    struct stand_in *stand_in = stub ? trie_intern(&stand_ins, NULL, stub, sizeof *stand_in) : NULL;
    if (!stand_in)
        return 0;
    stand_in->choice = choice;
    binding->stand_in = stub;
    binding_conclude_entry(binding, binding->refusal);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        FOR_EACH_RELOCATION (relocation, tables[i])
            if (is_own_slot(definer, relocation, symbol, choice) &&
                slot_read(slot_of(definer, relocation)) == choice)
                slot_write(definer, slot_of(definer, relocation), stub);
    return stub;
}
