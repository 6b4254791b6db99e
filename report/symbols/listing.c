#include "symbols/listing.h"

#include "symbols/code_walk.h"
#include "symbols/imports.h"

#include <capstone.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct disassembler {
    csh handle;
    cs_insn *instruction; /* NULL if Capstone was built without the architecture */
};

static void close_disassembler(void *resource)
{
    struct disassembler *disassembler = resource;
    cs_free(disassembler->instruction, 1);
    cs_close(&disassembler->handle);
}

static struct disassembler *disassembler_for(struct store *store, enum instruction_set set,
                                             enum assembly_syntax syntax)
{
    static const struct {
        cs_arch architecture;
        cs_mode mode;
    } targets[] = {
        [SET_X86_64] = { CS_ARCH_X86, CS_MODE_64 },
        [SET_AARCH64] = { CS_ARCH_ARM64, CS_MODE_ARM },
        [SET_ARM] = { CS_ARCH_ARM, CS_MODE_ARM },
        [SET_THUMB] = { CS_ARCH_ARM, CS_MODE_THUMB },
    };
    void **answer = store_answer(store, QUESTION_DISASSEMBLER, &targets[set], syntax);
    if (*answer)
        return *answer;
    struct disassembler *disassembler = *answer = store_alloc(store, sizeof *disassembler);
    if (cs_open(targets[set].architecture, targets[set].mode, &disassembler->handle) == CS_ERR_OK) {
        if (syntax == SYNTAX_ATT)
            cs_option(disassembler->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
        disassembler->instruction = cs_malloc(disassembler->handle);
        store_defer(store, close_disassembler, disassembler);
    }
    return disassembler;
}

/* NULL unless Capstone agrees on the length: where it does not, it has misread a prefix. */
static const char *disassemble(struct store *store, const struct listing_row *row,
                               enum instruction_set set, enum assembly_syntax syntax)
{
    struct disassembler *disassembler = disassembler_for(store, set, syntax);
    cs_insn *instruction = disassembler->instruction;
    const uint8_t *code = row->bytes;
    size_t left = row->size;
    uint64_t address = row->address;
    if (!instruction ||
        !cs_disasm_iter(disassembler->handle, &code, &left, &address, instruction) || left != 0)
        return NULL;
    if (!*instruction->op_str)
        return store_intern(store, instruction->mnemonic);
    return store_format(store, "%-7s %s", instruction->mnemonic, instruction->op_str);
}

static const char *data_text(struct binary *binary, const struct listing_row *row)
{
    uint64_t value = 0;
    if (row->size != 3 && binary_read(binary, row->address, row->size, &value))
        return store_format(binary->store, "%-7s 0x%0*" PRIx64,
                            row->size == 4   ? ".word"
                            : row->size == 2 ? ".short"
                                             : ".byte",
                            2 * (int)row->size, value);
    return store_format(binary->store, ".byte   0x%02x, 0x%02x, 0x%02x", row->bytes[0],
                        row->bytes[1], row->bytes[2]);
}

/* As an assembler would take it. */
static const char *unknown_text(struct binary *binary, const struct listing_row *row,
                                enum instruction_set set)
{
    char bytes[sizeof ", 0x00" * UINT8_MAX], *end = bytes;
    uint64_t word = 0;
    if (set == SET_X86_64) {
        for (unsigned i = 0; i < row->size; i++)
            end += sprintf(end, "%s0x%02x", i ? ", " : "", row->bytes[i]);
        return store_format(binary->store, ".byte   %s", bytes);
    }
    binary_read(binary, row->address, row->size, &word);
    if (set == SET_THUMB && row->size == 4)
        word = (uint32_t)(word << 16 | word >> 16);
    return store_format(binary->store, ".inst   0x%0*" PRIx64, 2 * (int)row->size, word);
}

struct builder {
    struct binary *binary;
    struct function_symbol function;
    ARRAY(struct listing_row) rows;
};

static void name_target(const struct builder *builder, const struct branch *branch,
                        struct listing_row *row)
{
    struct binary *binary = builder->binary;
    bool stays = branch->target - builder->function.address < builder->function.size;
    if (stays && branch->kind == BRANCH_JUMP)
        return;
    const struct import *import = import_of_branch(binary, branch);
    uint64_t target = import ? import->own_target : branch->target;
    row->target_imported = import && (import->name || import->ifunc);
    if (import && import->name) {
        row->target_name = import->name;
    } else if (target) {
        const struct function_symbol *stub = function_stub_at(binary, target);
        row->target_name = stub ? stub->name : function_label_at(binary, target);
    }
}

static void add_row(void *context, const struct code_step *step)
{
    struct builder *builder = context;
    struct binary *binary = builder->binary;
    const struct branch *branch = &step->branch;
    size_t available;
    struct listing_row row = { .address = branch->address,
                               .bytes = binary_bytes(binary, branch->address, &available),
                               .size = branch->size,
                               .target = branch->target,
                               .location = location_at(binary, branch->address) };
    const char *text = step->is_data ? data_text(binary, &row)
                                     : disassemble(binary->store, &row, step->set, SYNTAX_INTEL);
    if (branch->kind != BRANCH_NONE) {
        row.kind = branch->kind == BRANCH_CALL ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
        name_target(builder, branch, &row);
    } else {
        row.kind = step->is_data ? INSTRUCTION_DATA
                   : text        ? INSTRUCTION_OTHER
                                 : INSTRUCTION_UNKNOWN;
    }
    row.text[SYNTAX_INTEL] = text ? text : unknown_text(binary, &row, step->set);
    if (text && !step->is_data && step->set == SET_X86_64)
        row.text[SYNTAX_ATT] = disassemble(binary->store, &row, step->set, SYNTAX_ATT);
    if (!row.text[SYNTAX_ATT])
        row.text[SYNTAX_ATT] = row.text[SYNTAX_INTEL];
    ARRAY_PUSH(builder->rows, row);
}

bool listing_is_possible(struct binary *binary, const struct function_symbol *function)
{
    return instruction_set_of(binary, function->thumb) != SET_NONE &&
           binary_segment(binary, function->address);
}

const struct listing *listing_at(struct binary *binary, uint64_t address)
{
    struct builder builder = { .binary = binary };
    if (!function_at(binary, address, &builder.function) ||
        !listing_is_possible(binary, &builder.function))
        return NULL;
    void **answer = store_answer(binary->store, QUESTION_LISTING, binary, builder.function.address);
    if (*answer)
        return *answer;
    code_walk(binary, &builder.function, LISTING_MAX_BYTES, add_row, &builder);
    store_defer(binary->store, free, builder.rows.items);
    struct listing *listing = *answer = store_alloc(binary->store, sizeof *listing);
    *listing = (struct listing){ function_label(binary, &builder.function), builder.rows.items,
                                 builder.rows.count };
    return listing;
}

struct opcode_text listing_opcodes(const struct listing_row *row)
{
    struct opcode_text opcodes = { "" };
    char *end = opcodes.text;
    for (unsigned i = 0; i < row->size && 3 * (i + 1) <= sizeof opcodes.text; i++)
        end += sprintf(end, "%s%02x", i ? " " : "", row->bytes[i]);
    return opcodes;
}
