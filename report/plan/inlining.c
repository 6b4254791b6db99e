#include "plan/inlining.h"

#include "base/index_map.h"
#include "symbols/debug_info.h"
#include "symbols/die.h"
#include "symbols/split_dwarf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libiberty/hashtab.h>
#include <string.h>

enum { MAX_NESTING = 256, MAX_ORIGIN_HOPS = 8, MAX_PADDING_BYTES = 16 };

/* An out-of-line copy of a function that has an abstract entry. */
struct copy {
    uint64_t address;
    const void *origin;
};

struct inlining {
    struct index_map origins; /* the abstract entries that were inlined */
    ARRAY(struct copy) copies;
    struct index_map addresses; /* of those copies whose origin was inlined */
    /* Another unit's copy has another origin, and only the name in common. */
    htab_t external_names;
    ARRAY(const char *) names;
};

static struct index_key key_of(uint64_t number)
{
    return (struct index_key){ .a = number };
}

static bool add_origin(struct inlining *inlining, const Dwarf_Die *origin)
{
    size_t known = inlining->origins.count;
    index_map_intern(&inlining->origins, key_of((uintptr_t)origin->addr), 0);
    return inlining->origins.count > known;
}

/* Link-time optimisation makes a chain of origins. */
static void note_inlined(struct inlining *inlining, Dwarf_Die origin)
{
    if (!die_follow(&origin, DW_AT_abstract_origin) || !add_origin(inlining, &origin))
        return;
    const char *name = die_linkage_name(&origin);
    name = name ? name : die_text(&origin, DW_AT_name);
    if (name)
        ARRAY_PUSH(inlining->names, name);
    if (name && die_has(&origin, DW_AT_external))
        *htab_find_slot(inlining->external_names, name, INSERT) = (void *)name;
    for (int hops = 0; hops < MAX_ORIGIN_HOPS && die_follow(&origin, DW_AT_abstract_origin); hops++)
        add_origin(inlining, &origin);
}

static void note_copy(struct inlining *inlining, Dwarf_Die *die)
{
    Dwarf_Die origin = *die;
    Dwarf_Addr base, start, end;
    for (int hops = 0; hops < MAX_ORIGIN_HOPS && die_follow(&origin, DW_AT_abstract_origin); hops++)
        for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
            ARRAY_PUSH(inlining->copies, (struct copy){ start, origin.addr });
}

/* A class that is local to a function holds its methods' code; others hold declarations. */
static bool may_hold_code(int tag, bool in_function)
{
    switch (tag) {
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return in_function;
    case DW_TAG_subprogram:
    case DW_TAG_inlined_subroutine:
    case DW_TAG_lexical_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return true;
    default:
        return false;
    }
}

static void read_children(struct inlining *inlining, Dwarf_Die *holder, bool in_function,
                          unsigned nesting)
{
    Dwarf_Die die;
    if (nesting > MAX_NESTING || dwarf_child(holder, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_inlined_subroutine)
            note_inlined(inlining, die);
        else if (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_abstract_origin))
            note_copy(inlining, &die);
        if (may_hold_code(tag, in_function) && !dwarf_hasattr(&die, DW_AT_declaration))
            read_children(inlining, &die, in_function || tag == DW_TAG_subprogram, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

struct inlining *inlining_read(struct binary *binary)
{
    struct inlining *inlining = allocate(1, sizeof *inlining);
    inlining->external_names = htab_create(64, htab_hash_string, htab_eq_string, NULL);
    Dwarf *dwarf = debug_info_of(binary);
    Dwarf_Die die;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        Dwarf_Die whole = split_dwarf_unit(binary, &die);
        read_children(inlining, &whole, false, 0);
    }
    ARRAY_EACH (copy, inlining->copies)
        if (index_map_find(&inlining->origins, key_of((uintptr_t)copy->origin)) != NO_INDEX)
            index_map_intern(&inlining->addresses, key_of(copy->address), 0);
    ARRAY_FREE(inlining->copies);
    index_map_free(&inlining->origins);
    return inlining;
}

void inlining_free(struct inlining *inlining)
{
    index_map_free(&inlining->addresses);
    htab_delete(inlining->external_names);
    ARRAY_FREE(inlining->names);
    free(inlining);
}

bool inlining_covers(const struct inlining *inlining, const struct routine *routine)
{
    for (uint32_t i = 0; i < routine->symbol_count; i++)
        if (htab_find(inlining->external_names, routine->symbols[i].name))
            return true;
    /* GCC for ARM begins a function's DWARF after its padding. */
    for (size_t at = 0; at < routine->code.size && at <= MAX_PADDING_BYTES; at += 2)
        if (index_map_find(&inlining->addresses, key_of(routine->code.address + at)) != NO_INDEX)
            return true;
    return false;
}

const char *inlining_name(const struct inlining *inlining, size_t index)
{
    return index < inlining->names.count ? inlining->names.items[index] : NULL;
}
