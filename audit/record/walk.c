#include "record/walk.h"

#include "base/startup.h"
#include "base/system.h"
#include "record/engine.h"
#include "record/object.h"
#include "record/stack.h"

#ifndef ARCH_DWARF_SP
/* There are no such tables, so no rule is ever found. */
#define ARCH_DWARF_SP 0
#define ARCH_DWARF_FP 0
#define arch_strip_signature(address) (address)
#endif

enum { MOST_OWN_FRAMES = 16, MOST_STUBS = 64 };

struct known_rule {
    struct trie_node node; /* by image and ELF address, or with NULL by address in the module */
    struct eh_rule rule;
    bool is_known;
};

static struct eh_index own_functions(void)
{
    const uint8_t *start = (const uint8_t *)&__ehdr_start;
    const ElfW(Phdr) *headers = (const void *)(start + __ehdr_start.e_phoff);

    for (size_t i = 0; i < __ehdr_start.e_phnum; i++)
        if (headers[i].p_type == PT_GNU_EH_FRAME)
            return eh_index_open(start, (const uint8_t *)_end - start, start + headers[i].p_vaddr);
    return (struct eh_index){ 0 };
}

const struct eh_rule *walk_rule(const struct walk *walk)
{
    static struct trie_node *rules;
    static const struct eh_rule none;
    struct image *image = walk->image;
    struct known_rule *known =
        trie_intern(&rules, image, walk->pc - (image ? image->bias : 0), sizeof *known);

    if (known && load_acquire(&known->is_known))
        return &known->rule;
    /* A closed object's tables may be gone. */
    if (!known || (image && !load_relaxed(&object_of(image)->map)))
        return &none;
    struct eh_index index = image ? object_functions(object_of(image)) : own_functions();
    /* Threads that race write the same bytes. */
    known->rule = eh_find_rule(&index, walk->pc - 1, ARCH_DWARF_SP, ARCH_DWARF_FP);
    store_release(&known->is_known, true);
    return &known->rule;
}

static bool read_word(struct walk *walk, uintptr_t address, uintptr_t *word)
{
    if (address < walk->sp || address % sizeof *word)
        return false;
    if (address < walk->readable_start || address >= walk->readable_end) {
        if (!system_can_surely_read((const void *)address))
            return false;
        walk->readable_start = address & -startup.page_bytes;
        walk->readable_end = walk->readable_start + startup.page_bytes;
    }
    *word = *(const uintptr_t *)address;
    return true;
}

/* Stubs are mapped in rising order, and a bad stack may point past the last. */
static bool is_mapped(const struct return_cell *cell)
{
    static uintptr_t mapped_end;

    if ((uintptr_t)cell < load_relaxed(&mapped_end))
        return true;
    if (!system_can_surely_read(cell))
        return false;
    store_relaxed(&mapped_end, align_up((uintptr_t)(cell + 1), startup.page_bytes));
    return true;
}

static bool apply(struct walk *walk, const struct eh_rule *rule)
{
    uintptr_t cfa = (rule->is_from_fp ? walk->fp : walk->sp) + rule->cfa_offset;

    if (!rule->return_offset || cfa <= walk->sp ||
        !read_word(walk, cfa + rule->return_offset, &walk->pc) ||
        (rule->fp_offset && !read_word(walk, cfa + rule->fp_offset, &walk->fp)))
        return false;
    walk->sp = cfa;
    walk->pc = arch_strip_signature(walk->pc);
    const struct return_cell *cell;
    for (int i = 0; i < MOST_STUBS && (cell = engine->route_at(walk->pc)); i++) {
        if (!is_mapped(cell))
            return false;
        walk->pc = arch_strip_signature(cell->return_address);
    }
    return true;
}

static bool pass_own_frames(struct walk *walk)
{
    struct image *guess = walk->image;

    walk->image = NULL;
    for (int i = 0; startup_is_in_module(walk->pc); i++)
        if (i == MOST_OWN_FRAMES || !apply(walk, walk_rule(walk)))
            return false;
    walk->image = image_near(guess, walk->pc - 1);
    return walk->image;
}

bool walk_leave_module(struct walk *walk)
{
    uintptr_t last_byte = stack_is_first(walk->sp) ? (uintptr_t)startup.arguments : walk->sp;

    walk->readable_start = walk->sp;
    walk->readable_end = (last_byte | (startup.page_bytes - 1)) + 1;
    return pass_own_frames(walk);
}

bool walk_step(struct walk *walk, const struct eh_rule *rule)
{
    return apply(walk, rule) && pass_own_frames(walk);
}
