#include "plan/jump_tables.h"

#include "common/aarch64_fields.h"
#include "common/x86_fields.h"

/* Position-independent tables hold distances from the table, or from a label for `&&a - &&b`. */
static void find_in_x86_64(const struct instructions *instructions, struct jump_tables *tables)
{
    enum { SHORTEST_BYTES = 6 }; /* with a displacement of 32 bits */
    const struct code_span *function = &instructions->routine->code;
    uint64_t labels[4];
    size_t label_count = 0, first = tables->count;
    struct x86_fields fields;
    ARRAY_EACH (instruction, *instructions) {
        if (instruction->length < SHORTEST_BYTES ||
            !x86_split(instruction->bytes, instruction->length, &fields))
            continue;
        if (instruction->traits & TRAIT_TAKES_ADDRESS) {
            uint64_t target = instruction->target;
            if (target - function->address >= function->size)
                ARRAY_PUSH(*tables, (struct jump_table){ target, target, 4, 0, true });
            else if (label_count < LENGTH_OF(labels))
                labels[label_count++] = target;
        } else if (fields.indexed && fields.base == NO_REGISTER && fields.scale_bits >= 2) {
            bool pointers = fields.scale_bits == 3;
            uint64_t table = fields.displacement;
            ARRAY_PUSH(*tables, (struct jump_table){ table, pointers ? 0 : table, pointers ? 8 : 4,
                                                     0, true });
        }
    }
    for (size_t i = first, end = tables->count; i < end; i++)
        for (size_t label = 0; label < label_count; label++)
            ARRAY_PUSH(*tables,
                       (struct jump_table){ tables->items[i].address, labels[label], 4, 0, true });
}

/* Compilers write: adrp and add for the table, a load from it, adr for a label, add, br. */
static void find_in_aarch64(const struct code_span *function, struct jump_tables *tables)
{
    uint64_t addresses[32] = { 0 }, label = 0;
    uint32_t known = 0; /* a bit for each register that was given an address */
    struct jump_table table = { 0 };
    for (size_t at = 0; at + WORD_BYTES <= function->size; at += WORD_BYTES) {
        uint32_t word = word_at(function->bytes + at);
        uint64_t source = addresses[bit_field(word, RN, 5)];
        bool has_source = bit_field(known, bit_field(word, RN, 5), 1);
        if (is_adr(word) || is_adrp(word)) {
            addresses[bit_field(word, RD, 5)] = adr_target(word, function->address + at);
            known |= 1u << bit_field(word, RD, 5);
            label = is_adr(word) ? addresses[bit_field(word, RD, 5)] : label;
        } else if ((word & 0xffc00000) == 0x91000000 && has_source) {
            addresses[bit_field(word, RD, 5)] = source + bit_field(word, 10, 12);
            known |= 1u << bit_field(word, RD, 5);
        } else if (is_register_offset(word) && has_source) {
            table.address = source;
            table.entry_bytes = 1 << bit_field(word, 30, 2);
            table.is_signed = bit_field(word, 23, 1);
        } else if ((word & 0xff000000) == 0x8b000000) {
            table.shift = bit_field(word, 10, 2);
            table.is_signed |= bit_field(word, 21, 1) && bit_field(word, 15, 1);
        } else if ((word & 0xfffffc1f) == 0xd61f0000 && table.address) {
            table.base = label ? label : table.address;
            ARRAY_PUSH(*tables, table);
            table = (struct jump_table){ 0 };
        }
    }
}

void jump_tables_find(const struct instructions *instructions, struct jump_tables *tables)
{
    if (instructions->routine->isa == &isa_x86_64)
        find_in_x86_64(instructions, tables);
    else
        find_in_aarch64(&instructions->routine->code, tables);
}
