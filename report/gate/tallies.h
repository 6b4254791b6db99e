/* A profile as the gate sees it: each function's figures, run by run. */
#ifndef AUDITPROF_GATE_TALLIES_H
#define AUDITPROF_GATE_TALLIES_H

#include "gate/change.h"
#include "gate/effect.h"
#include "gate/verdict.h"
#include "profile/summary.h"

/* One function with all its variants, in one library of whatever version. */
struct tally {
    const char *symbol, *family, *library; /* stable; see gate/stable_names.h */
    uint32_t function;                     /* the variant to show */
    enum effect effect;
    bool may_be_short; /* some calls may have gone uncounted */
    struct figures *runs;
};

struct tallies {
    const struct profile *profile;
    const bool *selected; /* as for rows_group */
    bool is_filtered;     /* by the user, so that the selected calls stand for the run */
    size_t run_count;
    struct summary summary;
    ARRAY(struct tally) tallies; /* only those that ran */
    uint32_t *tally_of_function; /* NO_INDEX where there is none */
    /* Only `runs` is set, and of that only calls and bytes: those of all functions with the effect,
       less what they did for each other, as malloc does for new. */
    struct tally effects[EFFECT_COUNT];
    struct string_pool strings;
};

/* A budget holds each function to all of its calls. A comparison leaves out the allocator's own
   requests to the kernel, which follow from the allocations and vary with threads' luck. It also
   sums functions with the very same symbol, since a table or a profile of version 1 does. */
enum purpose { FOR_COMPARISON, FOR_BUDGET };

/* Keeps both pointers. */
struct tallies tallies_of(const struct profile *profile, const bool *selected,
                          enum purpose purpose);

/* Moves all of one tally's figures to another. The first is left with no `runs`. */
void tallies_join(struct tallies *tallies, struct tally *from, struct tally *into);

/* One value for each run, to free. A NULL tally stands for a function that was never called. */
double *tallies_measure(const struct tallies *tallies, const struct tally *tally,
                        enum measure measure);
struct spread tallies_spread(const struct tallies *tallies, const struct tally *tally,
                             enum measure measure);

static inline const struct function *tally_function(const struct tallies *tallies,
                                                    const struct tally *tally)
{
    return &tallies->profile->functions.items[tally->function];
}

/* A finding that has the tally's names and no figures yet. It refers to neither profile. */
struct finding tallies_finding(const struct tallies *tallies, const struct tally *tally,
                               enum check check, enum measure measure);

void tallies_free(struct tallies *tallies);

#endif
