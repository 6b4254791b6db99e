/* The code that a patch without a plan adds, in blocks that all objects in reach share:

       entry:  jump to the stub, through the island if that is too far
       island: jump to the stub
       check:  jump to the entry if it has changed, as it does under a breakpoint
       moved:  the instructions that the jump replaced; jump back

   The stub goes on at `moved`, and imports, which have stubs of their own, at `check`. */
#ifndef AUDITPROF_PATCH_ADDED_CODE_H
#define AUDITPROF_PATCH_ADDED_CODE_H

#include "common/entry_patch.h"
#include "record/object.h"

struct added_code {
    uintptr_t entry;  /* without the Thumb bit */
    uint8_t bytes;    /* with this header */
    uint8_t moved_at; /* from `island` */
    uint8_t origin_count;
    struct {
        uint8_t at, from_entry, pushed_bytes;
    } origins[MOVED_MAX_ORIGINS];
    _Alignas(uint64_t) uint8_t island[PLAN_ISLAND_BYTES];
    uint8_t check[];
};

/* What some added code stands for, to an unwinder. */
struct origin {
    uintptr_t address; /* in the function; 0 if the code is not a patch's */
    uint32_t pushed_bytes;
};

/* Writable room for a header and `code_bytes` after it, within `reach` of the object's code.
   `previous` is what the function had when the file was last loaded, or NULL. Returns NULL if there
   is none. Under the loader's lock. */
struct added_code *added_code_allocate(const struct object *object, size_t reach, size_t code_bytes,
                                       struct added_code *previous);

/* Signal-safe. */
struct origin added_code_origin(uintptr_t address);

#endif
