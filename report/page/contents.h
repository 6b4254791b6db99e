/* What goes into the page. script/types.d.ts describes the data that is made of it. */
#ifndef AUDITPROF_PAGE_CONTENTS_H
#define AUDITPROF_PAGE_CONTENTS_H

#include "gate/gate.h"
#include "page/catalog.h"
#include "query/view.h"

#include <jansson.h>

/* Those calls of a profile that pass the filters. Both are NULL if there is no such profile. */
struct chosen_calls {
    struct profile *profile; /* with resolved sites */
    bool *selected;          /* a flag for each site */
};

struct contents {
    struct chosen_calls counted, baseline;
    /* Made of those two as cpu/cpu_profile.h says, so they share their indexes. */
    struct chosen_calls charged, stacks, baseline_charged, baseline_stacks;
    bool timed;
    struct catalog *catalog;
    const struct verdict *verdict; /* or NULL */
    /* JSON arrays, which page_write frees. */
    json_t *notices, *listings, *files, *names;
};

/* `profile` has resolved sites. `gate` has judged, or is NULL. The notices are left to the caller.
 */
struct contents contents_of(struct report *report, struct profile *profile,
                            const struct gate *gate);
void contents_free(struct contents *contents);

/* What the trees, the sites and the code are taken from. */
static inline const struct chosen_calls *contents_tree(const struct contents *contents)
{
    return contents->stacks.profile ? &contents->stacks : &contents->counted;
}

#endif
