#include "symbols/scope.h"

#include <dwarf.h>
#include <string.h>

enum { MAX_NESTING = 256, MAX_REFERENCE_HOPS = 8 };

struct span {
    uint64_t start;
    uint64_t end;
    struct scope *scope;
};

struct gathering {
    struct store *store;
    struct scope *parent; /* NULL for units */
    bool deeply;
    ARRAY(struct span) spans;
};

/* `ranged` holds the addresses: for split DWARF it is the skeleton of the unit `die`. */
static void add_scope(struct gathering *gathering, Dwarf_Die *die, Dwarf_Die *ranged)
{
    struct scope *scope = NULL, *parent = gathering->parent;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(ranged, at, &base, &start, &end)) > 0;) {
        if (start == 0 && parent && end > parent->unit->discarded_end)
            parent->unit->discarded_end = end;
        if (start == 0 || start >= end)
            continue;
        if (!scope) {
            scope = store_alloc(gathering->store, sizeof *scope);
            *scope = (struct scope){ .die = *die, .parent = parent };
            scope->unit = parent ? parent->unit : scope;
        }
        ARRAY_PUSH(gathering->spans, (struct span){ start, end, scope });
    }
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
            add_scope(gathering, &die, &die);
        if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_lexical_block ||
            tag == DW_TAG_try_block || tag == DW_TAG_catch_block ||
            (gathering->deeply && (tag == DW_TAG_subprogram || is_class(tag))))
            gather(gathering, &die, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void read_inside(struct store *store, struct scope *scope, bool deeply)
{
    struct gathering gathering = { .store = store, .parent = scope, .deeply = deeply };
    gather(&gathering, &scope->die, 0);
    scope->inside = STORE_SORTED(store, gathering.spans, compare_addresses);
    scope->searched_deeply = deeply;
}

/* .debug_aranges would be quicker, but clang leaves it out. */
static const struct address_list *units_of(struct binary *binary)
{
    void **answer = store_answer(binary->store, QUESTION_UNITS, binary, 0);
    if (*answer)
        return *answer;
    Dwarf *dwarf = binary_dwarf(binary);
    struct gathering gathering = { .store = binary->store };
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_scope(&gathering, type == DW_UT_skeleton && split.addr ? &split : &die, &die);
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
    while (scope) {
        if (!scope->inside)
            read_inside(binary->store, scope, false);
        struct scope *inner = scope_among(scope->inside, address);
        /* Nested functions and local classes' methods are rare, and cost a walk of the unit. */
        if (!inner && scope == scope->unit && !scope->searched_deeply)
            read_inside(binary->store, scope, true);
        else if (inner)
            scope = inner;
        else
            break;
    }
    return scope;
}

const char *die_text(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

const char *die_linkage_name(Dwarf_Die *die)
{
    const char *name = die_text(die, DW_AT_linkage_name);
    return name ? name : die_text(die, DW_AT_MIPS_linkage_name);
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    for (int hops = 0; hops < MAX_REFERENCE_HOPS; hops++) {
        Dwarf_Attribute attribute;
        Dwarf_Die next;
        if (!dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &next) &&
            !dwarf_formref_die(dwarf_attr(&die, DW_AT_specification, &attribute), &next))
            break;
        die = next;
    }
    return die;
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
        const char *part = dwarf_diename(holder);
        if (!part && tag == DW_TAG_namespace)
            part = "(anonymous namespace)";
        else if (!part && is_class(tag))
            part =
                strncmp(name, "operator()", strlen("operator()")) ? "{unnamed type}" : "{lambda}";
        if (part)
            prefix = store_format(store, "%s%s::", prefix, part);
    }
    return store_format(store, "%s%s", prefix, name);
}

static bool is_c(struct scope *unit)
{
    int language = dwarf_srclang(&unit->die);
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11;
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
    Dwarf_Die declaration = declaration_of(scope->die);
    void **answer = store_answer(store, QUESTION_QUALIFIED_NAME, declaration.addr, 0);
    if (!*answer)
        *answer = (void *)qualified_name(store, &declaration, name);
    return *answer;
}

bool scope_is_wrapper(struct scope *scope)
{
    /* Lambdas and implicit members are artificial too, but they are callers in their own right. */
    return dwarf_hasattr_integrate(&scope->die, DW_AT_artificial) &&
           !dwarf_hasattr_integrate(&scope->die, DW_AT_object_pointer) &&
           dwarf_hasattr_integrate(&scope->die, DW_AT_external);
}
