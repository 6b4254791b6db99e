#include "symbols/variables.h"

#include "symbols/elf_file.h"

#include <inttypes.h>

struct variable {
    uint64_t address, size;
    const char *name;
};

struct variables {
    struct variable *items;
    size_t count, capacity;
};

static void collect(void *context, const struct elf_symbol *symbol)
{
    struct variables *variables = context;
    const GElf_Sym *entry = &symbol->entry;
    if (GELF_ST_TYPE(entry->st_info) == STT_OBJECT && entry->st_size &&
        entry->st_shndx != SHN_UNDEF)
        ARRAY_PUSH(*variables, (struct variable){ entry->st_value, entry->st_size, symbol->name });
}

const char *variable_at(struct binary *binary, uint64_t address)
{
    void **answer = store_answer(binary->store, QUESTION_VARIABLES, binary, 0);
    if (!*answer) {
        struct variables variables = { 0 };
        elf_file_visit_symbols(binary_symbol_elf(binary), SHT_SYMTAB, collect, &variables);
        elf_file_visit_symbols(binary_elf(binary), SHT_DYNSYM, collect, &variables);
        *answer = STORE_SORTED(binary->store, variables, compare_addresses);
    }
    const struct variable *found = address_list_floor(*answer, address);
    if (!found || address - found->address >= found->size)
        return NULL;
    const char *name = elf_name_without_version(binary->store, found->name);
    if (address == found->address)
        return name;
    return store_format(binary->store, "%s+0x%" PRIx64, name, address - found->address);
}
