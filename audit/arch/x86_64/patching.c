#include "arch/patching.h"

#include "common/arithmetic.h"

enum { FIELD_BYTES = 4, BLOCK_BYTES = 32, SHORT_REACH = 130 };

/* Returns the start of the first block of code in which some four bytes, as a displacement, reach
   [low, high); or the end of the last whole block. Every process pays for this search, hence SSE2,
   which the loader's hooks may use as any function may. */
__attribute__((target("sse2"))) static uintptr_t skip_blocks(uintptr_t at, uintptr_t to,
                                                             uintptr_t low, uintptr_t high)
{
    typedef uint32_t lanes __attribute__((vector_size(16), aligned(1), may_alias));
    typedef int32_t signed_lanes __attribute__((vector_size(16)));
    typedef char byte_lanes __attribute__((vector_size(16)));

    /* SSE2 compares only signed numbers, so distances count up from the lowest one. */
    const uint32_t bias = (uint32_t)1 << 31;
    const signed_lanes limit = (signed_lanes){ 0 } + (int32_t)(bias + (uint32_t)(high - low));
    lanes origin = (lanes){ 0, 4, 8, 12 } + (uint32_t)(at + FIELD_BYTES - low + bias);

    for (; at + BLOCK_BYTES + FIELD_BYTES <= to; at += BLOCK_BYTES, origin += BLOCK_BYTES) {
        signed_lanes hits = { 0 };
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            unsigned offset = i / 4 * 16 + i % 4;
            hits |= (signed_lanes)(*(const lanes *)(at + offset) + origin + offset) < limit;
        }
        if (__builtin_ia32_pmovmskb128((byte_lanes)hits))
            break;
    }
    return at;
}

/* How long the opcode is of a call, jmp or jcc with four bytes of distance; 0 for anything else. */
static unsigned long_opcode_bytes(const uint8_t *code)
{
    if ((code[0] & 0xfe) == 0xe8)
        return 1;
    return code[0] == 0x0f && (code[1] & 0xf0) == 0x80 ? 2 : 0;
}

static uintptr_t find_long(uintptr_t from, uintptr_t to, uintptr_t low, uintptr_t high)
{
    for (uintptr_t field = from + 1; field + FIELD_BYTES <= to;) {
        field = skip_blocks(field, to, low, high);
        for (uintptr_t end = field + BLOCK_BYTES; field < end && field + FIELD_BYTES <= to;
             field++) {
            const uint8_t *bytes = (const uint8_t *)field;
            if (field + FIELD_BYTES + (int32_t)word_at(bytes) - low >= high - low)
                continue;
            if (long_opcode_bytes(bytes - 1) == 1)
                return field - 1;
            if (field - 1 > from && long_opcode_bytes(bytes - 2) == 2)
                return field - 2;
        }
    }
    return 0;
}

uintptr_t arch_find_branch(const struct isa *isa, uintptr_t from, uintptr_t to, uintptr_t low,
                           uintptr_t high)
{
    (void)isa;
    uintptr_t found = find_long(from, to, low, high);
    uintptr_t end = MINIMUM(found ? found : to - 1, high + SHORT_REACH);

    for (uintptr_t at = MAXIMUM(from, low - SHORT_REACH); at < end; at++) {
        const uint8_t *code = (const uint8_t *)at;
        if (at + 2 + (int8_t)code[1] - low < high - low &&
            (code[0] == 0xeb || (code[0] & 0xf0) == 0x70 || (code[0] & 0xfc) == 0xe0))
            return at;
    }
    return found;
}

void arch_retarget_branch(uintptr_t branch, uintptr_t target)
{
    uintptr_t field = branch + long_opcode_bytes((const uint8_t *)branch);
    uint8_t bytes[FIELD_BYTES];

    if (field != branch && plan_relocate(bytes, PLAN_X86_REL32, field, target))
        __builtin_memcpy((void *)field, bytes, sizeof bytes);
}

void arch_append_check(const struct isa *isa, struct moved_code *code, uintptr_t checked,
                       uint32_t expected, uintptr_t entry)
{
    (void)isa;
    moved_append(code, (uint8_t[]){ 0x81, 0x3d }, 2); /* cmpl $expected, checked(%rip) */
    moved_append_field(code, 0, PLAN_X86_REL32, checked - sizeof expected);
    moved_append_word(code, expected);
    moved_append(code, (uint8_t[]){ 0x0f, 0x85 }, 2); /* jne entry */
    moved_append_field(code, 0, PLAN_X86_REL32, entry);
}

/* Code is fetched 16 aligned bytes at a time, so one store within those is seen whole. */
bool arch_can_replace_running(uintptr_t start, size_t bytes)
{
    return start % 16 + bytes <= 16;
}
