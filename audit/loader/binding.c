#include "loader/binding.h"

#include "common/filter.h"
#include "guard/policy.h"
#include "loader/settings.h"
#include "record/engine.h"

static bool is_excluded(const char *name, const char *library)
{
    const char *exclude = settings.recording.exclude;

    /* With the library unknown, an item that names one cannot be said to match. */
    return exclude && (library || !filter_names_libraries(exclude)) &&
           filter_matches(exclude, name, library);
}

bool binding_is_wanted(const struct object *importer, const struct image *definer, const char *name)
{
    const char *include = settings.recording.include, *library = definer ? definer->path : NULL;

    return importer->is_profiled_caller && !policy_ignores(name) && !is_excluded(name, library) &&
           (!include || filter_matches(include, name, library));
}

bool binding_may_be_needed(const struct object *importer, const char *name)
{
    return !policy_ignores(name) &&
           (binding_is_wanted(importer, NULL, name) || policy_needs_binding(name));
}

static struct binding *intern(struct object *holder, const void *kind, uintptr_t number,
                              const char *name)
{
    struct binding *binding = trie_intern(&holder->bindings, kind, number, sizeof *binding);

    if (binding)
        binding->callee.name = name;
    else
        add_atomically(&store_header->lost_bindings, 1);
    return binding;
}

struct binding *binding_for_import(struct object *importer, struct object *definer,
                                   unsigned symbol_index, const char *name, uintptr_t target)
{
    bool is_recorded =
        binding_is_wanted(importer, &definer->image, name) && !engine->counts_at_entry(target);
    struct binding *binding = target && (is_recorded || policy_needs_binding(name))
                                  ? intern(importer, definer, symbol_index, name)
                                  : NULL;

    if (!binding)
        return NULL;
    binding->callee.target = target;
    binding->callee.definer = &definer->image;
    binding->callee.importer = &importer->image;
    binding->is_recorded = is_recorded;
    return binding;
}

struct binding *binding_find_import(struct object *importer, struct object *definer,
                                    unsigned symbol_index)
{
    return trie_intern(&importer->bindings, definer, symbol_index, sizeof(struct binding));
}

struct binding *binding_for_slot(struct object *importer, unsigned symbol_index,
                                 const uintptr_t *slot)
{
    const char *name = importer->strings + importer->symbols[symbol_index].st_name;
    struct binding *binding = intern(importer, NULL, symbol_index, name);

    if (!binding)
        return NULL;
    binding->callee.target = 0;
    binding->callee.importer = &importer->image;
    binding->slot = slot;
    return binding;
}

struct binding *binding_for_entry(struct object *definer, uintptr_t address, const char *name,
                                  uint32_t flags, uintptr_t target)
{
    struct binding *binding = is_excluded(name, definer->image.path)
                                  ? NULL
                                  : intern(definer, &definer->bindings, address, name);

    if (!binding)
        return NULL;
    binding->callee.target = target;
    binding->callee.definer = &definer->image;
    binding->callee.patched_entry = address;
    binding->callee.flags = flags;
    binding->is_recorded = true;
    return binding;
}

/* A program without PIE lends its PLT entry to everyone as the function's address, and a call that
   goes there is counted by the program's own binding. */
static bool is_borrowed_plt_entry(const struct object *holder, uintptr_t address)
{
    if (!holder->is_program || holder->image.bias)
        return false;
    FOR_EACH_RELOCATION (relocation, holder->slot_relocations) {
        const ElfW(Sym) *symbol = &holder->symbols[RELOCATION_SYMBOL(relocation)];
        if (symbol->st_shndx == SHN_UNDEF && symbol->st_value == address)
            return true;
    }
    return false;
}

static void follow_slot(struct binding *binding)
{
    struct callee *callee = &binding->callee;
    uintptr_t target = load_relaxed(binding->slot);
    struct image *definer = image_at(target);

    callee->definer = definer ? definer : callee->importer;
    /* Outside every object lies the stub of an import that the loader did audit, or a hook's. */
    binding->is_recorded =
        definer && binding_is_wanted(object_of(callee->importer), callee->definer, callee->name) &&
        !engine->counts_at_entry(target) &&
        !is_borrowed_plt_entry(object_of(callee->definer), target);
    store_release(&callee->target, target);
}

void binding_settle(struct binding *binding)
{
    struct callee *callee = &binding->callee;

    if (binding->slot)
        follow_slot(binding);
    /* A patched entry is reached through an import that is watched already. */
    binding->policy = callee->importer ? policy_for(callee->name) : NULL;
    if (policy_needs_real_caller(callee))
        callee->flags |= REC_FUNCTION_UNTIMED;
}

enum rec_mode binding_mode(const struct binding *binding)
{
    return binding->callee.flags & REC_FUNCTION_UNTIMED ? REC_MODE_COUNT : settings.recording.mode;
}
