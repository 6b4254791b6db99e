#include "patch/allocator.h"

#include "arch/patching.h"

/* All of the allocator's public code lies between the first and the last of these. */
static const char *const family[] = { "malloc", "free",          "realloc",
                                      "calloc", "aligned_alloc", "posix_memalign" };

static const ElfW(Sym) * symbol_named(const struct object *object, const char *name)
{
    return object_next_symbol(object, name, object_name_hash(name), NULL);
}

static bool is_named(const struct binding *entry, const struct object *object, const char *name)
{
    const ElfW(Sym) *symbol = symbol_named(object, name);

    return symbol && symbol->st_value == entry->callee.patched_entry;
}

static bool is_called_by_family(const struct binding *entry, const struct object *object)
{
    return is_named(entry, object, "malloc") || is_named(entry, object, "free") ||
           is_named(entry, object, "realloc");
}

void allocator_hide_own_calls(const struct binding *entry, const struct loaded_function *function)
{
    const struct object *object = function->object;
    uintptr_t from = UINTPTR_MAX, to = 0;

    if (object->is_ready || !is_called_by_family(entry, object) ||
        !object_exports(object, "gnu_get_libc_version"))
        return;
    for (size_t i = 0; i < COUNT_OF(family); i++) {
        const ElfW(Sym) *symbol = symbol_named(object, family[i]);
        uintptr_t start = symbol ? object->image.bias + symbol->st_value : function->entry;
        from = MINIMUM(from, start & ~(uintptr_t)1);
        to = MAXIMUM(to, start + (symbol ? symbol->st_size : 0));
    }
    for (;
         (from = entry_proof_find_branch(function, from, to, function->entry, function->entry + 1));
         from++) {
        arch_retarget_branch(from, entry->past_entry);
        arch_sync_code((void *)from, sizeof(uint64_t));
    }
}
