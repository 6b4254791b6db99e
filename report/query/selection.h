/* Which calls a report is about. */
#ifndef AUDITPROF_QUERY_SELECTION_H
#define AUDITPROF_QUERY_SELECTION_H

#include "profile/profile.h"
#include "query/query.h"

/* A flag for each site: whether it passes the filters. To be freed. */
bool *selection_of(const struct filters *filters, const struct profile *profile);

/* Leaves selected only the calls of functions that NAME, a plain or mangled name or a glob,
   matches. If there are none, the error suggests near names. */
struct error *selection_keep_named(const struct profile *profile, const char *name, bool *selected);

/* "; did you mean a or b?" or "", from the profiled functions: text to free. */
char *selection_suggest(const struct profile *profile, const char *name);

/* A notice for each function that the globs match and that may have uncounted calls. */
void selection_warn_of_unseen(const struct profile *profile, const char *list);

#endif
