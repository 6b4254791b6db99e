/* The functions that are counted on every route whether or not anyone takes their address. Under
   the loader's lock. */
#ifndef AUDITPROF_LOADER_SOUGHT_H
#define AUDITPROF_LOADER_SOUGHT_H

#include "base/compiler.h"

struct sought {
    const char *symbol;
    const char *name; /* of its row */
    uint32_t hash;    /* object_name_hash of `symbol` */
};

struct sought_list {
    struct sought *items;
    size_t count;
};

/* Those that the settings name, and those whose address a program without PIE takes. */
struct sought_list sought_by_name(void);
/* Those that glibc calls itself. */
struct sought_list sought_in_glibc(void);

#endif
