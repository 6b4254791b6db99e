#include "plan/code_pointers.h"

#include "plan/jump_tables.h"
#include "symbols/elf_file.h"

#include <string.h>

struct owned_table {
    struct jump_table table;
    struct routine *owner;
};

void code_pointers_find_tables(struct code_map *map, struct routine *routine,
                               struct owned_tables *tables)
{
    struct jump_tables found = { 0 };
    jump_tables_find(code_map_decode(map, routine), &found);
    ARRAY_EACH (table, found)
        ARRAY_PUSH(*tables, (struct owned_table){ *table, routine });
    ARRAY_FREE(found);
}

static int compare_tables(const void *left, const void *right)
{
    const struct owned_table *a = left, *b = right;
    return (a->table.address > b->table.address) - (a->table.address < b->table.address);
}

static bool read_target(struct binary *binary, const struct jump_table *table, uint64_t at,
                        uint64_t *target)
{
    uint64_t entry, sign = table->is_signed ? (uint64_t)1 << (8 * table->entry_bytes - 1) : 0;
    if (!binary_read(binary, at, table->entry_bytes, &entry))
        return false;
    *target = table->base + (((entry ^ sign) - sign) << table->shift);
    return true;
}

/* The table ends at an entry that leads into another function, or out of the code. */
static void mark_table(struct code_map *map, const struct owned_table *owned, uint64_t end)
{
    const struct jump_table *table = &owned->table;
    uint64_t target;
    for (uint64_t at = table->address; at < end && read_target(map->binary, table, at, &target);
         at += table->entry_bytes) {
        struct routine *owner = owned->owner;
        struct routine *reached =
            routine_holds(owner, target) ? owner : code_map_routine_at(map, target);
        bool own = reached && routine_belongs_to(owner, reached);
        if (reached ? !own && !(reached->facts & FACT_COLD) : target - map->start >= map->size)
            return;
        code_map_mark(map, MARK_REACHED, target);
        if (own && target == reached->code.address)
            reached->facts |= FACT_LOOPS_TO_ENTRY;
    }
}

void code_pointers_mark_tables(struct code_map *map, struct owned_tables *tables)
{
    enum { MAX_TABLE_BYTES = 1 << 20 };
    if (tables->count)
        qsort(tables->items, tables->count, sizeof *tables->items, compare_tables);
    size_t next = 0;
    ARRAY_EACH (owned, *tables) {
        uint64_t end = owned->table.address + MAX_TABLE_BYTES;
        while (next < tables->count && tables->items[next].table.address <= owned->table.address)
            next++;
        if (next < tables->count && tables->items[next].table.address < end)
            end = tables->items[next].table.address;
        mark_table(map, owned, end);
    }
}

/* A position-independent object keeps its pointers in relocations or in writable data. */
static bool may_hold_pointers(const GElf_Shdr *section, const char *name, bool fixed_address)
{
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_flags & SHF_EXECINSTR)
        return false;
    return section->sh_type == SHT_RELA ||
           (section->sh_type == SHT_PROGBITS && !strstr(name, "eh_frame") &&
            (fixed_address || section->sh_flags & SHF_WRITE));
}

void code_pointers_mark_data(struct code_map *map)
{
    Elf *elf = binary_elf(map->binary);
    GElf_Ehdr file;
    GElf_Shdr header;
    const char *name;
    bool fixed_address = gelf_getehdr(elf, &file) && file.e_type == ET_EXEC;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        size_t available;
        const uint8_t *bytes = binary_bytes(map->binary, header.sh_addr, &available);
        if (!may_hold_pointers(&header, name, fixed_address) || header.sh_size > available)
            continue;
        bool relocations = header.sh_type == SHT_RELA;
        size_t stride = relocations ? sizeof(Elf64_Rela) : sizeof(uint64_t);
        size_t offset = relocations ? offsetof(Elf64_Rela, r_addend) : -header.sh_addr % stride;
        for (uint64_t word; offset + sizeof word <= header.sh_size; offset += stride) {
            memcpy(&word, bytes + offset, sizeof word);
            code_map_mark(map, MARK_POINTED, word);
        }
    }
}
