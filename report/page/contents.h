/* What goes into the page. script/types.d.ts describes the data that is made of it. */
#ifndef AUDITPROF_PAGE_CONTENTS_H
#define AUDITPROF_PAGE_CONTENTS_H

#include "gate/verdict.h"
#include "page/catalog.h"

#include <jansson.h>

/* Those calls of a profile that pass the filters. */
struct chosen_calls {
    const struct profile *profile; /* with resolved sites */
    bool *selected;                /* a flag for each site */
};

struct contents {
    struct chosen_calls counted;
    struct catalog *catalog;
    const struct verdict *verdict; /* or NULL */
    /* JSON arrays, which page_write frees. */
    json_t *notices, *listings, *files, *names;
};

#endif
