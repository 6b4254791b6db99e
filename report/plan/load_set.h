/* Programs and the libraries that the loader would give them, found without running anything. */
#ifndef AUDITPROF_PLAN_LOAD_SET_H
#define AUDITPROF_PLAN_LOAD_SET_H

#include "base/memory.h"
#include "symbols/binary.h"

struct load_set {
    ARRAY(struct binary *) binaries; /* each has a file; the first that was added comes first */
    ARRAY(const char *) missing;     /* libraries that were needed but not found */

    const char *sysroot;
    struct finder *host, *target; /* the same without a sysroot */
    ARRAY(char *) system_folders;
    ARRAY(const char *) sought; /* library names */
};

void load_set_init(struct load_set *set, const struct search_paths *paths);
void load_set_free(struct load_set *set);

/* Adds a file and all that it needs. An absolute path is tried inside the sysroot first. Returns
   false if it is not an ELF program or library. */
bool load_set_add(struct load_set *set, const char *path);

/* Whether running these could load an object that is not among them. */
bool load_set_may_grow(const struct load_set *set);

#endif
