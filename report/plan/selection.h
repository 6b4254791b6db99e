/* The globs of --functions, and which of them have matched so far. */
#ifndef AUDITPROF_PLAN_SELECTION_H
#define AUDITPROF_PLAN_SELECTION_H

#include "base/error.h"
#include "plan/code_map.h"

struct selection {
    const char *globs;
    ARRAY(char *) each;
    bool *has_matched; /* for each; shared with workers */
};

/* `globs` must outlive the selection. */
struct selection selection_new(const char *globs);
void selection_free(struct selection *selection);

/* The first glob that has matched nothing, or NULL. */
const char *selection_unmatched(const struct selection *selection);

/* False if every glob names some other library. */
bool selection_may_match_in(const struct selection *selection, const char *library);

/* The best of the routine's names that the globs match, or NULL. */
const char *selection_match(struct selection *selection, const struct routine *routine,
                            const char *library);

/* NULL if every glob has matched. Otherwise says why one did not, or suggests near names. */
struct error *selection_check(const struct selection *selection, struct binary *const *binaries,
                              size_t count);

#endif
