#include "plan/code_map.h"

#include "symbols/elf_file.h"

#include <string.h>

/* No branch spans more, so no object's code does. */
static const uint64_t max_code_span_bytes = INT32_MAX;

/* The gABI puts allocated sections in order of address; one that is not is passed over. */
static void list_sections(struct code_map *map)
{
    GElf_Shdr header;
    const char *name;
    Elf *elf = binary_elf(map->binary);
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(elf, at, &header, &name));) {
        size_t available;
        const uint8_t *bytes = binary_bytes(map->binary, header.sh_addr, &available);
        uint64_t start = map->sections.count ? map->start : header.sh_addr;
        if (!(header.sh_flags & SHF_EXECINSTR) || !bytes || header.sh_size > available ||
            header.sh_addr < start + map->size ||
            header.sh_addr - start + header.sh_size > max_code_span_bytes)
            continue;
        ARRAY_PUSH(map->sections, (struct code_span){ bytes, header.sh_addr, header.sh_size });
        map->start = start;
        map->size = header.sh_addr - start + header.sh_size;
    }
}

/* GCC's and LLVM's, BOLT's, and those of -fbasic-block-sections. In older Rust names, two dots
   stand for "::". */
const char *routine_part_suffix(const char *name)
{
    static const char *const words[] = { "cold", "warm", "eh", "__part" };
    for (const char *dot = name; (dot = strchr(dot, '.')); dot += strspn(dot, ".")) {
        size_t length = strcspn(dot + 1, ".");
        for (size_t i = 0; i < LENGTH_OF(words); i++)
            if (strlen(words[i]) == length && strncmp(dot + 1, words[i], length) == 0)
                return dot;
    }
    return NULL;
}

static struct routine routine_of(const struct code_map *map, const struct function_symbol *symbol)
{
    struct routine routine = { .code = code_map_code_from(map, symbol->address),
                               .isa = isa_for(binary_machine(map->binary), symbol->thumb),
                               .symbols = symbol,
                               .symbol_count = 1,
                               .facts = routine_part_suffix(symbol->name) ? FACT_COLD : 0 };
    struct function_symbol bounds = *symbol;
    if (!symbol->size &&
        (!function_at(map->binary, symbol->address, &bounds) || bounds.address != symbol->address))
        bounds.size = 0;
    if (bounds.size <= routine.code.size)
        routine.code.size = bounds.size;
    else
        routine.code = (struct code_span){ .address = symbol->address };
    return routine;
}

static void add_gap(struct code_map *map, const struct code_span *section, uint64_t start,
                    uint64_t end)
{
    struct code_span code = { section->bytes + (start - section->address), start, end - start };
    ARRAY_PUSH(map->pieces, (struct piece){ .code = code });
}

static void list_pieces(struct code_map *map)
{
    size_t next = 0;
    ARRAY_EACH (section, map->sections) {
        uint64_t done = section->address, end = section->address + section->size;
        for (; next < map->routines.count && map->routines.items[next].code.address < end; next++) {
            struct routine *routine = &map->routines.items[next];
            if (!routine->code.size || routine->facts & FACT_NESTED)
                continue;
            add_gap(map, section, done, routine->code.address);
            routine->piece = map->pieces.count;
            ARRAY_PUSH(map->pieces, (struct piece){ .code = routine->code, .routine = routine });
            done = routine->code.address + routine->code.size;
        }
        add_gap(map, section, done, end);
    }
}

void code_map_init(struct code_map *map, struct binary *binary)
{
    *map = (struct code_map){ .binary = binary, .isa = isa_for(binary_machine(binary), false) };
    list_sections(map);
    for (size_t mark = 0; mark < MARK_COUNT; mark++)
        map->marks[mark] = allocate(map->size / 64 + 1, sizeof(uint64_t));

    size_t count;
    const struct function_symbol *symbols = function_table(binary, &count);
    uint64_t covered_end = 0;
    for (size_t i = 0; i < count; i++) {
        if (i && symbols[i].address == symbols[i - 1].address) {
            map->routines.items[map->routines.count - 1].symbol_count++;
            continue;
        }
        struct routine routine = routine_of(map, &symbols[i]);
        if (routine.code.address < covered_end)
            routine.facts |= FACT_NESTED;
        else
            covered_end = routine.code.address + routine.code.size;
        ARRAY_PUSH(map->routines, routine);
    }
    list_pieces(map);
}

void code_map_free(struct code_map *map)
{
    ARRAY_FREE(map->routines);
    ARRAY_FREE(map->sections);
    ARRAY_FREE(map->pieces);
    ARRAY_FREE(map->decoded);
    for (size_t mark = 0; mark < MARK_COUNT; mark++)
        free(map->marks[mark]);
}

struct routine *code_map_routine_at(const struct code_map *map, uint64_t address)
{
    size_t low = 0, high = map->routines.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->routines.items[middle].code.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    struct routine *routine = low ? &map->routines.items[low - 1] : NULL;
    return routine && routine_holds(routine, address) ? routine : NULL;
}

struct code_span code_map_code_from(const struct code_map *map, uint64_t address)
{
    ARRAY_EACH (section, map->sections) {
        uint64_t offset = address - section->address;
        if (offset < section->size)
            return (struct code_span){ section->bytes + offset, address, section->size - offset };
    }
    return (struct code_span){ .address = address };
}

const struct instructions *code_map_decode(struct code_map *map, const struct routine *routine)
{
    struct instructions *decoded = &map->decoded;
    if (decoded->routine == routine)
        return decoded;
    *decoded = (struct instructions){ routine, decoded->items, 0, decoded->capacity, false };
    for (size_t at = 0; at < routine->code.size;) {
        decoded->items = array_make_room(decoded->items, decoded->count, &decoded->capacity,
                                         sizeof *decoded->items);
        struct instruction *next = &decoded->items[decoded->count];
        if (!routine->isa->decode(&routine->code, at, next))
            decoded->has_undecodable = true;
        else if (!(next->traits & TRAIT_PADDING))
            decoded->count++;
        at += next->length;
    }
    return decoded;
}

bool routine_belongs_to(const struct routine *part, const struct routine *routine)
{
    if (part == routine || !(part->facts & FACT_COLD))
        return part == routine;
    const char *name = part->symbols->name;
    size_t length = routine_part_suffix(name) - name;
    for (uint32_t i = 0; i < routine->symbol_count; i++) {
        const char *whole = routine->symbols[i].name;
        if (strncmp(whole, name, length) == 0 && !whole[length])
            return true;
    }
    return false;
}
