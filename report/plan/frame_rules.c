#include "plan/frame_rules.h"

#include "symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

Dwarf_CFI *frame_rules_open(struct binary *binary)
{
    return elf_file_unwind_rules(binary_elf(binary));
}

void frame_rules_close(Dwarf_CFI *rules)
{
    if (rules)
        dwarf_cfi_end(rules);
}

static bool has_caller(Dwarf_Frame *frame)
{
    bool is_signal_frame;
    int link = dwarf_frame_info(frame, NULL, NULL, &is_signal_frame);
    Dwarf_Op room[3], *operations;
    size_t count;
    if (link < 0 || is_signal_frame ||
        dwarf_frame_register(frame, link, room, &operations, &count) != 0)
        return false;
    /* With no operations, NULL stands for "same value" and anything else for "undefined". */
    return count || !operations;
}

bool frame_rule_at(Dwarf_CFI *rules, uint64_t address, struct frame_rule *rule)
{
    Dwarf_Frame *frame;
    if (!rules || dwarf_cfi_addrframe(rules, address, &frame) != 0)
        return false;
    Dwarf_Op *operations;
    size_t count;
    *rule = (struct frame_rule){ .dwarf_register = -1, .has_caller = has_caller(frame) };
    if (dwarf_frame_cfa(frame, &operations, &count) == 0 && count == 1 &&
        operations->atom == DW_OP_bregx) {
        rule->dwarf_register = (int)operations->number;
        rule->offset = (int64_t)operations->number2;
    }
    free(frame);
    return true;
}
