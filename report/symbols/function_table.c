#include "symbols/function_table.h"

#include "symbols/binary_private.h"
#include "symbols/unwind_table.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <string.h>

const struct function_symbol *function_table(struct binary *binary, size_t *count)
{
    void **answer = store_answer(binary->store, QUESTION_FUNCTIONS, binary, 0);
    if (!*answer) {
        ARRAY(struct function_symbol) symbols = { 0 };
        for (struct aliases next = symbol_index_above(binary, 0); next.count;
             next = symbol_index_above(binary, next.symbols->address))
            for (size_t i = 0; i < next.count && !next.symbols->stub_target; i++)
                ARRAY_PUSH(symbols, next.symbols[i]);
        *answer = STORE_SORTED(binary->store, symbols, NULL);
    }
    const struct address_list *table = *answer;
    *count = table->count;
    return table->items;
}

/* Start-up files have local symbols with neither a size nor unwind data. Where local symbols were
   kept, no stripped function can lie between one and the next symbol. */
static uint64_t size_up_to_next(struct binary *binary, const struct function_symbol *symbol)
{
    const struct function_symbol *next = symbol_index_above(binary, symbol->address).symbols;
    const struct code_section *section = binary_code_section(binary, symbol->address);
    if (!symbol->local || !next || section != binary_code_section(binary, next->address))
        return 0;
    return next->address - symbol->address;
}

static bool function_or_stub_at(struct binary *binary, uint64_t address,
                                struct function_symbol *function)
{
    const struct function_symbol *symbol = symbol_index_floor(binary, address).symbols;
    if (symbol && address - symbol->address < symbol->size) {
        *function = *symbol;
        return true;
    }
    uint64_t start, size;
    /* On ARM only a symbol says whether the code is Thumb. */
    if (binary->machine != EM_ARM && unwind_table_function_at(binary, address, &start, &size)) {
        /* A signal trampoline's entry starts a byte before its symbol. */
        if (!symbol || symbol->size || symbol->address != start + 1)
            symbol = symbol_index_floor(binary, start).symbols;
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

bool function_at(struct binary *binary, uint64_t address, struct function_symbol *function)
{
    return !binary_is_plt(binary, address) && function_or_stub_at(binary, address, function) &&
           !function->stub_target;
}

bool function_is_stub(struct binary *binary, uint64_t address)
{
    struct function_symbol stub;
    return binary_is_plt(binary, address) ||
           (function_or_stub_at(binary, address, &stub) && stub.stub_target);
}

const struct function_symbol *function_stub_at(struct binary *binary, uint64_t address)
{
    const struct function_symbol *symbol = symbol_index_floor(binary, address).symbols;
    return symbol && symbol->address == address && symbol->stub_target ? symbol : NULL;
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
        size_t count;
        const struct function_symbol *symbols = function_table(binary, &count);
        *index = htab_create(count * 2, hash_name, same_name, NULL);
        store_defer(binary->store, delete_index, *index);
        for (size_t i = 0; i < count; i++) {
            void **slot = htab_find_slot(*index, &symbols[i], INSERT);
            if (!*slot || symbol_visibility(&symbols[i]) > symbol_visibility(*slot))
                *slot = (void *)&symbols[i];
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
    struct aliases aliases = symbol_index_floor(binary, address);
    for (size_t i = 0; i < aliases.count && aliases.symbols->address == address; i++)
        if (strcmp(aliases.symbols[i].name, name) == 0)
            return true;
    return false;
}

const char *function_label(struct binary *binary, const struct function_symbol *function)
{
    if (function->name)
        return function->name;
    binary->lacks_names = binary_is_program(binary) && binary_is_stripped(binary);
    if (binary->lacks_names)
        finder_note_stripped(binary->finder, binary_file_name(binary));
    return store_format(binary->store, "%s+0x%" PRIx64, binary_file_name(binary),
                        function->address);
}

const char *function_label_at(struct binary *binary, uint64_t address)
{
    struct function_symbol function;
    if (!function_at(binary, address, &function))
        function = (struct function_symbol){ .address = address };
    return function_label(binary, &function);
}
