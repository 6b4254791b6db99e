/* The loader audits only calls through a PLT. This finds the functions that have other routes:
   a GOT slot, a pointer, a dlsym result, or a call from inside their library. Each is then counted
   at its entry, or named in the recording with the reason. Under the loader's lock. */
#ifndef AUDITPROF_LOADER_ROUTES_H
#define AUDITPROF_LOADER_ROUTES_H

#include "record/object.h"

/* For objects that have just been relocated, linked by `next_pending`. */
void routes_find(struct object *first);

/* For a result of dlsym. Returns what the asker is to get. */
uintptr_t routes_look_up(const struct object *asker, struct object *definer, unsigned symbol_index,
                         uintptr_t address);

#endif
