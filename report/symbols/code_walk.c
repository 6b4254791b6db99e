#include "symbols/code_walk.h"

#include "symbols/elf_file.h"

#include <string.h>

enum { MAX_SEARCHED_BYTES = 64 << 20, WORD_BYTES = 4 };

/* $a, $t, $x or $d: what the bytes are from here on. */
struct mapping_symbol {
    uint64_t address;
    char letter;
};

struct mapping_symbols {
    ARRAY(struct mapping_symbol) list;
};

static void collect_mapping_symbol(void *context, const struct elf_symbol *symbol)
{
    const char *name = symbol->name;
    struct mapping_symbols *symbols = context;
    if (symbol->in_code && name[0] == '$' && name[1] && strchr("atxd", name[1]) &&
        (!name[2] || name[2] == '.') && GELF_ST_TYPE(symbol->entry.st_info) == STT_NOTYPE)
        ARRAY_PUSH(symbols->list, (struct mapping_symbol){ symbol->entry.st_value, name[1] });
}

static const struct address_list *mapping_symbols_of(struct binary *binary)
{
    void **answer = store_answer(binary->store, QUESTION_MAPPING_SYMBOLS, binary, 0);
    if (*answer)
        return *answer;
    struct mapping_symbols symbols = { 0 };
    if (binary->machine != EM_X86_64)
        elf_file_visit_symbols(binary_symbol_elf(binary), SHT_SYMTAB, collect_mapping_symbol,
                               &symbols);
    return *answer = STORE_SORTED(binary->store, symbols.list, compare_addresses);
}

struct walk {
    struct binary *binary;
    uint64_t start;
    size_t size;
    bool *is_data; /* for each byte; only for ARM code with no mapping symbols */
};

static void mark_data(struct walk *walk, uint64_t address, uint64_t bytes)
{
    for (uint64_t at = address - walk->start; at < walk->size && bytes > 0; at++, bytes--)
        walk->is_data[at] = true;
}

/* A tbb or tbh table ends where its nearest target begins. */
static void mark_branch_table(struct walk *walk, uint64_t table, size_t entry_bytes)
{
    uint64_t end = walk->start + walk->size, at = table, halfwords;
    for (; at < end && binary_read(walk->binary, at, entry_bytes, &halfwords); at += entry_bytes)
        if (table + 2 * halfwords > at && table + 2 * halfwords < end)
            end = table + 2 * halfwords;
    mark_data(walk, table, end - table);
}

/* What an instruction loads relative to itself is a literal. */
static void mark_thumb_data(struct walk *walk, uint64_t address, uint32_t first, uint32_t second)
{
    uint64_t pc = address + 4 - address % 4;
    if ((first & 0xf800) == 0x4800) /* ldr */
        mark_data(walk, pc + bit_field(first, 0, 8) * 4, WORD_BYTES);
    else if (first == 0xf8df) /* ldr.w */
        mark_data(walk, pc + bit_field(second, 0, 12), WORD_BYTES);
    else if ((first & 0xffbf) == 0xed9f) /* vldr */
        mark_data(walk, pc + bit_field(second, 0, 8) * 4, WORD_BYTES << bit_field(second, 8, 1));
    else if ((first & 0xf800) == 0xa000 && (second & 0xfff0) == 0xe9d0) /* adr, then ldrd */
        mark_data(walk, pc + bit_field(first, 0, 8) * 4, 2 * WORD_BYTES);
    else if (first == 0xe8df && (second & 0xffe0) == 0xf000) /* tbb, tbh */
        mark_branch_table(walk, address + 4, 1 + bit_field(second, 4, 1));
}

static void mark_arm_data(struct walk *walk, uint64_t address, uint32_t word)
{
    uint64_t pc = address + 8;
    if ((word & 0x0fff0000) == 0x059f0000) /* ldr */
        mark_data(walk, pc + bit_field(word, 0, 12), WORD_BYTES);
    else if ((word & 0x0fbf0e00) == 0x0d9f0a00) /* vldr */
        mark_data(walk, pc + bit_field(word, 0, 8) * 4, WORD_BYTES << bit_field(word, 8, 1));
}

static void mark_data_used_by(struct walk *walk, const struct code_step *step)
{
    uint64_t address = step->branch.address, word;
    if (!binary_read(walk->binary, address, WORD_BYTES, &word))
        return;
    if (step->set == SET_THUMB)
        mark_thumb_data(walk, address, bit_field(word, 0, 16), bit_field(word, 16, 16));
    else
        mark_arm_data(walk, address, word);
}

static bool is_data_at(const struct walk *walk, uint64_t address, enum instruction_set *set)
{
    if (walk->is_data)
        return walk->is_data[address - walk->start];
    const struct mapping_symbol *symbol =
        *set == SET_X86_64 ? NULL : address_list_floor(mapping_symbols_of(walk->binary), address);
    if (!symbol || symbol->address < walk->start)
        return false;
    if (symbol->letter == 'a' || symbol->letter == 't')
        *set = instruction_set_of(walk->binary, symbol->letter == 't');
    return symbol->letter == 'd';
}

static struct code_step step_at(const struct walk *walk, uint64_t address, enum instruction_set set)
{
    struct code_step step = { .set = set };
    uint64_t left = walk->start + walk->size - address;
    step.is_data = is_data_at(walk, address, &step.set);
    if (!step.is_data && branch_decode(walk->binary, step.set, address, &step.branch) &&
        step.branch.size <= left)
        return step;
    step.branch = (struct branch){ .address = address, .size = 1 };
    while (step.is_data && step.branch.size < left && (address + step.branch.size) % WORD_BYTES &&
           is_data_at(walk, address + step.branch.size, &set))
        step.branch.size++;
    step.is_data = true;
    return step;
}

void code_walk(struct binary *binary, const struct function_symbol *function, size_t max_bytes,
               void (*visit)(void *context, const struct code_step *step), void *context)
{
    struct walk walk = { .binary = binary, .start = function->address };
    enum instruction_set set = instruction_set_of(binary, function->thumb);
    if (set == SET_NONE || !binary_bytes(binary, walk.start, &walk.size))
        return;
    if (walk.size > function->size)
        walk.size = function->size;
    if (walk.size > max_bytes)
        walk.size = max_bytes;
    if (binary->machine == EM_ARM && mapping_symbols_of(binary)->count == 0)
        walk.is_data = allocate(walk.size, sizeof *walk.is_data);
    for (size_t at = 0; at < walk.size;) {
        struct code_step step = step_at(&walk, walk.start + at, set);
        if (walk.is_data && !step.is_data)
            mark_data_used_by(&walk, &step);
        visit(context, &step);
        at += step.branch.size;
    }
    free(walk.is_data);
}

struct branches {
    ARRAY(struct branch) list;
};

static void collect_branch(void *context, const struct code_step *step)
{
    struct branches *branches = context;
    if (step->branch.kind != BRANCH_NONE || step->branch.loaded)
        ARRAY_PUSH(branches->list, step->branch);
}

const struct address_list *code_branches(struct binary *binary,
                                         const struct function_symbol *function)
{
    void **answer = store_answer(binary->store, QUESTION_BRANCHES, binary, function->address);
    if (!*answer) {
        struct branches branches = { 0 };
        code_walk(binary, function, MAX_SEARCHED_BYTES, collect_branch, &branches);
        *answer = STORE_SORTED(binary->store, branches.list, compare_addresses);
    }
    return *answer;
}
