/* What an object asks of the dynamic loader. */
#ifndef AUDITPROF_PLAN_DYNAMIC_H
#define AUDITPROF_PLAN_DYNAMIC_H

#include "base/memory.h"
#include "symbols/binary.h"

/* The names live as long as the binary. */
struct dynamic {
    ARRAY(const char *) needed;
    const char *soname, *rpath, *runpath; /* or NULL */
    bool relocates_code;
};

struct dynamic dynamic_of(struct binary *binary);
void dynamic_free(struct dynamic *dynamic);

#endif
