/* Decides what becomes of each import, and gives it an entry stub. Signal-safe. */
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
    const uintptr_t *slot;
    callee_handler *recorder; /* the engine's */
};

/* A PLT slot's binding. NULL if calls should go straight to `target`. */
struct binding *binding_for_import(struct object *importer, struct object *definer,
                                   unsigned symbol_index, const char *name, uintptr_t target);

/* One that binding_for_import made; its target is 0 if that made none. */
struct binding *binding_find_import(struct object *importer, struct object *definer,
                                    unsigned symbol_index);

/* For calls through a GOT slot that may not be filled yet. The definer, filters on it and double
   counting are settled at the first call. NULL when there is no memory. */
struct binding *binding_for_slot(struct object *importer, unsigned symbol_index,
                                 const uintptr_t *slot);

/* For a patched entry at an ELF address. `target` runs the function; `name` must stay valid.
   `flags` is of enum rec_function_flag. NULL as above. */
struct binding *binding_for_entry(struct object *definer, uintptr_t address, const char *name,
                                  uint32_t flags, uintptr_t target);

/* Whether the filters admit an import. `definer` is NULL if it is not known yet. */
bool binding_is_wanted(const struct object *importer, const struct image *definer,
                       const char *name);

/* Whether an import whose definer is not known yet may be recorded or watched. */
bool binding_may_be_needed(const struct object *importer, const char *name);

/* Works out, at the first call, what would slow down binding. */
void binding_settle(struct binding *binding);
enum rec_mode binding_mode(const struct binding *binding);

#endif
