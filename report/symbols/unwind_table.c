#include "symbols/unwind_table.h"

#include "common/eh_frame.h"
#include "symbols/binary_private.h"

bool unwind_table_function_at(struct binary *binary, uint64_t address, uint64_t *start,
                              uint64_t *size)
{
    GElf_Phdr header;
    const struct segment *segment = binary_program_header(binary, PT_GNU_EH_FRAME, &header)
                                        ? binary_segment(binary, header.p_vaddr)
                                        : NULL;
    if (!segment)
        return false;
    uintptr_t bias = (uintptr_t)segment->bytes - segment->address;
    struct eh_index index = eh_index_open(segment->bytes, segment->size,
                                          segment->bytes + (header.p_vaddr - segment->address));
    struct eh_function function;
    if (!eh_find_function(&index, address + bias, &function))
        return false;
    *start = address - (uintptr_t)(address + bias - function.start);
    *size = function.bytes;
    return true;
}
