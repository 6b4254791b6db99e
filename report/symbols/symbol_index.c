#include "symbols/symbol_index.h"

#include "symbols/elf_file.h"
#include "symbols/stub_name.h"

#include <string.h>

enum { LEAST_BUCKET_BITS = 12 };

/* Symbols are numbered through both tables. The first of an ELF table is null, so 0 means none. */
struct symbol_index {
    struct elf_symbols full, dynamic;
    uint64_t start, size; /* of all the code */
    unsigned bucket_bits;
    size_t bucket_count;
    uint32_t *first_in_bucket, *next_in_bucket;
    const struct address_list **sorted; /* for each bucket; NULL until it is needed */
};

static void deal(struct symbol_index *index, const struct elf_symbols *table, uint32_t first_number)
{
    GElf_Sym symbol;
    for (uint32_t i = 1; i < table->count && gelf_getsym(table->entries, (int)i, &symbol); i++) {
        unsigned type = GELF_ST_TYPE(symbol.st_info);
        uint64_t offset = symbol.st_value - index->start;
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || offset >= index->size)
            continue;
        uint32_t *first = &index->first_in_bucket[offset >> index->bucket_bits];
        index->next_in_bucket[first_number + i] = *first;
        *first = first_number + i;
    }
}

static struct symbol_index *index_of(struct binary *binary)
{
    if (binary->symbol_index)
        return binary->symbol_index;
    struct store *store = binary->store;
    struct symbol_index *index = binary->symbol_index = store_alloc(store, sizeof *index);
    index->full = elf_file_symbols(binary_symbol_elf(binary), SHT_SYMTAB);
    index->dynamic = elf_file_symbols(binary->elf, SHT_DYNSYM);
    const struct address_list *list = binary_code_sections(binary);
    const struct code_section *sections = list->items;
    if (!list->count)
        return index;
    /* An even start keeps an address in one bucket with its Thumb bit and without. */
    index->start = sections[0].address & ~(uint64_t)1;
    index->size = sections[list->count - 1].address + sections[list->count - 1].size - index->start;
    size_t count = (size_t)index->full.count + index->dynamic.count;
    index->bucket_bits = LEAST_BUCKET_BITS;
    while (index->bucket_bits < 63 && index->size >> index->bucket_bits > count)
        index->bucket_bits++;
    index->bucket_count = (index->size >> index->bucket_bits) + 1;
    index->first_in_bucket = store_alloc(store, index->bucket_count * sizeof(uint32_t));
    index->sorted = store_alloc(store, index->bucket_count * sizeof(struct address_list *));
    index->next_in_bucket = store_alloc(store, count * sizeof(uint32_t));
    deal(index, &index->full, 0);
    deal(index, &index->dynamic, index->full.count);
    return index;
}

static bool read_function(struct binary *binary, uint32_t number, struct function_symbol *function)
{
    const struct symbol_index *index = binary->symbol_index;
    bool dynamic = number >= index->full.count;
    struct elf_symbol symbol;
    if (!elf_symbols_read(dynamic ? &index->dynamic : &index->full,
                          dynamic ? number - index->full.count : number, &symbol) ||
        !symbol.in_code || binary_is_plt(binary, symbol.entry.st_value))
        return false;
    const char *stub_target =
        dynamic ? NULL : stub_name_target(binary->store, binary->machine, symbol.name);
    bool thumb = binary->machine == EM_ARM && symbol.entry.st_value & 1;
    *function = (struct function_symbol){
        .address = symbol.entry.st_value - thumb,
        .size = symbol.entry.st_size,
        .name = stub_target ? symbol.name : elf_name_without_version(binary->store, symbol.name),
        .stub_target = stub_target ? elf_name_without_version(binary->store, stub_target) : NULL,
        .thumb = thumb,
        .exported = dynamic,
        .superseded = symbol.superseded,
        .ifunc = GELF_ST_TYPE(symbol.entry.st_info) == STT_GNU_IFUNC,
        .local = GELF_ST_BIND(symbol.entry.st_info) == STB_LOCAL,
    };
    return true;
}

/* Of aliases, the public name is the one that people know: free, not cfree or __libc_free. */
static int compare_symbols(const void *left, const void *right)
{
    const struct function_symbol *a = left, *b = right;
    int order = compare_addresses(a, b);
    if (!order)
        order = (a->size == 0) - (b->size == 0);
    if (!order)
        order = symbol_visibility(b) - symbol_visibility(a);
    if (!order)
        order = (int)strspn(a->name, "_") - (int)strspn(b->name, "_");
    if (!order)
        order = a->local - b->local;
    if (!order)
        order = (int)strlen(a->name) - (int)strlen(b->name);
    return order ? order : strcmp(a->name, b->name);
}

/* An exported function is in both symbol tables. */
static void drop_repeats(struct address_list *list)
{
    enum { MAX_ALIASES_COMPARED = 64 };
    struct function_symbol *symbols = list->items;
    size_t kept = 0, first_alias = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (symbols[i].address != symbols[first_alias].address)
            first_alias = kept;
        bool repeated = false;
        for (size_t k = first_alias; k < kept && k < first_alias + MAX_ALIASES_COMPARED; k++)
            repeated = repeated || strcmp(symbols[k].name, symbols[i].name) == 0;
        if (!repeated)
            symbols[kept++] = symbols[i];
    }
    list->count = kept;
}

static const struct address_list *sorted_bucket(struct binary *binary, size_t bucket)
{
    static const struct address_list empty;
    const struct symbol_index *index = binary->symbol_index;
    if (!index->first_in_bucket[bucket])
        return &empty;
    if (index->sorted[bucket])
        return index->sorted[bucket];
    ARRAY(struct function_symbol) symbols = { 0 };
    struct function_symbol symbol;
    for (uint32_t at = index->first_in_bucket[bucket]; at; at = index->next_in_bucket[at])
        if (read_function(binary, at, &symbol))
            ARRAY_PUSH(symbols, symbol);
    struct address_list *list = STORE_SORTED(binary->store, symbols, compare_symbols);
    drop_repeats(list);
    return index->sorted[bucket] = list;
}

static size_t bucket_of(const struct symbol_index *index, uint64_t address)
{
    uint64_t bucket = address < index->start ? 0 : (address - index->start) >> index->bucket_bits;
    return bucket < index->bucket_count ? bucket : index->bucket_count - 1;
}

static struct aliases aliases_at(const struct address_list *list, uint64_t address)
{
    size_t first = address ? address_list_count_to(list, address - 1) : 0;
    return (struct aliases){ (struct function_symbol *)list->items + first,
                             address_list_count_to(list, address) - first };
}

struct aliases symbol_index_floor(struct binary *binary, uint64_t address)
{
    const struct symbol_index *index = index_of(binary);
    for (size_t bucket = bucket_of(index, address) + 1; bucket-- > 0;) {
        const struct address_list *list = sorted_bucket(binary, bucket);
        const struct function_symbol *last = address_list_floor(list, address);
        if (last)
            return aliases_at(list, last->address);
    }
    return (struct aliases){ 0 };
}

struct aliases symbol_index_above(struct binary *binary, uint64_t address)
{
    const struct symbol_index *index = index_of(binary);
    for (size_t bucket = bucket_of(index, address); bucket < index->bucket_count; bucket++) {
        const struct address_list *list = sorted_bucket(binary, bucket);
        size_t next = address_list_count_to(list, address);
        if (next < list->count)
            return aliases_at(list, ((struct function_symbol *)list->items)[next].address);
    }
    return (struct aliases){ 0 };
}
