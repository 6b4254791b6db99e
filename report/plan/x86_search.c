#include "plan/x86_search.h"

#include "common/x86_length.h"

#include <string.h>

enum {
    BLOCK_BYTES = 64,        /* a bit for each in a mask */
    LOOK_AHEAD_BYTES = 5,    /* a second byte of opcode, and a displacement */
    SHORT_REACH_BYTES = 130, /* from a short branch's opcode */
    MAX_IMMEDIATE_BYTES = 4,
};

typedef uint8_t lanes __attribute__((vector_size(16)));

struct block {
    const struct code_map *map;
    const uint8_t *bytes;
    uint64_t address;
    size_t at, size;
    struct x86_suspects *suspects;
};

static lanes lanes_at(const uint8_t *bytes)
{
    lanes loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* One bit for each lane of a comparison. */
static uint64_t bits_of(lanes truths)
{
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))truths);
#else
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof truths; i++)
        bits |= (uint64_t)(truths[i] & 1) << i;
    return bits;
#endif
}

/* Each bit of `mask` is an offset that has a displacement `lead_bytes` further on. */
static inline void try_fields(const struct block *block, uint64_t mask, unsigned lead_bytes,
                              unsigned field_bytes, enum suspect_kind kind)
{
    for (; mask; mask &= mask - 1) {
        size_t at = __builtin_ctzll(mask) + lead_bytes;
        const uint8_t *field = block->bytes + at;
        uint64_t target = block->address + at + field_bytes +
                          (field_bytes == 1 ? (int8_t)*field : (int32_t)word_at(field));
        /* An operand counts from the instruction's end, after any immediate. */
        bool is_watched = kind == SUSPECT_OPERAND
                              ? code_map_any_marked(block->map, MARK_WATCHED, target,
                                                    MAX_IMMEDIATE_BYTES + USUAL_ACCESS_BYTES)
                              : code_map_marked(block->map, MARK_WATCHED, target);
        if (is_watched && at + field_bytes <= block->size)
            ARRAY_PUSH(*block->suspects, (struct x86_suspect){ target, block->at + at, kind });
    }
}

static void search_block(const struct block *block)
{
    uint64_t calls = 0, jumps = 0, escaped_jumps = 0, operands = 0, short_jumps = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i += sizeof(lanes)) {
        lanes first = lanes_at(block->bytes + i), second = lanes_at(block->bytes + i + 1);
        calls |= bits_of((lanes)(first == 0xe8)) << i;
        jumps |= bits_of((lanes)(first == 0xe9)) << i;
        escaped_jumps |= bits_of((lanes)(((first == 0x0f) & ((second & 0xf0) == 0x80)) |
                                         ((first == 0xc7) & (second == 0xf8)))) /* jcc, xbegin */
                         << i;
        operands |= bits_of((lanes)((first & 0xc7) == 0x05)) << i; /* ModRM for RIP */
        short_jumps |= bits_of((lanes)(((first & 0xf0) == 0x70) | ((first & 0xfc) == 0xe0) |
                                       (first == 0xeb))) /* jcc, loop, jmp */
                       << i;
    }
    try_fields(block, calls, 1, 4, SUSPECT_CALL);
    try_fields(block, jumps, 1, 4, SUSPECT_JUMP);
    try_fields(block, escaped_jumps, 2, 4, SUSPECT_JUMP);
    try_fields(block, operands, 1, 4, SUSPECT_OPERAND);
    if (code_map_any_marked(block->map, MARK_WATCHED, block->address - SHORT_REACH_BYTES,
                            BLOCK_BYTES + 2 * SHORT_REACH_BYTES))
        try_fields(block, short_jumps, 1, 1, SUSPECT_JUMP);
}

void x86_search_suspects(const struct code_map *map, const struct code_span *code,
                         struct x86_suspects *suspects)
{
    suspects->count = 0;
    for (size_t at = 0; at < code->size; at += BLOCK_BYTES) {
        struct block block = { map, code->bytes + at, code->address + at,
                               at,  code->size - at,  suspects };
        uint8_t padded[BLOCK_BYTES + LOOK_AHEAD_BYTES];
        if (block.size < sizeof padded)
            block.bytes = memcpy(memset(padded, 0, sizeof padded), block.bytes, block.size);
        search_block(&block);
    }
}

/* Decoding from the start begins an instruction at one of any 15 offsets in a row. So it passes
   wherever the decodings from all 15 have met, which they soon do. */
size_t x86_search_boundary(const struct code_span *code, size_t at)
{
    for (size_t distance = 40; distance < at; distance *= 4) {
        uint32_t starts = (1 << X86_MAX_INSTRUCTION_BYTES) - 1; /* a bit for each offset */
        for (size_t next = at - distance; next <= at;) {
            if (starts == 1)
                return next;
            struct x86_instruction instruction;
            bool is_valid = x86_decode(code->bytes + next, code->size - next, &instruction);
            starts = (starts - 1) | 1 << (is_valid ? instruction.length : 1);
            next += __builtin_ctz(starts);
            starts >>= __builtin_ctz(starts);
        }
    }
    return 0;
}
