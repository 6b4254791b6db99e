/* Sums of bytes over several functions. The same bytes often pass through two: `new` and its
   malloc, or fwrite and the write that later empties its buffer. */
#ifndef AUDITPROF_PROFILE_BYTES_H
#define AUDITPROF_PROFILE_BYTES_H

#include "profile/profile.h"

/* For each context, its bytes less those that another context of its group counts as the same kind.
   `groups` has an index below `group_count` for each, or NO_INDEX to leave it out. To be freed. */
uint64_t *bytes_counted_once(const struct profile *profile, const struct context *contexts,
                             size_t count, const uint32_t *groups, size_t group_count);

/* The same for the profile's contexts, as one group. `selected` is as for rows_group. */
uint64_t *bytes_of_selection(const struct profile *profile, const bool *selected);

/* Whether the outer function's bytes are the inner one's, with no buffer between them, as with
   getline and getdelim. */
bool bytes_are_handed_on(const char *outer_name, const char *inner_name);

#endif
