#include "loader/binding.h"

#include "base/heap.h"
#include "base/text.h"
#include "common/filter.h"
#include "guard/policy.h"
#include "loader/settings.h"
#include "record/engine.h"
#include "record/threads.h"

bool binding_is_excluded(const struct image *definer, const char *name)
{
    const char *exclude = settings.recording.exclude;

    return exclude && filter_matches(exclude, name, definer->path);
}

bool binding_is_wanted(const struct image *definer, const char *name)
{
    const char *include = settings.recording.include;

    return !policy_ignores(name) && !binding_is_excluded(definer, name) &&
           (!include || filter_matches(include, name, definer->path));
}

struct binding *binding_find_entry(struct object *definer, uintptr_t address)
{
    struct binding *entry = trie_find(&definer->entries, NULL, address);

    return entry && load_acquire(&entry->load_count) == definer->load_count ? entry : NULL;
}

static const struct binding *patched_entry_at(uintptr_t address)
{
    struct image *image = image_at(address);
    const struct binding *entry =
        image ? binding_find_entry(object_of(image), address - image->bias) : NULL;

    return entry && !entry->refusal ? entry : NULL;
}

bool binding_is_planned(uintptr_t address)
{
    const struct binding *entry = settings.plan ? patched_entry_at(address) : NULL;

    return entry && entry->callee.flags & REC_FUNCTION_PLANNED;
}

static struct binding *named(struct binding *binding, const char *name)
{
    if (binding)
        binding->callee.name = name;
    else
        add_atomically(&store_header->lost_bindings, 1);
    return binding;
}

/* Relocation binds each slot once, and most are never called. So those bindings are listed only
   when an object is loaded again, and may be yet again, or for the engine that looks them up. */
static struct binding *find_import(struct object *importer, struct object *definer,
                                   unsigned symbol_index)
{
    return importer->is_ready || importer->load_count > 1 || engine->kind == REC_ENGINE_PLT
               ? binding_find_import(importer, definer, symbol_index)
               : heap_allocate(sizeof(struct binding));
}

struct binding *binding_for_import(struct object *importer, struct object *definer,
                                   unsigned symbol_index, const char *name, uintptr_t target)
{
    /* A planned function has one row for all of its names. */
    bool is_planned = binding_is_planned(target);
    bool is_recorded =
        !is_planned && importer->is_profiled_caller && binding_is_wanted(&definer->image, name);
    bool is_needed =
        is_recorded || (policy_for(name) &&
                        !(is_planned && text_equals(name, patched_entry_at(target)->callee.name)));
    struct binding *binding =
        target && is_needed ? named(find_import(importer, definer, symbol_index), name) : NULL;

    if (!binding)
        return NULL;
    binding->address = binding->callee.target = target;
    binding->callee.patched_entry = binding->callee.moved = 0;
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

struct binding *binding_for_entry(struct object *definer, uintptr_t address, const char *name,
                                  uint32_t flags)
{
    struct binding *binding =
        named(trie_intern(&definer->entries, NULL, address, sizeof *binding), name);

    if (!binding)
        return NULL;
    binding->address = definer->image.bias + address;
    binding->callee.definer = &definer->image;
    binding->callee.patched_entry = address;
    binding->callee.flags = flags;
    binding->stand_in = 0;
    binding->is_recorded = true;
    return binding;
}

void binding_conclude_entry(struct binding *entry, const char *refusal)
{
    struct object *definer = object_of(entry->callee.definer);
    bool was_called = false;

    entry->refusal = refusal;
    store_release(&entry->load_count, definer->load_count);
    if (refusal || !entry->past_entry || !definer->is_ready)
        return;
    /* Imports that have gone to the entry so far must settle again. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    for (struct binding *import = load_acquire(&definer->called_imports); import;
         import = import->next_called) {
        if (import->address == entry->address) {
            import->callee.target = entry->past_entry;
            was_called |= engine->stub_for(import) != 0;
        }
    }
    if (was_called)
        threads_forget_addresses();
}

/* An import keeps its own name and importer, and so must not be counted again at the entry. */
static void pass_patched_entry(struct binding *import)
{
    struct callee *callee = &import->callee;

    if (!__atomic_exchange_n(&import->is_called, true, __ATOMIC_RELAXED))
        push_atomically(&object_of(callee->definer)->called_imports, &import->next_called, import);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    const struct binding *entry = patched_entry_at(import->address);
    if (entry && entry->past_entry) {
        callee->patched_entry = entry->callee.patched_entry;
        callee->moved = entry->callee.moved;
        store_release(&callee->target, entry->past_entry);
    }
}

void binding_settle(struct binding *binding)
{
    struct callee *callee = &binding->callee;

    if (!callee->patched_entry || callee->importer)
        pass_patched_entry(binding);
    binding->policy = policy_for(callee->name);
    if (policy_needs_real_caller(callee))
        callee->flags |= REC_FUNCTION_UNTIMED;
}
