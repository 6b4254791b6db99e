#include "symbols/dropped_code.h"

#include "symbols/elf_file.h"

#include <dwarf.h>
#include <string.h>

enum { UNUSED_TOP_BYTE = 0xf0 };

/* The opcodes of the line table at `offset`, or nothing. */
static struct byte_range line_program(Elf *elf, uint64_t offset)
{
    struct byte_range table = elf_file_section_bytes(elf, ".debug_line");
    if (!table.size)
        table = elf_file_section_bytes(elf, ".zdebug_line"); /* which libdw has inflated */
    byte_range_take(&table, offset);
    size_t offset_bytes = 4;
    uint64_t bytes = byte_range_number(&table, offset_bytes);
    if (bytes == DWARF3_LENGTH_64_BIT)
        bytes = byte_range_number(&table, offset_bytes = 8);
    table = byte_range_take(&table, bytes);
    if (byte_range_number(&table, 2) >= 5) /* the version */
        byte_range_take(&table, 2);
    byte_range_take(&table, byte_range_number(&table, offset_bytes));
    return table;
}

void dropped_code_move_lines(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    uint8_t address_bytes;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0 ||
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, NULL, NULL, &address_bytes, NULL) != 0 ||
        address_bytes > sizeof(uint64_t))
        return;
    struct byte_range program = line_program(dwarf_getelf(dwarf_cu_getdwarf(unit->cu)), offset);
    /* No other opcodes hold these bytes, since a run of zeros is not a valid one. */
    const uint8_t set_address_0[3 + sizeof(uint64_t)] = { 0, 1 + address_bytes,
                                                          DW_LNE_set_address };
    size_t bytes = 3 + address_bytes;
    for (uint8_t *at; program.size && (at = memmem(program.at, program.size, set_address_0, bytes));
         byte_range_take(&program, at + bytes - program.at))
        at[bytes - 1] = UNUSED_TOP_BYTE;
}
