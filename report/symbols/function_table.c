#include "symbols/function_table.h"

#include "symbols/binary_private.h"
#include "symbols/elf_file.h"
#include "symbols/unwind_table.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <string.h>

struct collector {
    struct binary *binary;
    ARRAY(struct function_symbol) symbols;
    bool dynamic;
};

static void collect_symbol(void *context, const struct elf_symbol *found)
{
    const GElf_Sym *symbol = &found->entry;
    const char *name = found->name;
    struct collector *collector = context;
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (!found->in_code || (type != STT_FUNC && type != STT_GNU_IFUNC))
        return;
    const char *version = strchr(name, '@');
    if (version)
        name = store_format(collector->binary->store, "%.*s", (int)(version - name), name);
    bool thumb = collector->binary->machine == EM_ARM && symbol->st_value & 1;
    struct function_symbol function = { .address = symbol->st_value - thumb,
                                        .size = symbol->st_size,
                                        .name = name,
                                        .thumb = thumb,
                                        .exported = collector->dynamic,
                                        .superseded = found->superseded,
                                        .ifunc = type == STT_GNU_IFUNC,
                                        .local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL };
    ARRAY_PUSH(collector->symbols, function);
}

static int visibility(const struct function_symbol *symbol)
{
    return symbol->exported + (symbol->exported && !symbol->superseded);
}

/* Of aliases, the public name is the one that people know: free, not cfree or __libc_free. */
static int compare_symbols(const void *left, const void *right)
{
    const struct function_symbol *a = left, *b = right;
    int order = compare_addresses(a, b);
    if (!order)
        order = (a->size == 0) - (b->size == 0);
    if (!order)
        order = visibility(b) - visibility(a);
    if (!order)
        order = (int)strspn(a->name, "_") - (int)strspn(b->name, "_");
    if (!order)
        order = a->local - b->local;
    if (!order)
        order = (int)strlen(a->name) - (int)strlen(b->name);
    return order ? order : strcmp(a->name, b->name);
}

/* An exported function is in both symbol tables. */
static void drop_repeats(struct address_list *table)
{
    enum { MAX_ALIASES_COMPARED = 64 };
    struct function_symbol *symbols = table->items;
    size_t kept = 0, first_alias = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (symbols[i].address != symbols[first_alias].address)
            first_alias = kept;
        bool repeated = false;
        for (size_t k = first_alias; k < kept && k < first_alias + MAX_ALIASES_COMPARED; k++)
            repeated = repeated || strcmp(symbols[k].name, symbols[i].name) == 0;
        if (!repeated)
            symbols[kept++] = symbols[i];
    }
    table->count = kept;
}

static const struct address_list *symbols_of(struct binary *binary)
{
    void **answer = store_answer(binary->store, QUESTION_FUNCTIONS, binary, 0);
    if (*answer)
        return *answer;
    struct collector collector = { .binary = binary };
    elf_file_visit_symbols(binary_symbol_elf(binary), SHT_SYMTAB, collect_symbol, &collector);
    collector.dynamic = true;
    elf_file_visit_symbols(binary->elf, SHT_DYNSYM, collect_symbol, &collector);
    *answer = STORE_SORTED(binary->store, collector.symbols, compare_symbols);
    drop_repeats(*answer);
    return *answer;
}

const struct function_symbol *function_table(struct binary *binary, size_t *count)
{
    const struct address_list *table = symbols_of(binary);
    *count = table->count;
    return table->items;
}

/* The first alias of the nearest symbol at or below `address`. */
static const struct function_symbol *symbol_below(const struct address_list *table,
                                                  uint64_t address)
{
    const struct function_symbol *last = address_list_floor(table, address);
    if (!last)
        return NULL;
    const struct function_symbol *before =
        last->address ? address_list_floor(table, last->address - 1) : NULL;
    return before ? before + 1 : table->items;
}

/* Start-up files have local symbols with neither a size nor unwind data. Where local symbols were
   kept, no stripped function can lie between one and the next symbol. */
static uint64_t size_up_to_next(struct binary *binary, const struct function_symbol *symbol)
{
    const struct address_list *table = symbols_of(binary);
    const struct function_symbol *end = (struct function_symbol *)table->items + table->count;
    const struct function_symbol *next = address_list_floor(table, symbol->address);
    if (!symbol->local || ++next == end)
        return 0;
    GElf_Shdr header;
    const char *name;
    for (Elf_Scn *at = NULL; (at = elf_file_next_section(binary->elf, at, &header, &name));)
        if (header.sh_flags & SHF_EXECINSTR && symbol->address - header.sh_addr < header.sh_size)
            return next->address - header.sh_addr < header.sh_size ? next->address - symbol->address
                                                                   : 0;
    return 0;
}

bool function_at(struct binary *binary, uint64_t address, struct function_symbol *function)
{
    const struct address_list *table = symbols_of(binary);
    const struct function_symbol *symbol = symbol_below(table, address);
    if (symbol && address - symbol->address < symbol->size) {
        *function = *symbol;
        return true;
    }
    uint64_t start, size;
    /* On ARM only a symbol says whether the code is Thumb. */
    if (binary->machine != EM_ARM && unwind_table_function_at(binary, address, &start, &size)) {
        /* A signal trampoline's entry starts a byte before its symbol. */
        if (!symbol || symbol->size || symbol->address != start + 1)
            symbol = symbol_below(table, start);
        bool named = symbol && symbol->address >= start;
        *function = named ? *symbol : (struct function_symbol){ .address = start };
        function->size = start + size - function->address;
        return true;
    }
    if (!symbol || symbol->size)
        return false;
    *function = *symbol;
    function->size = size_up_to_next(binary, symbol);
    return address - function->address < function->size;
}

static hashval_t hash_name(const void *symbol)
{
    return htab_hash_string(((const struct function_symbol *)symbol)->name);
}

static int same_name(const void *left, const void *right)
{
    const struct function_symbol *a = left, *b = right;
    return strcmp(a->name, b->name) == 0;
}

static void delete_index(void *index)
{
    htab_delete(index);
}

const struct function_symbol *function_named(struct binary *binary, const char *name)
{
    void **index = store_answer(binary->store, QUESTION_FUNCTIONS_BY_NAME, binary, 0);
    if (!*index) {
        const struct address_list *table = symbols_of(binary);
        *index = htab_create(table->count * 2, hash_name, same_name, NULL);
        store_defer(binary->store, delete_index, *index);
        for (size_t i = 0; i < table->count; i++) {
            struct function_symbol *symbol = (struct function_symbol *)table->items + i;
            void **slot = htab_find_slot(*index, symbol, INSERT);
            if (!*slot || visibility(symbol) > visibility(*slot))
                *slot = symbol;
        }
    }
    return htab_find(*index, &(struct function_symbol){ .name = name });
}

uint64_t function_that_ran(struct binary *binary, const char *name, uint64_t recorded_address)
{
    if (recorded_address)
        return recorded_address - (binary_machine(binary) == EM_ARM && recorded_address & 1);
    const struct function_symbol *symbol = function_named(binary, name);
    return symbol && !symbol->ifunc ? symbol->address : 0;
}

bool function_has_name(struct binary *binary, uint64_t address, const char *name)
{
    const struct address_list *table = symbols_of(binary);
    const struct function_symbol *alias = symbol_below(table, address);
    if (!alias)
        return false;
    const struct function_symbol *end = (struct function_symbol *)table->items + table->count;
    for (; alias < end && alias->address == address; alias++)
        if (strcmp(alias->name, name) == 0)
            return true;
    return false;
}

const char *function_label(struct binary *binary, const struct function_symbol *function)
{
    if (function->name)
        return function->name;
    return store_format(binary->store, "%s+0x%" PRIx64, binary_file_name(binary),
                        function->address);
}
