#include "symbols/scope.h"

#include "base/text.h"
#include "symbols/binary_private.h"
#include "symbols/debug_info.h"
#include "symbols/die.h"
#include "symbols/dropped_code.h"
#include "symbols/function_table.h"
#include "symbols/split_dwarf.h"

#include <dwarf.h>
#include <string.h>

enum { MAX_NESTING = 256 };

struct span {
    uint64_t start;
    uint64_t end;
    struct scope *scope;
};

struct gathering {
    struct binary *binary;
    struct scope *parent; /* NULL for units */
    bool deeply;
    ARRAY(struct span) spans;
};

/* In a dropped section most linkers give every function the address 0, but gold gives its offset.
   Where both could lie, only the binary's own bounds tell a function that was kept. */
static bool is_dropped(const struct gathering *gathering, uint64_t start, uint64_t end)
{
    const struct scope *unit = gathering->parent;
    struct function_symbol kept;
    return start == 0 || (unit && unit == unit->unit && end <= unit->dropped_end &&
                          function_at(gathering->binary, start, &kept) &&
                          (kept.address != start || kept.size != end - start));
}

static void add_scope(struct gathering *gathering, Dwarf_Die *die)
{
    struct scope *scope = NULL, *parent = gathering->parent;
    Dwarf_Addr base, start, end, dropped_end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start == 0 && end > dropped_end)
            dropped_end = end;
        if (start >= end || is_dropped(gathering, start, end))
            continue;
        if (!scope) {
            scope = store_alloc(gathering->binary->store, sizeof *scope);
            *scope = (struct scope){ .die = *die, .parent = parent };
            scope->unit = parent ? parent->unit : scope;
        }
        ARRAY_PUSH(gathering->spans, (struct span){ start, end, scope });
    }
    if (scope)
        scope->dropped_end = dropped_end;
}

static bool is_class(int tag)
{
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static void gather(struct gathering *gathering, Dwarf_Die *holder, unsigned nesting)
{
    bool in_unit = gathering->parent == gathering->parent->unit;
    int wanted = in_unit ? DW_TAG_subprogram : DW_TAG_inlined_subroutine;
    Dwarf_Die die;
    if (nesting > MAX_NESTING || dwarf_child(holder, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == wanted)
            add_scope(gathering, &die);
        if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_lexical_block ||
            tag == DW_TAG_try_block || tag == DW_TAG_catch_block ||
            (gathering->deeply && (tag == DW_TAG_subprogram || is_class(tag))))
            gather(gathering, &die, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void read_inside(struct binary *binary, struct scope *scope, bool deeply)
{
    struct gathering gathering = { .binary = binary, .parent = scope, .deeply = deeply };
    gather(&gathering, &scope->die, 0);
    scope->inside = STORE_SORTED(binary->store, gathering.spans, compare_addresses);
    scope->searched_deeply = deeply;
}

/* .debug_aranges would be quicker, but clang leaves it out. */
static const struct address_list *units_of(struct binary *binary)
{
    void **answer = store_answer(binary->store, QUESTION_UNITS, binary, 0);
    if (*answer)
        return *answer;
    Dwarf *dwarf = debug_info_of(binary);
    struct gathering gathering = { .binary = binary };
    Dwarf_Die die;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_scope(&gathering, &die);
    *answer = STORE_SORTED(binary->store, gathering.spans, compare_addresses);
    return *answer;
}

static struct scope *scope_among(const struct address_list *spans, uint64_t address)
{
    const struct span *span = address_list_floor(spans, address);
    return span && address < span->end ? span->scope : NULL;
}

struct scope *scope_at(struct binary *binary, uint64_t address)
{
    struct scope *scope = scope_among(units_of(binary), address);
    if (scope && !scope->inside) {
        scope->skeleton = scope->die;
        scope->die = split_dwarf_unit(binary, &scope->skeleton);
        dropped_code_move_lines(&scope->skeleton);
    }
    while (scope) {
        if (!scope->inside)
            read_inside(binary, scope, false);
        struct scope *inner = scope_among(scope->inside, address);
        /* Nested functions and local classes' methods are rare, and cost a walk of the unit. */
        if (!inner && scope == scope->unit && !scope->searched_deeply)
            read_inside(binary, scope, true);
        else if (inner)
            scope = inner;
        else
            break;
    }
    return scope;
}

struct child {
    uint64_t offset;
    Dwarf_Die die;
};

/* DWARF has no links to parents, but an entry's children precede its next sibling. */
static Dwarf_Die *child_holding(struct store *store, Dwarf_Die *holder, Dwarf_Off offset)
{
    void **answer = store_answer(store, QUESTION_CHILDREN, holder->addr, 0);
    if (!*answer) {
        ARRAY(struct child) children = { 0 };
        Dwarf_Die die;
        for (int end = dwarf_child(holder, &die); !end; end = dwarf_siblingof(&die, &die))
            if (dwarf_haschildren(&die) || dwarf_tag(&die) == DW_TAG_subprogram)
                ARRAY_PUSH(children, (struct child){ dwarf_dieoffset(&die), die });
        *answer = STORE_SORTED(store, children, compare_addresses);
    }
    struct child *child = address_list_floor(*answer, offset);
    return child ? &child->die : NULL;
}

static const char *qualified_name(struct store *store, Dwarf_Die *declaration, const char *name)
{
    const char *prefix = "";
    Dwarf_Die unit;
    Dwarf_Die *holder = dwarf_diecu(declaration, &unit, NULL, NULL);
    for (unsigned nesting = 0; holder && nesting < MAX_NESTING; nesting++) {
        holder = child_holding(store, holder, dwarf_dieoffset(declaration));
        if (!holder || holder->addr == declaration->addr)
            break;
        int tag = dwarf_tag(holder);
        const char *part = die_text(holder, DW_AT_name);
        if (!part && tag == DW_TAG_namespace)
            part = "(anonymous namespace)";
        else if (!part && is_class(tag))
            part = text_starts_with(name, "operator()") ? "{lambda}" : "{unnamed type}";
        if (part)
            prefix = store_format(store, "%s%s::", prefix, part);
    }
    return store_format(store, "%s%s", prefix, name);
}

static bool is_c(struct scope *unit)
{
    enum { LANGUAGE_C17 = 0x2c }; /* which an older dwarf.h does not name */
    int language = dwarf_srclang(&unit->die);
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == LANGUAGE_C17;
}

const char *scope_name(struct store *store, struct scope *scope)
{
    const char *name = die_text(&scope->die, DW_AT_name);
    /* In C a linkage name is an assembler alias, such as glibc's __GI_ ones. */
    if (is_c(scope->unit))
        return name;
    const char *mangled = die_linkage_name(&scope->die);
    if (mangled || !name)
        return mangled;
    /* GCC gives no mangled name to a function with internal linkage. */
    Dwarf_Die declaration = die_declaration(scope->die);
    void **answer = store_answer(store, QUESTION_QUALIFIED_NAME, declaration.addr, 0);
    if (!*answer)
        *answer = (void *)qualified_name(store, &declaration, name);
    return *answer;
}

bool scope_is_wrapper(struct scope *scope)
{
    /* Lambdas and implicit members are artificial too, but they are callers in their own right. */
    return die_has(&scope->die, DW_AT_artificial) && !die_has(&scope->die, DW_AT_object_pointer) &&
           die_has(&scope->die, DW_AT_external);
}
