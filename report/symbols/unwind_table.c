#include "symbols/unwind_table.h"

#include "symbols/binary_private.h"

#include <dwarf.h>

/* .eh_frame_hdr as linkers write it: a version, three encodings, a pointer, a count, then sorted
   pairs of 32-bit offsets to a function and to its entry. */
enum {
    HEADER_START = 1 | (DW_EH_PE_pcrel | DW_EH_PE_sdata4) << 8 | DW_EH_PE_udata4 << 16 |
                   (DW_EH_PE_datarel | DW_EH_PE_sdata4) << 24,
    COUNT_AT = 8,
    PAIRS_AT = 12,
    PAIR_BYTES = 8,
    ENTRY_START_AT = 8,
    ENTRY_SIZE_AT = 12,
};

/* `base` plus the signed offset at `address`; 0 if that cannot be read. */
static uint64_t follow(struct binary *binary, uint64_t address, uint64_t base)
{
    uint64_t offset;
    return binary_read(binary, address, 4, &offset) ? base + (int32_t)offset : 0;
}

bool unwind_table_function_at(struct binary *binary, uint64_t address, uint64_t *start,
                              uint64_t *size)
{
    GElf_Phdr header;
    uint64_t header_start, low = 0, high;
    if (!binary_program_header(binary, PT_GNU_EH_FRAME, &header) ||
        !binary_read(binary, header.p_vaddr, 4, &header_start) || header_start != HEADER_START ||
        !binary_read(binary, header.p_vaddr + COUNT_AT, 4, &high))
        return false;
    uint64_t base = header.p_vaddr;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (follow(binary, base + PAIRS_AT + middle * PAIR_BYTES, base) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return false;
    uint64_t pair = base + PAIRS_AT + (low - 1) * PAIR_BYTES;
    uint64_t entry = follow(binary, pair + 4, base);
    *start = follow(binary, pair, base);
    /* Finding the same start in the entry shows that it has the usual encoding. */
    return *start && follow(binary, entry + ENTRY_START_AT, entry + ENTRY_START_AT) == *start &&
           binary_read(binary, entry + ENTRY_SIZE_AT, 4, size) && address - *start < *size;
}
