/* Decides what becomes of each import and each patched entry. Signal-safe. */
#ifndef AUDITPROF_LOADER_BINDING_H
#define AUDITPROF_LOADER_BINDING_H

#include "record/callee.h"
#include "record/object.h"

struct policy;

struct binding {
    struct trie_node node;
    struct callee callee;
    uintptr_t entry_stub;
    const struct policy *policy; /* NULL for ordinary functions */
    bool is_recorded;            /* false if it is bound only to be watched */
    uintptr_t address;           /* the function's own */
    struct binding *next_called; /* in the definer's `called_imports` */
    bool is_called;
    /* The rest is for an entry. */
    uint32_t load_count;  /* of the definer, when `refusal` was settled */
    const char *refusal;  /* why it is not patched, or NULL */
    uintptr_t past_entry; /* runs the function uncounted; 0 if a plan patched it */
    uintptr_t stand_in;   /* see stand_ins.h; or 0 */
};

/* A PLT slot's binding. NULL if calls should go straight to `target`. */
struct binding *binding_for_import(struct object *importer, struct object *definer,
                                   unsigned symbol_index, const char *name, uintptr_t target);

/* One that binding_for_import made; its target is 0 if that made none. */
struct binding *binding_find_import(struct object *importer, struct object *definer,
                                    unsigned symbol_index);

/* For the function at an ELF address. `name` must stay valid, and `flags` is of enum
   rec_function_flag. The caller sets the target. NULL when there is no memory. */
struct binding *binding_for_entry(struct object *definer, uintptr_t address, const char *name,
                                  uint32_t flags);
/* Says that the entry is now patched, or why not. */
void binding_conclude_entry(struct binding *entry, const char *refusal);
/* One that was concluded since its definer was loaded, or NULL. */
struct binding *binding_find_entry(struct object *definer, uintptr_t address);

/* Whether a plan has patched the entry at this address. */
bool binding_is_planned(uintptr_t address);

/* Whether the filters admit a function. */
bool binding_is_excluded(const struct image *definer, const char *name);
bool binding_is_wanted(const struct image *definer, const char *name);

/* Works out, at the first call, what would slow down binding. */
void binding_settle(struct binding *binding);

#endif
