/* One function's figure, shared out among call sites, and the site whose share grew most. */
#ifndef AUDITPROF_GATE_SHARES_H
#define AUDITPROF_GATE_SHARES_H

#include "gate/measure.h"
#include "profile/profile.h"

struct share {
    uint32_t site;
    const struct site_source *source;
    double calls, bytes, amount; /* in one run */
    /* shares_largest_growth sets these. */
    const char *caller; /* its family, while that function runs */
    double growth;
    bool is_matched; /* with a site of the other side */
};

/* Empty when zeroed, but for `measure` and `run_count`. */
struct shares {
    enum measure measure;
    size_t run_count;
    ARRAY(struct share) sites;
    struct index_map by_site;
};

void shares_add(struct shares *shares, const struct profile *profile, uint32_t site,
                const struct figures *figures);

/* One of `after`: in the caller that grew most, the site that did. NULL if there is none. */
const struct share *shares_largest_growth(struct shares *before, struct shares *after);

void shares_free(struct shares *shares);

#endif
