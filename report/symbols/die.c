#include "symbols/die.h"

#include <dwarf.h>

enum { MAX_REFERENCE_HOPS = 16 };

bool die_follow(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (!dwarf_attr(die, name, &attribute))
        return false;
    /* The standard's form has the same bytes as the GNU form that it grew from. */
    if (attribute.form == DW_FORM_ref_sup4)
        attribute.form = DW_FORM_GNU_ref_alt;
    if (!dwarf_formref_die(&attribute, &target))
        return false;
    *die = target;
    return true;
}

/* The first entry of the chain that has the attribute, or else the last. */
static Dwarf_Die holder_of(Dwarf_Die die, unsigned name)
{
    for (int hops = 0; hops < MAX_REFERENCE_HOPS && !dwarf_hasattr(&die, name); hops++)
        if (!die_follow(&die, DW_AT_abstract_origin) && !die_follow(&die, DW_AT_specification))
            break;
    return die;
}

Dwarf_Die die_declaration(Dwarf_Die die)
{
    return holder_of(die, DW_AT_hi_user);
}

bool die_has(const Dwarf_Die *die, unsigned name)
{
    Dwarf_Die holder = holder_of(*die, name);
    return dwarf_hasattr(&holder, name);
}

const char *die_text(const Dwarf_Die *die, unsigned name)
{
    Dwarf_Die holder = holder_of(*die, name);
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(&holder, name, &attribute));
}

const char *die_linkage_name(const Dwarf_Die *die)
{
    const char *name = die_text(die, DW_AT_linkage_name);
    return name ? name : die_text(die, DW_AT_MIPS_linkage_name);
}
